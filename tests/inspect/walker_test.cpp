#include "base/failure.h"
#include "nav/cells.h"
#include "nav/explain.h"
#include "nav/inspect.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::unwrap;
using Cause = Blockage::Cause;

/// A way along x, 3 wide, with something at x = 0. Its points are given with y up, before the scene is turned.
struct Lane {
    Walking walk{.height = 1.8, .step = 0.4};
    double angle = 0;
    double voxel_size = 0;
    Triangles scene{};

    void add_floor(double from, double to, double height) {
        add_wall(scene, {{from, height, -1.5}, {to, height, 1.5}});
    }
    void add_door(double width, double height) {
        add_floor(-3, 3, 0);
        add_wall(scene, {{0, 0, -1.5}, {0, 3, 1.5}}, {{0, 0, -width / 2}, {0, height, width / 2}});
    }
    void add_step(double height) {
        add_floor(-3, 0, 0);
        add_wall(scene, {{0, 0, -1.5}, {0, height, 1.5}});
        add_floor(0, 3, height);
    }
    void add_gap(double width) {
        add_floor(-3, 0, 0);
        add_floor(width, 3, 0);
    }

    [[nodiscard]] Vec3 at(double x, double height = 0, double across = 0) const {
        const Vec3 turned = Turn{.angle = angle}(Vec3{x, height, across});
        return walk.z_up ? Vec3{turned.x, -turned.z, turned.y} : turned;
    }
    [[nodiscard]] Snapshot bake() const {
        Triangles placed = scene;
        for (Triangle& triangle : placed) {
            for (Vec3* corner : {&triangle.a, &triangle.b, &triangle.c}) *corner = at(corner->x, corner->y, corner->z);
        }
        const Bounds volume = walk.z_up ? Bounds{{-4, -4, -1}, {4, 4, 6}} : Bounds{{-4, -1, -4}, {4, 6, 4}};
        return bake_world({.radius = 0.4, .voxel_size = voxel_size, .walk = walk}, {volume}, placed);
    }
    [[nodiscard]] Gap first_gap(const Vec3& from, const Vec3& to, const Traveller& traveller = {}) const {
        const Explanation explanation = unwrap(explain_path(bake(), from, to, {.traveller = traveller}));
        REQUIRE(explanation.status == PathStatus::unreachable);
        REQUIRE(!explanation.gaps.empty());
        return explanation.gaps.front();
    }
};

void check_limit(const Blockage& blockage, Cause cause, double value, double limit) {
    CHECK(to_string(blockage.cause) == to_string(cause));
    REQUIRE(blockage.measurement);
    CHECK(blockage.measurement->value.value() == Approx(value).margin(0.005));
    CHECK(blockage.measurement->limit == Approx(limit));
}

TEST_CASE("explain_path measures what is beyond a walker's limits") {
    const bool z_up = GENERATE(false, true);
    Lane lane{.angle = z_up ? 0.6 : 0};
    lane.walk.z_up = z_up;
    CAPTURE(z_up);
    const auto check = [&](double from, double to, Cause cause, double value, double limit) {
        const Gap gap = lane.first_gap(lane.at(-2.3, from), lane.at(2.3, to));
        check_limit(gap.blockage, cause, value, limit);
        CHECK(distance(gap.blockage.measurement->at, lane.at(0)) < 2);
        CHECK(!gap.blockage.measurement->voxel_size);
        CHECK(!gap.blockage.blockers.empty());
        CHECK(gap.further.empty());
        lane.scene.clear();
    };
    lane.add_door(0.7, 2.5);
    check(0, 0, Cause::too_narrow, 0.7, 0.8);
    lane.add_door(2, 1.6);
    check(0, 0, Cause::too_low, 1.6, 1.8);
    lane.add_step(0.5);
    check(0, 0.5, Cause::step_too_high, 0.5, 0.4);
    lane.add_floor(-3, 0, 0);
    add_quad(lane.scene, {0, 0, -1.5}, {0, 0, 3}, {1, 1.2, 0});
    lane.add_floor(1, 3, 1.2);
    check(0, 1.2, Cause::too_steep, 50.194, 45);
    lane.walk.jump = 0.8;
    lane.add_gap(1);
    check(0, 0, Cause::gap_too_wide, 1, 0.8);
    lane.walk.drop = 0.7;
    lane.add_step(-0.9);
    check(0, -0.9, Cause::drop_too_deep, 0.9, 0.7);
}

TEST_CASE("explain_path prefers a walker's nearest miss to the straight way, and lists all that is on it") {
    Lane lane;
    lane.add_floor(-3, 0, 0);
    add_wall(lane.scene, {{0, 0, -1.5}, {0, 1.5, 0}});
    add_wall(lane.scene, {{0, 1.5, -1.5}, {3, 1.5, 0}});
    for (const double stair : {0, 1, 2}) add_box(lane.scene, {{stair - 2, 0, 0.2}, {3, 0.5 * (stair + 1), 1.5}});
    add_wall(lane.scene, {{0, 1.5, 0}, {3, 1.5, 0.2}});
    check_limit(lane.first_gap({-1, 0, -1}, {2, 1.5, -1}).blockage, Cause::step_too_high, 0.5, 0.4);

    lane.scene.clear();
    lane.add_door(2, 1.7);
    add_box(lane.scene, {{1.5, 0, -1.5}, {3, 0.6, 1.5}});
    const Gap gap = lane.first_gap({-2, 0, 0}, {2.4, 0.6, 0});
    check_limit(gap.blockage, Cause::step_too_high, 0.6, 0.4);
    REQUIRE(gap.further.size() == 1);
    check_limit(gap.further[0], Cause::too_low, 1.7, 1.8);
}

TEST_CASE("explain_path calls a walker's wall a wall, and a fence a step") {
    const double thickness = GENERATE(0.05, 0.4);
    Lane lane{.angle = 0.3};
    const auto blockage_by = [&](double height) {
        lane.scene.clear();
        lane.add_floor(-3, 3, 0);
        add_box(lane.scene, {{0, 0, -1.5}, {thickness, height, 1.5}});
        return lane.first_gap(lane.at(-2), lane.at(2)).blockage;
    };
    CHECK(blockage_by(3).cause == Cause::geometry);
    check_limit(blockage_by(0.9), Cause::step_too_high, 0.9, 0.4);
}

TEST_CASE("explain_path finds a walker's limit on the way to ground that the bake dropped as unseeded") {
    Lane lane;
    lane.add_door(2, 1.6);
    const AgentProfile agent{.radius = 0.4, .walk = lane.walk};
    const std::array baked{
        unwrap(bake_chunk({"lane", agent, {{{-4, -1, -4}, {4, 6, 4}}}, {{-2, 0, 0}}}, lane.scene, 1))};
    const Explanation explanation =
        unwrap(explain_path(load_world(agent, baked).snapshot(), {-2, 0, 0}, {2.3, 0, 0}, {.snap = 0}));
    CHECK(explanation.to.blockage.value().cause == Cause::unseeded);
    check_limit(explanation.gaps.at(0).blockage, Cause::too_low, 1.6, 1.8);
}

TEST_CASE("the voxel size that explain_path advises opens a walker's door or beam") {
    Lane lane{.angle = 0.7, .voxel_size = 0.2};
    const bool is_door = GENERATE(true, false);
    if (is_door) lane.add_door(0.95, 2.5);
    if (!is_door) lane.add_gap(1.5);
    if (!is_door) add_wall(lane.scene, {{0, 0, -0.12}, {1.5, 0, 0.12}});
    const Blockage blockage = lane.first_gap(lane.at(-2.3), lane.at(2.3)).blockage;
    check_limit(blockage, Cause::too_narrow, is_door ? 0.95 : 0.24, is_door ? 0.8 : 0);
    lane.voxel_size = blockage.measurement->voxel_size.value();
    CHECK(unwrap(explain_path(lane.bake(), lane.at(-2.3), lane.at(2.3))).status == PathStatus::found);
}

TEST_CASE("explain_path measures the ground for a walker that may not take to the air") {
    Lane lane;
    lane.add_step(0.6);
    lane.walk.flies = true;
    check_limit(lane.first_gap({-2, 0, 0}, {2, 0.6, 0}, {.mediums = {"ground"}}).blockage, Cause::step_too_high, 0.6,
                0.4);
    lane.walk.flies = false;
    lane.walk.swims = true;
    check_limit(lane.first_gap({-2, 0, 0}, {2, 0.6, 0}).blockage, Cause::step_too_high, 0.6, 0.4);
}

TEST_CASE("explain_point says why a walker cannot stand somewhere") {
    Lane lane;
    lane.add_door(0.7, 2.5);
    add_wall(lane.scene, {{2, 1.5, -1.5}, {3, 1.5, 1.5}});
    const Snapshot world = lane.bake();
    const auto blockage_at = [&](const Vec3& point) { return unwrap(explain_point(world, point)).blockage.value(); };
    CHECK(unwrap(explain_point(world, {-2, -0.39, 0})).state == PointReport::State::free);
    check_limit(blockage_at({-2, 2.5, 0}), Cause::no_ground, 2.5, 0.4);
    CHECK(!blockage_at({-2, 0, 3}).measurement.value().value);
    CHECK(blockage_at({-2, 0, 1.48}).cause == Cause::no_ground);
    CHECK(blockage_at({-0.2, 0, 1}).cause == Cause::geometry);
    check_limit(blockage_at({0, 0, 0.1}), Cause::too_narrow, 0.7, 0.8);
    check_limit(blockage_at({2.5, 0, 0}), Cause::too_low, 1.5, 1.8);
}

TEST_CASE("verify holds a walker's feet to the ground") {
    const bool z_up = GENERATE(false, true);
    Lane lane{.angle = 0.4};
    lane.walk.z_up = z_up;
    const auto fault_of = [&](const std::vector<Vec3>& points) {
        Path path;
        path.points = points;
        // Bare rays are not held to the voxels, so only the triangles can object.
        path.sight = Sight::ray;
        const std::optional<Violation> violation = unwrap(verify(lane.bake(), path));
        return violation ? std::optional(violation->kind) : std::nullopt;
    };
    lane.add_gap(0.1);
    CHECK(!fault_of({lane.at(-2), lane.at(2, 0.39)}));
    CHECK(fault_of({lane.at(-2), lane.at(2, 0.42)}) == Violation::Kind::footing);
    CHECK(fault_of({lane.at(-2), lane.at(-2, 0, 1.8)}) == Violation::Kind::footing);
    lane.scene.clear();
    lane.add_gap(0.4);
    CHECK(fault_of({lane.at(-2), lane.at(2)}) == Violation::Kind::footing);
    lane.scene.clear();
    add_quad(lane.scene, {0, 0, -1.5}, {0, 0, 3}, {2, 2.2, 0});
    CHECK(fault_of({lane.at(0.5, 0.55), lane.at(1.5, 1.65)}) == Violation::Kind::footing);

    // Beside a ledge the feet are within a step of the ground, and yet have stepped off it. A voxel is 0.133 wide.
    lane.scene.clear();
    lane.add_step(-1);
    CHECK(!fault_of({lane.at(-2), lane.at(-0.01)}));
    CHECK(fault_of({lane.at(-2), lane.at(0.24)}) == Violation::Kind::footing);

    // Before a stair they may be over a step above the lower tread, if they are within one of the upper.
    lane.scene.clear();
    lane.add_step(0.35);
    CHECK(!fault_of({lane.at(-2), lane.at(-0.24, 0.39), lane.at(-0.24, 0.6), lane.at(0, 0.6)}));
    CHECK(fault_of({lane.at(-2), lane.at(-0.24, 0.39), lane.at(-0.24, 0.7)}) == Violation::Kind::footing);
    CHECK(fault_of({lane.at(-2), lane.at(-0.37, 0.39), lane.at(-0.37, 0.45)}) == Violation::Kind::footing);
}

TEST_CASE("verify follows a leap's arc, and lets a walker fly between take-off and landing") {
    Lane lane;
    lane.add_step(-0.9);
    lane.walk.drop = 1;
    const Snapshot world = lane.bake();
    Path path = unwrap(Query().find_path(world, {-2, 0, 0}, {2, -0.9, 0}));
    REQUIRE(path.transitions.size() == 1);
    CHECK(!unwrap(verify(world, path)));
    CHECK(std::ranges::count(list_leaps(world), static_cast<const Transition&>(path.transitions[0])) == 1);
    path.transitions[0].arc[1] = path.transitions[0].from - Vec3{0, 0.9, 0};
    const Violation violation = unwrap(verify(world, path)).value();
    CHECK(violation.kind == Violation::Kind::clearance);
    CHECK(violation.segment == path.transitions[0].point);

    lane = {};
    lane.add_gap(1.5);
    lane.walk.flies = true;
    const Snapshot winged = lane.bake();
    path = unwrap(Query().find_path(winged, {-2, 0, 0}, {2.5, 0, 0}));
    REQUIRE(path.transitions.size() == 2);
    CHECK(!unwrap(verify(winged, path)));
    path.transitions.clear();
    CHECK(unwrap(verify(winged, path)).value().kind == Violation::Kind::footing);

    double ground = 0;
    unwrap(CellView(winged).for_each_box({.kind = SpaceKind::ground}, [&](const SpaceBox& box) {
        CHECK(box.bounds.max.y <= 0.4 + 1e-9);
        const Vec3 size = box.bounds.max - box.bounds.min;
        ground += size.x * size.y * size.z;
    }));
    CHECK(ground > 4);
}

}  // namespace
}  // namespace nav::test

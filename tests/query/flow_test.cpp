#include "geometry/distance.h"
#include "nav/flow_field.h"
#include "query/flow_reference.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

FlowField new_field(const Snapshot& world, const Vec3& goal, const Traveller& traveller = {}) {
    const Result<FlowField> field = FlowField::create(world, goal, {.traveller = traveller});
    REQUIRE(field);
    return *field;
}

FlowField whole_field(const Snapshot& world, const Vec3& goal, const Traveller& traveller = {}) {
    FlowField field = new_field(world, goal, traveller);
    field.grow();
    REQUIRE(field.complete());
    return field;
}

/// Samples of two fields point to transitions of their own.
bool same_guidance(FlowSample a, const FlowSample& b) {
    if (a.transition != nullptr && b.transition != nullptr && *a.transition == *b.transition) {
        a.transition = b.transition;
    }
    return a == b;
}

void check_flights(bool annotated) {
    double flown = 0;
    double stated = 0;
    double reference = 0;
    int unreachable = 0;
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Random random(seed);
        const FlowScene scene(random, annotated);
        const FlowField field = whole_field(scene.bake().snapshot(), scene.goal, scene.traveller);
        const std::vector<double> costs = scene.reference_costs();
        for (int i = 0; i < 40; ++i) {
            const Vec3 start = scene.free_point(random);
            CAPTURE(seed, start);
            const double best = costs[scene.grid.index_of(scene.grid.cell_at(start))];
            if (best == no_flow) {
                CHECK(field.sample(start).status == PathStatus::unreachable);
                ++unreachable;
                continue;
            }
            const double cost = fly_field(scene, field, start, i % 4 == 0 ? 0.4 : 1);
            // The reference starts and ends at the centres of voxels.
            CHECK(cost <= best * 1.15 + (annotated ? 6 : 2));
            flown += cost;
            stated += field.sample(start).cost;
            reference += best;
        }
    }
    CHECK(unreachable > 0);
    CHECK(flown < reference);
    CHECK(flown > reference * 0.75);
    CHECK(std::abs(stated / flown - 1) < 0.03);
}

/// A corridor ten tiles long, with a door half-way and a link from its far end that only the able may take.
World flow_corridor() {
    Triangles walls;
    add_wall(walls, {{330, -1, -1}, {330, 17, 17}}, {{0, 4, 4}, {0, 12, 12}});
    const Link lift{
        .name = "lift", .from = {600, 8, 8}, .to = {9, 8, 8}, .action = "ride", .cost = 300, .ability = "key"};
    return bake_living_world(unit_agent(), {{{0, 0, 0}, {640, 16, 16}}}, walls, {.links = {lift}});
}

Snapshot with_box_blocked(World& world, const Bounds& box) {
    REQUIRE(world.edit([&](Edit& edit) { edit.block(Obstacle::box(box)); }));
    return world.snapshot();
}

}  // namespace

TEST_CASE("flying a flow field arrives exactly where the grid does, at about its cost", "[flow]") {
    check_flights(false);
}

TEST_CASE("flying a flow field honours areas, rules and links", "[flow]") {
    check_flights(true);
}

TEST_CASE("flights through vast boxes are about as short as paths", "[flow]") {
    const Bounds volume{{0, 0, 0}, {700, 130, 500}};
    Triangles walls;
    add_wall(walls, {{300, -1, 60}, {300, 131, 440}});
    add_wall(walls, {{300, -1, 200}, {600, 90, 200}});
    const Snapshot world = bake_world(unit_agent(), {volume}, walls);
    Random random(5);
    Query query;
    double flown = 0;
    double shortest = 0;
    for (const Vec3& goal : {Vec3{40, 20, 250}, Vec3{340, 10, 230}}) {
        const FlowField field = whole_field(world, goal);
        for (int i = 0; i < 30; ++i) {
            std::vector<Vec3> points{random.point_in(volume)};
            const Path path = path_between(query, world, points[0], goal);
            if (path.status != PathStatus::found) continue;
            while (points.back() != goal && points.size() < 30) points.push_back(field.sample(points.back()).waypoint);
            REQUIRE(points.back() == goal);
            CHECK(clearance_of(points, walls, 1) >= unit_agent().keep_out());
            flown += detail::length_of(points);
            shortest += path.length;
        }
    }
    CHECK(flown < shortest * 1.03);
}

TEST_CASE("a flow field's answers are final, however its work is split", "[flow]") {
    Random random(3);
    const FlowScene scene(random, true);
    const Snapshot world = scene.bake().snapshot();
    FlowField whole = new_field(world, scene.goal, scene.traveller);
    const std::uint64_t work = whole.grow();
    FlowField field = new_field(world, scene.goal, scene.traveller);
    std::uint64_t done = 0;
    std::array<int, 2> waiting_or_not{};
    while (!field.complete()) {
        const std::uint64_t budget = 1 + random.below(40);
        const std::uint64_t used = field.grow(budget);
        REQUIRE((used == budget || (used < budget && field.complete())));
        done += used;
        for (int i = 0; i < 5; ++i) {
            const Vec3 point = scene.free_point(random);
            const FlowSample sample = field.sample(point);
            const bool waiting = sample.status == PathStatus::over_budget;
            ++waiting_or_not[waiting ? 0 : 1];
            REQUIRE((waiting ? whole.sample(point).status == PathStatus::found
                             : same_guidance(sample, whole.sample(point))));
        }
    }
    CHECK(done == work);
    CHECK(std::min(waiting_or_not[0], waiting_or_not[1]) > 20);
}

TEST_CASE("a flow field grows only as far as it is asked, and names what it cannot guide", "[flow]") {
    const Snapshot world = flow_corridor().snapshot();
    FlowField field = new_field(world, {5, 8, 8});
    const std::array points{Vec3{100, 3, 3}, Vec3{330, 1, 1}, Vec3{-50, 0, 0}};
    CHECK(field.sample(points[0]).status == PathStatus::over_budget);
    CHECK(field.grow(0, points) > 0);
    CHECK(field.grow(0, points) == 0);
    CHECK(field.sample(points[0]).target == FlowTarget::goal);
    CHECK(field.sample(points[1]).status == PathStatus::start_blocked);
    CHECK(field.sample(points[2]).status == PathStatus::outside);
    CHECK(field.sample({std::nan(""), 0, 0}).status == PathStatus::outside);
    CHECK(field.sample({400, 3, 3}).status == PathStatus::over_budget);
    CHECK(field.sample({5, 8, 8}).heading == Vec3{});

    CHECK(new_field(world, {329.8, 1, 1}).goal().x < 329.5);
    CHECK(FlowField::create(world, {329.8, 1, 1}, {.snap = 0})->status() == PathStatus::goal_blocked);
    CHECK(whole_field(world, points[2]).sample(points[0]).status == PathStatus::outside);
    CHECK_FALSE(FlowField::create(world, {no_flow, 0, 0}));
    CHECK_FALSE(FlowField::create(world, points[0], {.snap = -1}));
}

TEST_CASE("a flow field goes stale only when a change concerns it", "[flow]") {
    World world = flow_corridor();
    const Vec3 goal{5, 8, 8};
    const std::array near{Vec3{40, 8, 8}};
    const Vec3 far{620, 3, 3};
    const Traveller able{.abilities = {"key"}};
    FlowField plain = new_field(world.snapshot(), goal);
    FlowField rider = new_field(world.snapshot(), goal, able);
    plain.grow(0, near);
    rider.grow(0, near);

    SECTION("a far door closes, and the link's source gets another box") {
        with_box_blocked(world, {{329, 0, 0}, {331, 16, 16}});
        const Snapshot after = with_box_blocked(world, {{590, 0, 0}, {592, 9, 9}});
        REQUIRE_FALSE(plain.stale(after));
        REQUIRE_FALSE(rider.stale(after));
        CHECK(plain.sample(far).status == PathStatus::unreachable);
        rider.grow();
        REQUIRE(rider.sample(far).target == FlowTarget::transition);
        CHECK(same_guidance(rider.sample(far), whole_field(after, goal, able).sample(far)));
    }
    SECTION("a near obstacle") {
        const Snapshot before = world.snapshot();
        CHECK(plain.stale(with_box_blocked(world, {{20, 0, 0}, {22, 12, 12}})));
        CHECK(plain.stale(world.snapshot()));
        CHECK_FALSE(plain.stale(before));
    }
    SECTION("a link") {
        REQUIRE(world.edit([](Edit& edit) { edit.set_link("lift", false); }));
        CHECK_FALSE(plain.stale(world.snapshot()));
        CHECK(rider.stale(world.snapshot()));
    }
    SECTION("another world") {
        CHECK(plain.stale(flow_corridor().snapshot()));
    }
}

TEST_CASE("a flow cache shares fields, replaces stale ones and keeps its limits", "[flow]") {
    World world = flow_corridor();
    FlowCache cache(2);
    const auto acquire = [&](double x, const Traveller& traveller = {}) {
        return *cache.acquire(world.snapshot(), {x, 8, 8}, {.traveller = traveller});
    };
    FlowCache::Lease first = acquire(5, {.abilities = {"a", "b"}});
    CHECK_FALSE(first.reused);
    CHECK(acquire(5, {.medium = "air", .abilities = {"b", "a"}}).field == first.field);
    CHECK_FALSE(acquire(5).reused);
    CHECK_FALSE(acquire(6).reused);
    CHECK(acquire(5).reused);
    CHECK(cache.size() == 2);
    CHECK_FALSE(acquire(5, {.abilities = {"a", "b"}}).reused);
    CHECK(acquire(5).reused);
    first.field.grow();
    CHECK(first.field.sample({600, 3, 3}).status == PathStatus::found);
    with_box_blocked(world, {{20, 0, 0}, {22, 12, 12}});
    CHECK_FALSE(acquire(5).reused);

    cache = FlowCache(10, 1);
    acquire(5);
    acquire(6);
    CHECK(cache.size() == 1);
}

}  // namespace nav::test

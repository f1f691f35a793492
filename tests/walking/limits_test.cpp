// Holds each of a walker's limits from both sides, at many angles, with y or z up, and across seams.
#include <numbers>

#include "nav/inspect.h"
#include "nav/spatial.h"
#include "support/files.h"
#include "walking/course.h"
#include "world/graph/ground/ground.h"

namespace nav::test {
namespace {

const std::uint64_t placements = sanitized() ? 2 : 15;

TEST_CASE("A walker takes a step up to its limit, and no higher one") {
    const auto seed = GENERATE(range<std::uint64_t>(0, placements));
    for (const double height : {0.1, 0.4, 0.41, 0.7}) {
        CAPTURE(seed, height);
        WalkedCourse step(strip_through({{-3, 0, 0}, {0, 0, 0}, {0, height, 0}, {3, height, 0}}), seed);
        CHECK(step.joins({-2, 0, 0}, {2, height, 0}) == (height <= 0.4));

        Triangles fenced = strip_through({{-3, 0, 0}, {3, 0, 0}});
        add_wall(fenced, {{0, 0, -2}, {0, height, 2}});
        CHECK(WalkedCourse(fenced, seed).joins({-2, 0, 0}, {2, 0, 0}) == (height <= 0.4));

        Triangles platform = strip_through({{-3, 0, 0}, {3, 0, 0}});
        add_box(platform, {{0, 0, -2}, {3, height, 2}});
        CHECK(WalkedCourse(platform, seed).joins({-2, 0, 0}, {2, height, 0}) == (height <= 0.4));
    }
}

TEST_CASE("A walker climbs stairs") {
    const auto seed = GENERATE(range<std::uint64_t>(0, placements));
    for (const auto& [rise, tread] : {std::pair(0.18, 0.25), {0.25, 0.3}, {0.3, 0.35}, {0.39, 0.5}}) {
        CAPTURE(seed, rise);
        std::vector<Vec3> profile{{-3, 0, 0}};
        for (int stair = 0; stair < 8; ++stair) {
            profile.push_back({stair * tread - 1, stair * rise, 0});
            profile.push_back({stair * tread - 1, (stair + 1) * rise, 0});
        }
        profile.push_back({5, 8 * rise, 0});
        WalkedCourse stairs(strip_through(profile), seed);
        stairs.footing = rise > 0.2 ? Footing::nearby : Footing::straight_below;
        CHECK(stairs.joins({-2, 0, 0}, {4, 8 * rise, 0}));
    }
}

TEST_CASE("A walker climbs a slope up to its limit, and no steeper one") {
    const auto seed = GENERATE(range<std::uint64_t>(0, placements));
    for (const double limit : {20, 45, 55}) {
        for (const double excess : {0.0, 0.5}) {
            CAPTURE(seed, limit, excess);
            AgentProfile agent = guard_agent();
            agent.walk->slope = limit;
            const double top = 2 * std::tan((limit + excess) * std::numbers::pi / 180);
            WalkedCourse ramp(strip_through({{-3, 0, 0}, {-1, 0, 0}, {1, top, 0}, {3, top, 0}}), seed, agent);
            CHECK(ramp.joins({-2, 0, 0}, {2, top, 0}) == (excess == 0));
        }
    }
}

TEST_CASE("A walker passes under a ceiling that it fits, and no lower one") {
    const auto seed = GENERATE(range<std::uint64_t>(0, placements));
    for (const double ceiling : {1.2, 1.79, 1.8, 2.5}) {
        CAPTURE(seed, ceiling);
        Triangles scene = strip_through({{-3, 0, 0}, {3, 0, 0}});
        add_box(scene, {{-0.5, ceiling, -2}, {0.5, 3, 2}});
        CHECK(WalkedCourse(scene, seed).joins({-2, 0, 0}, {2, 0, 0}) == (ceiling >= 1.8));
    }
}

TEST_CASE("A door of one and a half widths is open at any angle, and one narrower than the body is shut") {
    const auto seed = GENERATE(range<std::uint64_t>(0, 2 * placements));
    for (const double depth : {0.0, 0.3, 3.0}) {
        for (const double width : {0.79, 1.2}) {
            CAPTURE(seed, depth, width);
            Triangles scene = strip_through({{-4, 0, 0}, {4, 0, 0}}, 4);
            for (const double side : {-1, 1}) {
                const auto [near, far] = std::minmax({side * width / 2, side * 3});
                add_box(scene, {{-depth / 2, 0, near}, {depth / 2, 2.5, far}});
            }
            CHECK(WalkedCourse(scene, seed).joins({-3, 0, 1}, {3, 0, -1}) == (width > 0.8));
        }
    }
}

TEST_CASE("A walker jumps a gap up to its limit, and without a jump never leaves the ground") {
    const auto seed = GENERATE(range<std::uint64_t>(0, placements));
    for (const double gap : {0.6, 2.0, 2.05}) {
        CAPTURE(seed, gap);
        Triangles scene = strip_through({{-4, 0, 0}, {-gap / 2, 0, 0}});
        add_strip(scene, std::vector<Vec3>{{gap / 2, 0, 0}, {4, 0, 0}}, 2.5);
        CHECK_FALSE(WalkedCourse(scene, seed).joins({-3, 0, 0}, {3, 0, 0}));
        AgentProfile jumper = guard_agent();
        jumper.walk->jump = 2;
        WalkedCourse course(scene, seed, jumper);
        CHECK(course.joins({-3, 0, 0}, {3, 0, 0}) == (gap <= 2));
        if (gap <= 2) CHECK(actions_of(course.path({-3, 0, 0}, {3, 0, 0})) == std::vector<std::string>{"jump"});
        add_wall(scene, {{0, 1.2, -3}, {0, 4, 3}});
        CHECK_FALSE(WalkedCourse(scene, seed, jumper).joins({-3, 0, 0}, {3, 0, 0}));
    }
}

TEST_CASE("A walker drops from a ledge up to its limit, and never climbs back") {
    const auto seed = GENERATE(range<std::uint64_t>(0, placements));
    for (const double depth : {0.5, 3.0, 3.05}) {
        CAPTURE(seed, depth);
        AgentProfile agent = guard_agent();
        agent.walk->drop = 3;
        WalkedCourse cliff(strip_through({{-3, 0, 0}, {0, 0, 0}, {0, -depth, 0}, {3, -depth, 0}}), seed, agent);
        CHECK(actions_of(cliff.path({-2, 0, 0}, {2, -depth, 0})) ==
              std::vector<std::string>(depth <= 3 ? 1 : 0, "drop"));
        CHECK(cliff.path({2, -depth, 0}, {-2, 0, 0}).status == PathStatus::unreachable);
    }
}

TEST_CASE("Paths keep a walker's promises among random boxes and ramps") {
    const auto seed = GENERATE(range<std::uint64_t>(0, placements));
    Random random(seed + 100);
    Triangles scene = strip_through({{-8, 0, 0}, {8, 0, 0}}, 16);
    for (int i = 0; i < 18; ++i) {
        const Vec3 at = random.point_in({{-7, -0.5, -7}, {7, i % 3 == 0 ? 2.5 : 0, 7}});
        Triangles box;
        add_box(box, {at, at + random.point_in({{0.3, 0.2, 0.3}, {4, 1.2, 4}})});
        std::ranges::copy(Turn{at, i % 2 == 0 ? random.direction() : Vec3{0, 1, 0}, random.between(0, 1)}(box),
                          std::back_inserter(scene));
    }
    AgentProfile agent = guard_agent();
    agent.clearance = seed % 4 == 0 ? 0.05 : 0;
    agent.walk->drop = agent.walk->jump = seed % 3 == 0 ? 1.5 : 0;
    agent.walk->flies = seed % 7 == 2;
    WalkedCourse course(scene, seed, agent);
    course.footing = Footing::nearby;
    int found = 0;
    for (int i = 0; i < 40; ++i) {
        const Bounds floor{{-7, 0, -7}, {7, 0, 7}};
        const PathOptions options{.algorithm = i % 10 == 9 ? Algorithm::lazy_theta : Algorithm::portal,
                                  .smooth = i % 4 == 3 ? 4U : 0U};
        CAPTURE(seed, i);
        found +=
            course.path(random.point_in(floor), random.point_in(floor), options).status == PathStatus::found ? 1 : 0;
    }
    CHECK(found >= 10);
}

TEST_CASE("Among steep planks, all of the band is within a step of the ground, and verify agrees") {
    const auto seed = GENERATE(range<std::uint64_t>(0, placements / 3 + 1));
    Random random(seed + 200);
    AgentProfile agent = guard_agent();
    agent.walk->slope = 55 + 5 * static_cast<double>(seed);
    Triangles scene = strip_through({{-4, 0, 0}, {4, 0, 0}}, 8);
    for (int i = 0; i < 8; ++i) {
        const Vec3 foot = random.point_in({{-3, -0.2, -3}, {3, 0.5, 3}});
        const double angle = random.between(0.6, 1) * agent.walk->slope * std::numbers::pi / 180;
        Triangles plank;
        add_quad(plank, foot, {0, 0, 1.5}, Vec3{std::cos(angle), std::sin(angle), 0} * 2.5);
        std::ranges::copy(Turn{foot, {0, 1, 0}, random.between(0, 6.3)}(plank), std::back_inserter(scene));
    }
    const WalkedCourse course(scene, seed, agent);
    const Snapshot world = course.world.snapshot();
    const detail::Ground ground(detail::Access::state(world));
    const double size = world.agent().voxel_size;
    Path rim;
    rim.sight = Sight::ray;
    double farthest = 0;
    int refused = 0;
    for (const Vec3& point : unwrap(random_points(world, {.count = 1500, .seed = seed})).points) {
        detail::Voxel top = detail::voxel_at(point / size);
        while (ground.holds(top)) ++top[ground.up()];
        rim.points.clear();
        for (const int corner : {0, 1, 3, 2}) {
            Vec3 at = detail::corner_of(top);
            at.x += corner % 2 == 0 ? 0.01 : 0.99;
            at[3 - ground.up()] += corner < 2 ? 0.01 : 0.99;
            rim.points.push_back(at * size);
            const auto apart = [&](const Triangle& one) { return squared_distance(at * size, one); };
            farthest = std::max(farthest, apart(std::ranges::min(course.triangles, {}, apart)));
        }
        refused += unwrap(verify(world, rim)) ? 1 : 0;
    }
    CHECK(std::sqrt(farthest) <= agent.walk->step + 1e-4);
    CHECK(refused == 0);
}

TEST_CASE("The check of a walker's promises can fail") {
    Triangles scene = strip_through({{-3, 0, 0}, {3, 0, 0}});
    add_wall(scene, {{2, 1.7, -2}, {2, 3, 2}});
    const auto fault = [&](const Vec3& to) { return walking_fault(std::vector{Vec3{}, to}, guard_agent(), scene); };
    CHECK(fault({1, 0.39, 0}).empty());
    CHECK_THAT(fault({1, 0.41, 0}), ContainsSubstring("no ground"));
    CHECK_THAT(fault({-3.1, 0, 0}), ContainsSubstring("no ground"));
    CHECK_THAT(fault({2, 0, 0}), ContainsSubstring("from a triangle"));
}

}  // namespace
}  // namespace nav::test

// Solid bodies that meet where only one fits.
#include <numbers>
#include <set>

#include "nav/agents.h"
#include "nav/edit.h"
#include "support/files.h"
#include "walking/course.h"

namespace nav::test {
namespace {

/// A solid crowd on a course, with speeds and steps of time that depend on the seed.
struct Traffic {
    Traffic(const Triangles& scene, std::uint64_t number, const AgentProfile& agent = guard_agent(),
            const CrowdOptions& options = {.solid = true})
        : seed(number), course(scene, number, agent), crowd(unwrap(Crowd::create(course.world.snapshot(), options))) {}

    void send(const Vec3& from, const Vec3& to) { send_to(from, course(to)); }
    void send_to(const Vec3& from, const Target& target) {
        AgentSettings settings{.position = course(from), .speed = seed % 4 < 2 ? 3 : 1.6};
        if (seed % 3 != 0) settings.acceleration = 8;
        ids.push_back(unwrap(crowd.add(settings)));
        unwrap(crowd.go(ids.back(), {.target = target}));
    }
    /// Sends three from around each of two points to the other.
    void swap_ends(const Vec3& one, const Vec3& other) {
        for (const double offset : {-1.2, 0.0, 1.2}) {
            send(one + Vec3{0, 0, offset}, other + Vec3{0, 0, offset});
            send(other + Vec3{0, 0, offset}, one + Vec3{0, 0, offset});
        }
    }
    /// Returns how many are in `state` once all journeys have ended, or the time is up.
    std::ptrdiff_t run(JourneyState state, double seconds) {
        const auto count = [&](JourneyState wanted) {
            return std::ranges::count(ids, wanted, [&](AgentId id) { return crowd.agent(id)->state; });
        };
        const double step = seed % 2 == 0 ? 0.05 : 1.0 / 30;
        for (; seconds > 0 && count(JourneyState::arrived) + count(JourneyState::stuck) < std::ssize(ids);
             seconds -= step)
            unwrap(crowd.tick(course.world.snapshot(), step));
        return count(state);
    }

    std::uint64_t seed;
    WalkedCourse course;
    Crowd crowd;
    std::vector<AgentId> ids;
};

/// Three lanes side by side, each 1.3 wide, which wind from x = 0 to x = 4.3 across a yard.
Triangles winding_lanes() {
    Triangles scene = strip_through({{-8, 0, 0}, {12, 0, 0}}, 8);
    for (int wall = 0; wall < 4; ++wall) {
        const double x = 1.4 * wall;
        const double gap = wall % 2 == 0 ? 0.7 : -2;
        add_box(scene, {{x, 0, -5}, {x + 0.1, 3, gap}});
        add_box(scene, {{x, 0, gap + 1.3}, {x + 0.1, 3, 5}});
    }
    for (const double side : {-2.1, 2.0}) add_box(scene, {{0, 0, side}, {4.2, 3, side + 0.1}});
    return scene;
}

/// A stair of a turn and three quarters around a post, without a rail, up to a landing at a height of 5.04.
Triangles spiral_stair(double radius) {
    Triangles scene = strip_through({{-8, 0, 0}, {8, 0, 0}}, 16);
    for (int stair = 0; stair < 28; ++stair) {
        const auto at = [&](double from_post, int turns) {
            const double angle = turns * std::numbers::pi / 8;
            return Vec3{from_post * std::cos(angle), 0.18 * (stair + 1), from_post * std::sin(angle)};
        };
        scene.push_back({at(0.4, stair), at(radius, stair), at(radius, stair + 1)});
        scene.push_back({at(0.4, stair), at(radius, stair + 1), at(0.4, stair + 1)});
    }
    add_box(scene, {{-0.3, 0, -0.3}, {0.3, 8, 0.3}});
    add_wall(scene, {{0, 5.04, -7}, {8, 5.04, -0.4}});
    return scene;
}

std::uint64_t traffic_seed() {
    return GENERATE(range<std::uint64_t>(0, sanitized() ? 2 : 12));
}

TEST_CASE("Solid walkers from both ends get through a winding passage that fits only one") {
    Traffic traffic(winding_lanes(), traffic_seed());
    CAPTURE(traffic.seed);
    traffic.swap_ends({-5, 0, 0}, {9, 0, 0});
    CHECK(traffic.run(JourneyState::arrived, 120) == 6);
}

TEST_CASE("Solid walkers from both ends get through a tight spiral stair") {
    const std::uint64_t seed = traffic_seed();
    CAPTURE(seed);
    Traffic traffic(spiral_stair(seed < 6 ? 1.7 : 1.45), seed);
    traffic.swap_ends({3, 0, -5}, {5, 5.04, -4});
    CHECK(traffic.run(JourneyState::arrived, 120) == 6);
}

TEST_CASE("A solid walker backs all the way out of a blind alley, to let out one that it cannot drive") {
    Triangles scene = winding_lanes();
    add_box(scene, {{4.2, 0, -2}, {4.3, 3, 2}});
    Traffic traffic(scene, traffic_seed());
    CAPTURE(traffic.seed);
    traffic.send({0.75, 0, 0}, {3.55, 0, -1});
    traffic.send({3.55, 0, -1}, {-7, 0, 3});
    CHECK(traffic.run(JourneyState::arrived, 60) == 2);
}

/// A jam counts as stuck after 20 seconds.
constexpr CrowdOptions impatient{.patience = 0.5, .tries = 1, .solid = true};

TEST_CASE("Solid walkers that drive each other to and fro are stuck in the end, whatever goes on elsewhere") {
    Triangles scene = strip_through({{-6, 0, 0}, {6, 0, 0}}, 8);
    add_box(scene, {{-6, -1, -0.65}, {6, 3, 0.65}});
    Traffic traffic(scene, traffic_seed(), guard_agent(), impatient);
    CAPTURE(traffic.seed);
    World& world = traffic.course.world;
    const Entity post{.at = traffic.course({5.3, 0, 0})};
    traffic.send_to({-5.3, 0, 0}, EntityTarget{unwrap(world.edit([&](Edit& edit) { return edit.add_entity(post); }))});
    traffic.send({5.3, 0, 0}, {-5.3, 0, 0});
    for (int round = 0; round < 20 && traffic.run(JourneyState::stuck, 6) < 2; ++round)
        unwrap(world.edit([&](Edit& edit) { edit.block(Obstacle::sphere(traffic.course({0.2 * round, 1, 3}), 0.3)); }));
    CHECK(traffic.run(JourneyState::stuck, 0) == 2);
}

TEST_CASE("Solid walkers that cannot get on are stuck, though a goal moves or the game keeps putting them back") {
    Triangles scene = strip_through({{-8, 0, 0}, {12, 0, 0}}, 8);
    add_box(scene, {{0, 0, -5}, {4, 3, -0.65}});
    add_box(scene, {{0, 0, 0.65}, {4, 3, 5}});
    Traffic traffic(scene, 10, guard_agent(), impatient);
    for (const double z : {-1.2, 0.0, 1.2}) traffic.send({-5, 0, z}, {9, 0, z});
    const bool is_plugged = GENERATE(true, false);
    CAPTURE(is_plugged);
    if (is_plugged) unwrap(traffic.crowd.add({.position = {2, 0, 0}, .external = true}));
    std::set<AgentId> stuck;
    for (int round = 0; round < 600 && stuck.size() < 3; ++round) {
        traffic.run(JourneyState::stuck, 0.24);
        for (const AgentId id : traffic.ids) {
            const AgentView view = *traffic.crowd.agent(id);
            if (view.stuck()) {
                stuck.insert(id);
            } else if (is_plugged) {
                unwrap(
                    traffic.crowd.go(id, {.target = Vec3{9, 0, view.destination.z + (round % 2 == 0 ? 0.01 : -0.01)}}));
            } else if (view.position.x > -4) {
                unwrap(traffic.crowd.place(id, {-4, 0, view.position.z}));
            }
        }
    }
    CHECK(stuck.size() == 3);
}

TEST_CASE("A throng of solid walkers gets through a passage in an area that costs more") {
    Triangles scene = strip_through({{-12, 0, 0}, {16, 0, 0}}, 10);
    add_box(scene, {{0, 0, -6}, {4, 3, -0.65}});
    add_box(scene, {{0, 0, 0.65}, {4, 3, 6}});
    Traffic traffic(scene, traffic_seed());
    CAPTURE(traffic.seed);
    unwrap(traffic.course.world.edit([](Edit& edit) { edit.add_modifier({Bounds{{}, {}}.grown(40), 5}); }));
    for (const double x : {-9.0, -7.8, -6.6, -5.4}) {
        for (const double z : {-3.0, -1.8, -0.6, 0.6, 1.8, 3.0}) traffic.send({x, 0, z}, {x + 19, 0, z});
    }
    CHECK(traffic.run(JourneyState::arrived, 120) == 24);
}

TEST_CASE("Solid walkers are not stuck while they back a long way out, or wait for those who do") {
    Triangles scene = strip_through({{-8, 0, 0}, {58, 0, 0}}, 8);
    add_box(scene, {{0, 0, -5}, {50, 3, -0.65}});
    add_box(scene, {{0, 0, 0.65}, {50, 3, 5}});
    Traffic traffic(scene, GENERATE(10U, 15U), guard_agent(), impatient);
    CAPTURE(traffic.seed);
    traffic.swap_ends({-5, 0, 0}, {55, 0, 0});
    CHECK(traffic.run(JourneyState::arrived, 200) == 6);
}

TEST_CASE("Solid walkers are not stuck on a way that a closed door, or the game, has made much longer") {
    Triangles scene = strip_through({{-3, 0, 0}, {44, 0, 0}}, 8);
    add_box(scene, {{0, 0, -0.2}, {40, 3, 0.2}});
    Traffic traffic(scene, 10, guard_agent(), {.work_per_tick = 20, .patience = 0.5, .tries = 1, .solid = true});
    for (const double x : {3, 4, 5, 6, 7, 8}) traffic.send({x, 0, -2}, {x, 0, 2});
    REQUIRE(traffic.run(JourneyState::moving, 1) == 6);
    if (GENERATE(true, false)) {
        unwrap(traffic.course.world.edit([](Edit& edit) { edit.block(Obstacle::box({{-4, -1, -0.2}, {0, 3, 0.2}})); }));
    } else {
        unwrap(traffic.crowd.place(traffic.ids[0], {39, 0, -2}));
    }
    CHECK(traffic.run(JourneyState::arrived, 200) == 6);
}

}  // namespace
}  // namespace nav::test

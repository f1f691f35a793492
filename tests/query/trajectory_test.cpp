#include "nav/trajectory.h"

#include <cmath>
#include <numbers>

#include "base/failure.h"
#include "geometry/trigonometry.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::unwrap;

std::vector<Vec3> rows_of(const Trajectory& flight, double interval) {
    std::vector<Vec3> rows;
    for (int row = 0; row * interval <= flight.duration; ++row) rows.push_back(flight.at(row * interval).position);
    return rows;
}

/// Measures the limits from positions alone, so that a jump in position or velocity shows too.
void check_limits(const Trajectory& flight, const BodyLimits& body) {
    constexpr double step = 0.02;
    const std::vector<Vec3> rows = rows_of(flight, step);
    std::array<double, 5> worst{};
    for (std::size_t i = 2; i < rows.size(); ++i) {
        const Vec3 before = (rows[i - 1] - rows[i - 2]) / step;
        const Vec3 after = (rows[i] - rows[i - 1]) / step;
        worst[0] = std::max(worst[0], length(after) / body.speed);
        worst[1] = std::max(worst[1], distance(before, after) / step / body.acceleration);
        if (!body.winged()) continue;
        worst[2] = std::max(worst[2], body.min_speed / length(after));
        worst[3] = std::max(worst[3], body.turn_radius * 2 * length(cross(before, after)) /
                                          (length(before) * length(after) * length(before + after) * step));
        worst[4] =
            std::max(worst[4], std::asin(std::abs(after.y) / length(after)) * 180 / std::numbers::pi / body.climb);
    }
    CAPTURE(worst[0], worst[1], worst[2], worst[3], worst[4]);
    CHECK(std::ranges::max(worst) < 1.001);
}

void check_flight(const Trajectory& flight, const TrajectoryOptions& options, const Vec3& from, const Vec3& to,
                  const Triangles& scene) {
    REQUIRE(flight.status == PathStatus::found);
    CHECK(distance(flight.at(0).position, from) < 1e-6);
    CHECK(distance(flight.at(flight.duration).position, to) < 1e-6);
    check_limits(flight, options.body);
    for (const double interval : {0.01, options.interval}) {
        std::vector<Vec3> rows = rows_of(flight, interval);
        rows.push_back(to);
        CHECK(clearance_of(rows, scene, 0.5) > 0.5 - (interval == options.interval ? 1e-4 : 1e-3));
    }
}

TEST_CASE("the quick sine, cosine and angle agree with the C library's") {
    Random random(180);
    for (int i = 0; i < 2000; ++i) {
        const double angle = random.between(-20, 20);
        const auto [sine, cosine] = detail::quick_sine_and_cosine(angle);
        CHECK(std::abs(sine - std::sin(angle)) + std::abs(cosine - std::cos(angle)) < 1e-14);
        CHECK(std::abs(detail::angle_of(3 * cosine, 3 * sine) - std::atan2(sine, cosine)) < 1e-14);
    }
}

TEST_CASE("a hovering body has a clear flight within its limits wherever there is a path") {
    Random random(181);
    const Bounds volume{{0, 0, 0}, {40, 16, 40}};
    Query query;
    int flown = 0;
    for (int round = 0; round < (sanitized() ? 2 : 10); ++round) {
        const Triangles scene = random_soup(random, volume, 90, 14);
        const Snapshot world = bake_world(unit_agent(), {volume}, scene);
        for (int route = 0; route < 20; ++route) {
            CAPTURE(round, route);
            const Vec3 from = random.point_in(volume);
            const Vec3 to = random.point_in(volume);
            const TrajectoryOptions options{.body = {random.between(3, 30), random.between(3, 60)},
                                            .velocity = route % 3 == 0 ? random.direction() * 3 : Vec3{},
                                            .interval = std::array{0.1, 0.03, 1.5}[random.below(3)],
                                            .path = {.snap = 0}};
            const Trajectory flight = unwrap(find_trajectory(query, world, from, to, options));
            const PathStatus status = path_between(query, world, from, to).status;
            if (status != PathStatus::found || (flight.status == PathStatus::unflyable && route % 3 == 0)) continue;
            check_flight(flight, options, from, to, scene);
            CHECK(distance(flight.at(0).velocity, options.velocity) < 1e-6);
            CHECK(length(flight.at(flight.duration).velocity) < 1e-6);
            ++flown;
        }
    }
    CHECK(flown > 10);
}

TEST_CASE("a hovering body rounds a corner and a border at speed, and stops for a link") {
    Triangles scene;
    add_wall(scene, {{40, -1, -1}, {40, 9, 40}});
    add_wall(scene, {{90, -1, -1}, {90, 9, 61}});
    const Annotations annotations{{{{{60, 0, 0}, {90, 8, 60}}, 1, "", "water"}},
                                  {{"pipe", {85, 4, 10}, {95, 4, 10}}},
                                  {{"air", "water", "dive"}}};
    World world = bake_living_world(unit_agent(), {{{0, 0, 0}, {120, 8, 60}}}, scene, annotations);
    Query query;
    const Trajectory flight =
        unwrap(find_trajectory(query, world.snapshot(), {5, 4, 5}, {115, 4, 10}, {.body = {10, 15}, .interval = 0.1}));
    REQUIRE(flight.transition_times.size() == 2);
    for (int tenth = 10; tenth < 10 * (flight.transition_times[1] - 1); ++tenth)
        CHECK(length(flight.at(tenth / 10.0).velocity) > 5);
    CHECK(flight.at(flight.transition_times[0]).position.x == Approx(60).margin(0.5));
    CHECK(distance(flight.at(flight.transition_times[1]).position, {85, 4, 10}) < 1e-6);
    CHECK(distance(flight.at(flight.transition_times[1] + 0.1).position, {95, 4, 10}) < 1e-6);

    unwrap(world.edit([](Edit& edit) { edit.block(Obstacle::sphere({5, 4, 50}, 1)); }));
    CHECK_FALSE(flight.stale(world.snapshot()));
    unwrap(world.edit([&](Edit& edit) { edit.block(Obstacle::voxel(flight.at(3).position)); }));
    CHECK(flight.stale(world.snapshot()));
    CHECK_FALSE(flight.stale(world.snapshot(), 4));
}

TEST_CASE("a winged body keeps its limits and its clearance among pillars") {
    Random random(182);
    const Bounds volume{{0, 0, 0}, {160, 60, 160}};
    Triangles scene;
    for (int i = 0; i < 25; ++i) {
        const Vec3 foot{random.between(25, 130), -1, random.between(0, 150)};
        add_box(scene, {foot, foot + Vec3{random.between(2, 12), random.between(20, 70), random.between(2, 12)}});
    }
    const Snapshot world = bake_world(unit_agent(), {volume}, scene);
    Query query;
    for (int route = 0; route < (sanitized() ? 6 : 40); ++route) {
        CAPTURE(route);
        const Vec3 from = random.point_in({{8, 8, 25}, {12, 52, 135}});
        const Vec3 to = random.point_in({{148, 8, 25}, {152, 52, 135}});
        TrajectoryOptions options{.body = {20, random.between(8, 40), 6, random.between(4, 9), random.between(12, 45)},
                                  .interval = route % 4 == 0 ? 0.4 : 0.1};
        if (route % 3 == 1) options.heading = Vec3{0, 0.1, 1};
        if (route % 3 == 2) options.velocity = {0, 0, -9};
        const Trajectory flight = unwrap(find_trajectory(query, world, from, to, options));
        check_flight(flight, options, from, to, scene);
        if (route % 3 == 2) CHECK(distance(flight.at(0).velocity, options.velocity) < 1e-6);
    }
}

TEST_CASE("a winged body spirals up, goes round what is too tight, and gives up where nothing is wide enough") {
    const TrajectoryOptions options{.body = {15, 30, 8, 10, 20}, .interval = 0.1};
    Query query;
    const Trajectory spiral = unwrap(find_trajectory(query, bake_world(unit_agent(), {{{0, 0, 0}, {60, 200, 60}}}, {}),
                                                     {30, 5, 30}, {30, 190, 31}, options));
    check_flight(spiral, options, {30, 5, 30}, {30, 190, 31}, {});

    // The short way is a zigzag between two walls that are 4 apart.
    Triangles scene;
    add_wall(scene, {{50, -1, -1}, {50, 21, 110}}, {{0, 8, 18}, {0, 13, 23}});
    add_wall(scene, {{54, -1, -1}, {54, 21, 110}}, {{0, 8, 28}, {0, 13, 33}});
    const Vec3 from{10, 10, 20};
    const Vec3 to{95, 10, 30};
    const Trajectory round = unwrap(
        find_trajectory(query, bake_world(unit_agent(), {{{0, 0, 0}, {105, 20, 150}}}, scene), from, to, options));
    check_flight(round, options, from, to, scene);
    CHECK(round.path.length < 110);
    CHECK(unwrap(
              find_trajectory(query, bake_world(unit_agent(), {{{0, 0, 0}, {105, 20, 100}}}, scene), from, to, options))
              .status == PathStatus::unflyable);
}

TEST_CASE("limits that make no sense are refused") {
    const Snapshot world = bake_world(unit_agent(), {{{0, 0, 0}, {9, 9, 9}}}, {});
    const std::vector<std::pair<TrajectoryOptions, std::string>> faults{
        {{.body = {0, 1}}, "the speed"},
        {{.body = {1, 1, 2}}, "the least speed"},
        {{.body = {1, 1, 0, 5}}, "only a winged body"},
        {{.velocity = {2, 0, 0}}, "the speed at the start"},
        {{.body = {2, 1, 1, 1, 20}, .heading = Vec3{1, 1, 0}}, "steeper than"}};
    Query query;
    for (const auto& fault : faults)
        CHECK_THROWS_WITH(unwrap(find_trajectory(query, world, {1, 1, 1}, {8, 8, 8}, fault.first)),
                          ContainsSubstring(fault.second));
}

}  // namespace
}  // namespace nav::test

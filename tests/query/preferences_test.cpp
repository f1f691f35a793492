#include "nav/trajectory.h"
#include "query/finders.h"
#include "world/graph/world_state.h"

namespace nav::test {
namespace {

/// Ridges across x, with slopes of 0.6.
double height_of_ridges(double x) {
    return 3.3 + 0.6 * std::abs(std::fmod(x, 100.0) - 50);
}

Vec3 with_z_up(const Vec3& point) {
    return {point.x, point.z, point.y};
}

Snapshot bake_ridges(bool z_up) {
    const auto placed = [&](const Vec3& point) { return z_up ? with_z_up(point) : point; };
    Triangles ground;
    for (int x = 0; x < 400; x += 50) {
        const Vec3 corner{1.0 * x, height_of_ridges(x), -9};
        add_quad(ground, placed(corner), placed({50, height_of_ridges(x + 50) - corner.y, 0}), placed({0, 0, 80}));
    }
    const Snapshot baked = bake_world(unit_agent(), {{{0, 0, 0}, placed({400, 64, 60})}}, ground);
    auto state = std::make_shared<detail::WorldState>(detail::Access::state(baked));
    auto index = std::make_shared<detail::Index>(*state->index);
    index->frame.z_up = z_up;
    state->index = index;
    return detail::Access::snapshot(state);
}

/// Returns the share of a path's length at which `holds`.
template <class Holds>
double share_of_path(const Path& path, const Holds& holds) {
    constexpr int samples = 400;
    int count = 0;
    for (int i = 0; i < samples; ++i) count += holds(path.position_at(path.length * (i + 0.5) / samples)) ? 1 : 0;
    return static_cast<double>(count) / samples;
}

bool is_in_band_over_ridges(const Vec3& point) {
    const double height = point.y - height_of_ridges(point.x);
    return height >= 10 && height <= 20;
}

TEST_CASE("a path keeps to its band of heights, with either axis up") {
    for (const bool z_up : {false, true}) {
        const Snapshot world = bake_ridges(z_up);
        const auto placed = [&](const Vec3& point) { return z_up ? with_z_up(point) : point; };
        Random random(19);
        Query query;
        for (std::uint32_t i = 0; i < 10; ++i) {
            CAPTURE(z_up, i);
            const auto near_ground = [&](double x) {
                return placed({x, height_of_ridges(x) + 4, random.between(2, 58)});
            };
            const Vec3 from = near_ground(random.between(2, 40));
            const Vec3 to = near_ground(random.between(360, 398));
            const auto in_band = [&](const Vec3& point) { return is_in_band_over_ridges(placed(point)); };
            const Path path = ask_path(query, world, from, to, {.smooth = i % 2 * 4, .altitude = AltitudeBand{10, 20}});
            CHECK(verifies(world, path));
            CHECK(share_of_path(path, in_band) >= 0.95);
            CHECK(share_of_path(ask_path(query, world, from, to, {}), in_band) < 0.5);
        }
    }
}

TEST_CASE("hovering and winged bodies keep to the band") {
    const Snapshot world = bake_ridges(false);
    Query query;
    for (const double min_speed : {0.0, 6.0}) {
        TrajectoryOptions options;
        options.body = {.speed = 8, .acceleration = 20, .min_speed = min_speed};
        options.path.altitude = AltitudeBand{10, 20};
        const Trajectory flight = detail::unwrap(find_trajectory(query, world, {5, 45, 30}, {395, 45, 30}, options));
        REQUIRE(flight.status == PathStatus::found);
        int in_band = 0;
        for (int i = 0; i < 100; ++i)
            in_band += is_in_band_over_ridges(flight.at(flight.duration * i / 100).position) ? 1 : 0;
        CHECK(in_band >= 95);
    }
}

TEST_CASE("a band that is out of reach, or has no ground under it, changes nothing") {
    Triangles room;
    add_box(room, {{0.3, 0.3, 0.3}, {60.3, 7.3, 20.3}});
    Query query;
    for (const Triangles& scene : {room, Triangles()}) {
        const Snapshot world = bake_world(unit_agent(), {{{-4, -4, -4}, {64, 40, 24}}}, scene);
        CHECK(ask_path(query, world, {4, 3, 9}, {56, 3, 9}, {.altitude = AltitudeBand{10, 20}}).points.size() == 2);
    }
}

TEST_CASE("a path keeps the clearance that it prefers, or else the middle of the passage") {
    Random random(7);
    Query query;
    for (int i = 0; i < 6; ++i) {
        CAPTURE(i);
        const Turn turn{{}, random.direction(), random.between(0, 3)};
        Triangles tunnel;
        add_box(tunnel, {{-45, -7, -7}, {45, 7, 7}});
        tunnel = turn(tunnel);
        const Snapshot world = bake_world(unit_agent(), {Bounds{{}, {}}.grown(48)}, tunnel);
        for (const double wanted : {4.0, 30.0}) {
            const Path path =
                ask_path(query, world, turn({-40, -4, -4}), turn({40, -4, 4}), {.prefer_clearance = wanted});
            const auto is_clear = [&](const Vec3& point) {
                return length(point) > 30 || clearance_of(std::array{point, point}, tunnel, 9) >= std::min(wanted, 5.5);
            };
            CHECK(share_of_path(path, is_clear) == 1);
            CHECK(path.length < 100);
        }
    }
}

TEST_CASE("preferences keep a path's status, ends, transitions, clearance and areas") {
    constexpr Bounds room{{0, 0, 0}, {48, 32, 48}};
    const Annotations annotations{.modifiers = {{.volume = {{0, 0, 0}, {48, 9, 24}}, .medium = "water"},
                                                {.volume = {{10, 16, 0}, {30, 24, 48}}, .area = "smoke"},
                                                {.volume = {{30, 12, 20}, {48, 32, 40}}, .cost = 1000}},
                                  .links = {{.name = "lift", .from = {4, 28, 4}, .to = {44, 4, 44}, .cost = 1}},
                                  .rules = {{"air", "water", "dive", 1}}};
    Random random(3);
    Query query;
    int reshaped = 0;
    for (int scene = 0; scene < 4; ++scene) {
        Triangles triangles = random_soup(random, room, 40, 16);
        add_wall(triangles, {{-9, 0.3, -9}, {60, 0.3, 60}});
        const Snapshot world = bake_living_world(unit_agent(), {room}, triangles, annotations).snapshot();
        for (int i = 0; i < 40; ++i) {
            CAPTURE(scene, i);
            const Vec3 from = random.point_in(room);
            const Vec3 to = random.point_in(room);
            PathOptions options{.sight = i % 5 == 0 ? Sight::sphere : Sight::octree,
                                .traveller = {.exclude_areas = {"smoke"}}};
            const Path plain = ask_path(query, world, from, to, options);
            const double low = random.between(0, 20);
            if (i % 3 != 0) options.altitude = AltitudeBand{low, low + random.between(0, 8)};
            if (i % 3 != 1) options.prefer_clearance = random.between(1, 8);
            const Path path = ask_path(query, world, from, to, options);
            REQUIRE(path.status == plain.status);
            if (path.points.empty()) continue;
            reshaped += path.points != plain.points ? 1 : 0;
            CHECK(!detail::verify_path(world, path));
            CHECK((path.points.front() == plain.points.front() && path.points.back() == plain.points.back()));
            CHECK(std::ranges::equal(path.transitions, plain.transitions, std::equal_to<Transition>()));
            CHECK(path.cost < 4 * plain.cost + 20);
            Query fresh;
            CHECK(ask_path(fresh, world, from, to, options).points == path.points);
        }
    }
    CHECK(reshaped > 50);
}

}  // namespace
}  // namespace nav::test

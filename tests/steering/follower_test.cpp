#include "nav/follower.h"

#include "base/failure.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::unwrap;

/// A room of 32 by 16 by 16, with a wall at x = 16 that has a hole above y = 9 and z = 9.
struct FollowerRoom {
    static Triangles wall() {
        Triangles scene;
        add_wall(scene, {{16, 0, 0}, {16, 16, 16}}, {{16, 9, 9}, {16, 16, 16}});
        return scene;
    }

    explicit FollowerRoom(const Annotations& annotations = {})
        : world(bake_living_world(unit_agent(), {{{0, 0, 0}, {32, 16, 16}}}, triangles, annotations)) {}

    Vec3 advance(Follower& follower, double seconds) {
        return unwrap(follower.advance(world.snapshot(), query, seconds));
    }
    EntityId add(const Vec3& at) {
        return unwrap(world.edit([&](Edit& edit) { return edit.add_entity({.at = at}); }));
    }
    void move(EntityId id, const Vec3& to) {
        unwrap(world.edit([&](Edit& edit) { edit.move_entity(id, to); }));
    }

    Vec3 west{4, 4, 4};
    Vec3 east{28, 4, 4};
    Triangles triangles = wall();
    World world;
    Query query;
};

TEST_CASE("a follower keeps to its path, by speed and time, even when a step is five times its tolerance") {
    FollowerRoom room;
    const Path path = unwrap(room.query.find_path(room.world.snapshot(), room.west, room.east));
    REQUIRE(path.points.size() > 2);
    const Vec3 offset{0, 1.5, 0};
    Follower follower(room.west - offset, {.speed = 5, .offset = offset, .arrival_distance = 0.5});
    follower.set_target(room.east);
    for (int tick = 1; tick < 20; ++tick) {
        const double along = std::min(2.5 * tick, path.length - 0.5);
        CHECK(distance(room.advance(follower, 0.5) + offset, path.position_at(along)) < 1e-9);
        CHECK(follower.arrived() == (along < 2.5 * tick));
    }
    CHECK(follower.arrived());
}

TEST_CASE("a follower plans again only when its target has moved enough") {
    FollowerRoom room;
    const EntityId target = room.add(room.east);
    const Vec3 above{0, 2, 0};
    Follower follower(room.west, {.replan_distance = 2});
    follower.set_target(EntityTarget{target, above});
    room.advance(follower, 1);
    room.move(target, {28, 4, 5});
    room.advance(follower, 1);
    CHECK(follower.path().points.front() == room.west);
    room.move(target, {28, 4, 7});
    CHECK(room.advance(follower, 100) == Vec3{28, 6, 7});
    CHECK(follower.arrived());

    unwrap(room.world.edit([&](Edit& edit) { edit.remove_entity(target); }));
    CHECK(room.advance(follower, 1) == Vec3{28, 6, 7});
    CHECK_FALSE(follower.arrived());
    follower.set_target(room.east);
    follower.place({28, 4, 10});
    CHECK(room.advance(follower, 3) == Vec3{28, 4, 7});
}

TEST_CASE("a follower projects both ends, each on its own side of a wall") {
    FollowerRoom room;
    Follower follower({15.9, 4, 4});
    follower.set_target(Vec3{16.1, 4, 4});
    CHECK(distance(room.advance(follower, 0.25), {15.65, 4, 4}) < 1e-9);
    CHECK(distance(room.advance(follower, 100), {17, 4, 4}) < 0.1);
    CHECK(follower.arrived());
    CHECK(follower.path().length > 14);

    follower.set_target(Vec3{28, 17, 4});
    CHECK(distance(room.advance(follower, 100), {28, 16, 4}) < 0.1);
    CHECK(follower.arrived());
}

TEST_CASE("a follower waits while its path is blocked, and goes on when it opens") {
    FollowerRoom room;
    Follower follower(room.west);
    follower.set_target(room.east);
    const Vec3 stopped = room.advance(follower, 2);
    const ObstacleId door = unwrap(room.world.edit([](Edit& edit) {
        return edit.block(Obstacle::box({{16, 9, 9}, {16, 16, 16}}));
    }));
    CHECK(room.advance(follower, 100) == stopped);
    CHECK(follower.path().status == PathStatus::unreachable);
    unwrap(room.world.edit([&](Edit& edit) { edit.unblock(door); }));
    CHECK(room.advance(follower, 100) == room.east);
}

TEST_CASE("a follower takes a transition at once, however near its goal is") {
    FollowerRoom room({.links = {{.name = "hatch", .from = {14, 4, 4}, .to = {18, 4, 4}, .cost = 0}}});
    Follower follower(room.west, {.arrival_distance = 5});
    follower.set_target(Vec3{19, 4, 4});
    CHECK(distance(room.advance(follower, 9), {13, 4, 4}) < 1e-9);
    CHECK_FALSE(follower.arrived());
    CHECK(room.advance(follower, 1.5) == Vec3{18, 4, 4});
    CHECK(follower.arrived());
}

TEST_CASE("a follower with a tiny budget follows a target that is swept up a wall") {
    FollowerRoom room;
    const EntityId target = room.add({16.05, 1, 12});
    Follower follower(room.west, {.speed = 4, .path = {.budget = 3, .partial = true}});
    follower.set_target(EntityTarget{target});
    for (int tick = 0; tick < 100; ++tick) {
        room.move(target, {16.05, std::min(1 + 0.1 * tick, 8.0), 12});
        const Vec3 at = room.advance(follower, 0.1);
        CHECK(clearance_of(std::array{at, at}, room.triangles, 1) >= 0.5 - 1e-4);
    }
    CHECK(follower.arrived());
    CHECK(follower.position().x > 16);
    CHECK(distance(follower.position(), {16.05, 8, 12}) < 2);
}

TEST_CASE("a follower refuses numbers that make no sense, and stays where it is") {
    FollowerRoom room;
    const Snapshot world = room.world.snapshot();
    Follower follower(room.west);
    follower.set_target(room.east);
    CHECK_FALSE(follower.advance(world, room.query, -1));
    follower.set_speed(Bounds::infinity);
    CHECK_FALSE(follower.advance(world, room.query, 1));
    follower.set_speed(1);
    CHECK(room.advance(follower, 0) == room.west);
    follower.set_target(Vec3{std::nan(""), 0, 0});
    CHECK_FALSE(follower.advance(world, room.query, 1));
    CHECK(follower.position() == room.west);
}

}  // namespace
}  // namespace nav::test

#include "entities/helpers.h"
#include "support/catch.h"

namespace nav::test {
namespace {

constexpr Bounds hall{{0, 0, 0}, {40, 20, 20}};

/// A wall at x = 20, with a hole in the far top corner unless it is sealed.
World divided_hall(bool sealed, const Annotations& annotations = {}) {
    Triangles scene;
    const Bounds wall{{20, 0, 0}, {20, 20, 20}};
    sealed ? add_wall(scene, wall) : add_wall(scene, wall, {{0, 14, 14}, {0, 20, 20}});
    return bake_living_world({.radius = 0.2, .voxel_size = 0.25}, {hall}, scene, annotations);
}

Nearest nearest_to(const World& world, const Vec3& from, const NearestOptions& options = {}) {
    return unwrap(EntityQuery().nearest(world.snapshot(), from, options));
}

TEST_CASE("a long collidable entity is found by its near side, however far its position is") {
    World world = bake_living_world({.radius = 0.2, .voxel_size = 0.25}, {hall}, {}, {});
    const Vec3 from{20, 10, 2};
    // Its position is 8 from the start, and it is approached at its face.
    const EntityId ship = add(world, {{20, 10, 10}, {}, Obstacle::box({{-9, -9, -6}, {9, 9, 9}})});
    const EntityId lamp = add(world, {{24, 10, 2}});
    CHECK(ids_of(nearest_to(world, from)) == Ids{ship});
    for (const NearestOrder order : {NearestOrder::cost, NearestOrder::region}) {
        CHECK(ids_of(nearest_to(world, from, {.count = 9, .order = order})) == Ids{ship, lamp});
        CHECK(ids_of(nearest_to(world, from, {.count = 9, .max_cost = 2, .order = order})) == Ids{ship});
    }
}

TEST_CASE("an entity under water is not approached from the air above") {
    Triangles scene;
    add_wall(scene, {{20, 0, 0}, {20, 20, 20}});
    World world = bake_living_world({.radius = 0.2, .voxel_size = 0.25}, {hall}, scene,
                                    {.modifiers = {{{{0, 0, 0}, {40, 10, 20}}, 1, "pool", "water"}}});
    const EntityId on_the_wall = add(world, {{19.99, 9.6, 5}});
    const EntityId sunken = add(world, {{10, 8.5, 5}, {}, Obstacle::sphere({}, 0.5)});
    const EntityId afloat = add(world, {{10, 9.9, 15}, {}, Obstacle::sphere({}, 0.5)});
    for (const Traveller& dry : {Traveller{}, Traveller{.mediums = {"air"}}, Traveller{.exclude_areas = {"pool"}}}) {
        CHECK(ids_of(nearest_to(world, {16, 12, 5}, {.count = 9, .path = {.traveller = dry}})) == Ids{afloat});
    }
    CHECK(ids_of(nearest_to(world, {16, 8, 5}, {.count = 9})) == Ids{on_the_wall, sunken, afloat});
}

TEST_CASE("nearest gives an entity 5 away in the open before one 1 away behind a wall") {
    World world = divided_hall(false);
    const Vec3 from{19.5, 3, 3};
    const EntityId behind = add(world, {{20.5, 3, 3}});
    const EntityId open = add(world, {{14.5, 3, 3}});
    const Nearest one = nearest_to(world, from);
    REQUIRE(ids_of(one) == Ids{open});
    CHECK(one.entities[0].length == 5);
    CHECK(one.entities[0].path.points.empty());

    const Nearest both = nearest_to(world, from, {.count = 9, .with_paths = true});
    REQUIRE(ids_of(both) == Ids{open, behind});
    CHECK(both.entities[1].cost == Approx(2 * std::hypot(11.25, 11.25)).epsilon(0.05));
    CHECK(both.entities[1].path.length == both.entities[1].length);
    CHECK(ids_of(nearest_to(world, from, {.count = 9, .max_cost = 5})) == Ids{open});
    CHECK(nearest_to(world, from, {.max_cost = 4.9}).status == PathStatus::unreachable);
    // The hole joins both sides within the start's tile, and the other entity is in the next tile.
    CHECK(ids_of(nearest_to(world, from, {.count = 9, .order = NearestOrder::region})) == Ids{behind, open});

    const Nearest cut = nearest_to(world, from, {.count = 2, .path = {.budget = 1}});
    CHECK(cut.status == PathStatus::over_budget);
    CHECK(ids_of(cut) == Ids{open});
    REQUIRE(world.edit([&](Edit& edit) { return edit.reserve(open, 3); }));
    CHECK(ids_of(nearest_to(world, from, {.filter = {.skip_reserved = true}})) == Ids{behind});
    CHECK(ids_of(nearest_to(world, from, {.filter = {.skip_reserved = true, .holder = 3}})) == Ids{open});
}

TEST_CASE("nearest neither gives nor searches for an unreachable entity, and names a bad start") {
    World world = divided_hall(true, {.links = {{.name = "lift", .from = {2, 2, 2}, .to = {2, 18, 2}}}});
    add(world, {{21, 3, 3}});
    add(world, {{-50, 3, 3}});
    const NearestOrder order = GENERATE(NearestOrder::cost, NearestOrder::region);
    const Nearest none = nearest_to(world, {19, 3, 3}, {.order = order});
    CHECK(none.status == PathStatus::unreachable);
    CHECK(none.stats.expanded == 0);
    CHECK(nearest_to(world, {-9, 3, 3}, {.order = order}).status == PathStatus::outside);
    CHECK(nearest_to(world, {20.01, 3, 3}, {.order = order, .path = {.snap = 0}}).status == PathStatus::start_blocked);
    CHECK_THROWS(nearest_to(world, {19, 3, 3}, {.count = 0}));
}

TEST_CASE("an entity on a wall, or a collidable one, is approached on its own side") {
    World world = divided_hall(true);
    const EntityId panel = add(world, {{19.99, 3, 3}});
    const EntityId crate = add(world, {.at = {20.5, 10, 10}, .obstacle = Obstacle::box({{-0.5, -3, -3}, {3, 3, 3}})});
    const Nearest west = nearest_to(world, {5, 5, 5}, {.count = 2});
    REQUIRE(ids_of(west) == Ids{panel});
    CHECK(distance(west.entities[0].approach, {19.75, 3, 3}) < 0.01);
    const Nearest east = nearest_to(world, {35, 5, 5}, {.count = 2, .with_paths = true});
    REQUIRE(ids_of(east) == Ids{crate});
    CHECK(east.entities[0].path.goal_moved == Approx(3.25).margin(0.01));
    CHECK(unwrap(EntityQuery().approach(world.snapshot(), {35, 5, 5}, crate)) == east.entities[0].approach);
    CHECK_FALSE(unwrap(EntityQuery().approach(world.snapshot(), {5, 5, 5}, crate)));
}

TEST_CASE("a collidable entity carries its obstacle, and takes it away") {
    World world = divided_hall(false);
    Query query;
    const auto status = [&] { return path_between(query, world.snapshot(), {5, 5, 5}, {35, 5, 5}).status; };
    const EntityId door = add(world, {.at = {20, 17, 17}, .obstacle = Obstacle::box({{0, -3, -3}, {0, 3, 3}})});
    CHECK(status() == PathStatus::unreachable);
    // A closed door is found from both sides.
    CHECK(nearest_to(world, {5, 5, 5}).entities.at(0).approach.x < 20);
    CHECK(nearest_to(world, {35, 5, 5}).entities.at(0).approach.x > 20);
    REQUIRE(world.edit([&](Edit& edit) { edit.move_entity(door, {20, 17, 11}); }));
    CHECK(status() == PathStatus::found);
    REQUIRE(world.edit([&](Edit& edit) { edit.move_entity(door, {20, 17, 17}); }));
    CHECK(status() == PathStatus::unreachable);
    REQUIRE(world.edit([&](Edit& edit) { edit.remove_entity(door); }));
    CHECK(status() == PathStatus::found);
}

TEST_CASE("of equally near entities the lowest id comes first") {
    World world = bake_living_world(unit_agent(), {hall}, {});
    for (const Vec3& at : {Vec3{24, 10, 10}, {20, 6, 10}, {16, 10, 10}, {20, 6, 10}}) add(world, {at});
    CHECK(ids_of(nearest_to(world, {20, 10, 10}, {.count = 3})) == Ids{1, 2, 3});
}

TEST_CASE("nearest takes a cheap link across one open room, only its own way and with the ability") {
    const Link gate{.name = "gate", .from = {2, 5, 5}, .to = {38, 5, 5}, .cost = 1, .ability = "warp", .one_way = true};
    World world = bake_living_world(unit_agent(), {hall}, {}, {.links = {gate}});
    const EntityId middle = add(world, {{15, 5, 5}});
    const EntityId far = add(world, {{36, 5, 5}});
    const NearestOptions able{.with_paths = true, .path = {.traveller = {.abilities = {"warp"}}}};
    CHECK(ids_of(nearest_to(world, {4, 5, 5})) == Ids{middle});
    const Nearest warped = nearest_to(world, {4, 5, 5}, able);
    REQUIRE(ids_of(warped) == Ids{far});
    CHECK(warped.entities[0].cost == 5);
    CHECK(warped.entities[0].length == 4);
    CHECK(warped.entities[0].path.points == std::vector<Vec3>{{4, 5, 5}, gate.from, gate.to, {36, 5, 5}});
    REQUIRE(world.edit([&](Edit& edit) { edit.move_entity(far, {3, 5, 5}); }));
    CHECK(ids_of(nearest_to(world, {37, 5, 5}, able)) == Ids{middle});
}

TEST_CASE("nearest pays for costly areas and for changing medium") {
    World world = bake_living_world(unit_agent(), {hall}, {},
                                    {.modifiers = {{.volume = {{0, 0, 0}, {40, 5, 20}}, .medium = "water"},
                                                   {.volume = {{22, 5, 0}, {40, 20, 20}}, .cost = 10, .area = "smoke"}},
                                     .rules = {{.from = "air", .to = "water", .cost = 3, .ability = "dive"}}});
    const EntityId sunken = add(world, {{20.5, 3, 10.5}});
    const EntityId smoky = add(world, {{24, 7.5, 10.5}});
    const EntityId clear = add(world, {{8.5, 7.5, 10.5}});
    const Vec3 from{20.5, 7.5, 10.5};
    CHECK(ids_of(nearest_to(world, from, {.count = 3})) == Ids{clear, smoky});
    NearestOptions diver{.count = 3, .path = {.traveller = {.abilities = {"dive"}, .exclude_areas = {"smoke"}}}};
    const Nearest dived = nearest_to(world, from, diver);
    REQUIRE(ids_of(dived) == Ids{sunken, clear});
    CHECK(dived.entities[0].cost == Approx(7.5).epsilon(0.01));
    diver.order = NearestOrder::region;
    CHECK(ids_of(nearest_to(world, from, diver)) == Ids{clear, sunken});
}

}  // namespace
}  // namespace nav::test

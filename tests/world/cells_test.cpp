#include "nav/cells.h"

#include "nav/spatial.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

const std::vector<Triangle> viewed_shard{{{-9, -4, -3}, {9, 1, -2}, {0, 7, 6}}};
const Bounds all_viewed{{-12, -8, -8}, {20, 8, 8}};

/// Two sublevels that overlap from x = 0 to 4, with a slanted triangle across both and water at one end.
World viewed_world() {
    Annotations annotations;
    annotations.modifiers.push_back({.volume = {{-12, -8, -8}, {-7, 8, 8}}, .cost = 2, .medium = "water"});
    return bake_living_world(unit_agent(), {{all_viewed.min, {4, 8, 8}}, {{0, -8, -8}, all_viewed.max}}, viewed_shard,
                             annotations);
}

double viewed_volume(const CellView& view, const SpaceOptions& options) {
    double volume = 0;
    REQUIRE(view.for_each_box(options, [&](const SpaceBox& box) {
        const Vec3 size = box.bounds.max - box.bounds.min;
        volume += size.x * size.y * size.z;
    }));
    return volume;
}

TEST_CASE("a view's blocked and free space fill the volumes, and shared space belongs to the first sublevel") {
    const CellView view(viewed_world().snapshot());
    double finer = 0;
    for (const int layer : {0, 2, 6, 9}) {
        const double blocked = viewed_volume(view, {.layer = layer});
        CHECK(blocked + viewed_volume(view, {.kind = SpaceKind::free, .layer = layer}) == 32 * 16 * 16);
        CHECK(blocked >= finer);
        finer = blocked;
    }
    CHECK(viewed_volume(view, {.kind = SpaceKind::search_boxes}) == viewed_volume(view, {.kind = SpaceKind::free}));
    CHECK(viewed_volume(view, {.sublevel = "part1"}) +
              viewed_volume(view, {.kind = SpaceKind::free, .sublevel = "part1"}) ==
          16 * 16 * 16);
    const Bounds corner{{16.4, 4.4, 4.6}, {99, 99, 99}};
    CHECK(view.voxels_in(corner).min == Vec3{16, 4, 5});
    CHECK(viewed_volume(view, {.kind = SpaceKind::free, .within = corner}) == 4 * 4 * 3);
    CHECK(viewed_volume(view, {.kind = SpaceKind::free, .within = Bounds()}) == 0);
}

TEST_CASE("a view's free boxes are labelled as locate labels their points, also among obstacles") {
    World world = viewed_world();
    REQUIRE(world.edit([](Edit& edit) { edit.block(Obstacle::box({{12, -9, -9}, {13, 9, 9}})); }));
    const Snapshot snapshot = world.snapshot();
    const CellView view(snapshot);
    CHECK(view.areas().back().label == "water, cost 2");
    REQUIRE(view.for_each_box({.kind = SpaceKind::free}, [&](const SpaceBox& box) {
        const Location location = *locate(snapshot, box.bounds.max - Vec3{0.5, 0.5, 0.5});
        CHECK(location.status == PathStatus::found);
        CHECK(std::tie(location.layer, location.region, location.component, location.medium) ==
              std::tie(box.layer, box.region, box.component, view.areas()[box.area].medium));
    }));
    int tiles = 0;
    view.for_each_cell({{1, 1, 1}, {3, 3, 3}}, [&](const OctreeCell& cell) {
        CHECK(cell.bounds == Bounds{{0, 0, 0}, {64, 64, 64}});
        tiles += cell.open ? 0 : 1;
    });
    CHECK(tiles == 1);
}

TEST_CASE("a view's surface encloses its boxes, and faces outwards") {
    const CellView view(viewed_world().snapshot());
    for (const SpaceKind kind : {SpaceKind::blocked, SpaceKind::free, SpaceKind::search_boxes}) {
        double enclosed = 0;
        REQUIRE(view.for_each_face({.kind = kind}, [&](const SpaceFace& face) {
            const auto& [a, b, c, d] = face.corners;
            enclosed += dot(a, cross(b - a, d - a));
        }));
        CHECK(enclosed == 3 * viewed_volume(view, {.kind = kind}));
    }
}

TEST_CASE("a view refuses a layer out of range and a sublevel that is not loaded") {
    const CellView view(viewed_world().snapshot());
    const auto ignore = [](const auto&) {};
    CHECK(view.for_each_box({.layer = -1}, ignore).error().code == ErrorCode::invalid_argument);
    CHECK(view.for_each_face({.layer = 17}, ignore).error().code == ErrorCode::invalid_argument);
    CHECK(view.for_each_box({.sublevel = "attic"}, ignore).error().code == ErrorCode::unknown_name);
}

TEST_CASE("a snapshot lists its triangles for each sublevel, and its obstacles where they are") {
    World world = viewed_world();
    std::vector<std::uint32_t> sublevels;
    const auto note = [&](const CollisionTriangle& found) {
        CHECK(found.triangle == viewed_shard.front());
        sublevels.push_back(found.sublevel);
    };
    REQUIRE(for_each_triangle(world.snapshot(), all_viewed, note));
    REQUIRE(for_each_triangle(world.snapshot(), {{15, 0, 0}, all_viewed.max}, note));
    CHECK(sublevels == std::vector<std::uint32_t>{0, 1});

    const Obstacle ball = Obstacle::sphere({1, 0, 0}, 1);
    const EntityId door = *world.edit([&](Edit& edit) {
        return edit.add_entity({.at = {15, 0, 0}, .obstacle = ball});
    });
    const ObstacleId id = *world.edit([&](Edit& edit) { return edit.block(ball); });
    const std::vector<ListedObstacle> listed = list_obstacles(world.snapshot());
    REQUIRE(listed.size() == 2);
    CHECK((listed[0].id == id && listed[0].entity == 0 && listed[0].obstacle == ball));
    CHECK((listed[1].id == 0 && listed[1].entity == door && listed[1].obstacle == Obstacle::sphere({16, 0, 0}, 1)));
}

}  // namespace
}  // namespace nav::test

#include "world/edit/draft.h"

#include "format/annotations.h"
#include "world/entities/entity_table.h"

namespace nav::detail {
namespace {

/// Each tile along an obstacle's surface has to be rebuilt. This many take about ten seconds.
constexpr double most_flat_tiles = 100'000;
/// A curved surface makes many more boxes in a tile.
constexpr double most_curved_tiles = 10'000;

double surface_tiles(const VoxelBox& box) {
    if (box.empty()) return 0;
    const Vec3 sides = corner_of(box.relative_to(box.lo).hi) / tile_size + Vec3{1, 1, 1};
    return 2 * (sides.x * sides.y + sides.y * sides.z + sides.z * sides.x);
}

void refuse_oversized_obstacle(const PlacedObstacle& obstacle, const WorldState& world) {
    const double most_surface_tiles =
        obstacle.given().radius > tile_size * world.agent.voxel_size ? most_curved_tiles : most_flat_tiles;
    if (surface_tiles(obstacle.voxels()) <= most_surface_tiles) return;
    VoxelBox known;
    for (const IndexedSublevel& sublevel : world.index->sublevels) {
        for (const Bounds& volume : sublevel.volumes) known = known.joined(voxels_in(volume, world.agent.voxel_size));
    }
    const double tiles = surface_tiles(known.empty() ? obstacle.voxels() : obstacle.voxels().clipped(known));
    if (tiles > most_surface_tiles) {
        fail(ErrorCode::limit_exceeded,
             "the obstacle's surface crosses about {:.0f} tiles, and the limit is {:.0f}; are its units the level's?",
             tiles, most_surface_tiles);
    }
}

}  // namespace

bool Draft::has_obstacle(ObstacleKey key) const {
    return std::ranges::binary_search(obstacles(), key, {}, &PlacedObstacle::key);
}

void Draft::put_obstacle(ObstacleKey key, const Obstacle& obstacle) {
    validate(obstacle);
    const auto old = std::ranges::lower_bound(obstacles(), key, {}, &PlacedObstacle::key);
    if (old != obstacles().end() && old->key() == key && old->given() == obstacle) return;
    const PlacedObstacle placed(key, obstacle, before_.agent);
    refuse_oversized_obstacle(placed, before_);
    Obstacles& all = own_obstacles();
    const auto place = std::ranges::lower_bound(all, key, {}, &PlacedObstacle::key);
    if (place == all.end() || place->key() != key) {
        change_.obstructed.push_back(placed.voxels());
        all.insert(place, placed);
        return;
    }
    if (!place->blocks_same_voxels(placed))
        change_.obstructed.insert(change_.obstructed.end(), {placed.voxels(), place->voxels()});
    *place = placed;
}

void Draft::take_obstacle(ObstacleKey key) {
    if (!has_obstacle(key)) return;
    Obstacles& all = own_obstacles();
    const auto place = std::ranges::lower_bound(all, key, {}, &PlacedObstacle::key);
    change_.obstructed.push_back(place->voxels());
    all.erase(place);
}

EntityTable& Draft::entities() {
    if (!entities_) change_.entities = entities_ = std::make_shared<EntityTable>(*before_.entities);
    return *entities_;
}

Obstacles& Draft::own_obstacles() {
    if (!obstacles_) change_.obstacles = obstacles_ = std::make_shared<Obstacles>(*before_.obstacles);
    return *obstacles_;
}

}  // namespace nav::detail

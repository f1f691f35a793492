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
    const Solid& solid = obstacle.solid();
    const bool is_square = solid.core() == Solid::Core::box;
    const double most_surface_tiles = is_square && solid.radius() <= tile_size ? most_flat_tiles : most_curved_tiles;
    // A long, thin shape that lies across the axes is much smaller than the box around it.
    const double own_tiles =
        is_square ? Bounds::infinity
                  : 2 * (solid.area() / tile_size + distance(solid.bounds().min, solid.bounds().max)) / tile_size;
    if (std::min(own_tiles, surface_tiles(obstacle.voxels())) <= most_surface_tiles) return;
    VoxelBox known;
    for (const IndexedSublevel& sublevel : world.index->sublevels) {
        for (const Bounds& volume : sublevel.volumes) known = known.joined(voxels_in(volume, world.agent.voxel_size));
    }
    const double tiles =
        std::min(own_tiles, surface_tiles(known.empty() ? obstacle.voxels() : obstacle.voxels().clipped(known)));
    if (tiles > most_surface_tiles) {
        fail(ErrorCode::limit_exceeded,
             "the obstacle's surface crosses about {:.0f} tiles, and the limit is {:.0f}; are its units the level's?",
             tiles, most_surface_tiles);
    }
}

template <class Value>
Value& own_copy(std::shared_ptr<Value>& copy, const Value& original) {
    if (!copy) copy = std::make_shared<Value>(original);
    return *copy;
}

}  // namespace

Draft::Draft(const AgentStates& before, LastIds& ids, std::set<std::string> chunkless)
    : ids_(ids), chunkless_(std::move(chunkless)) {
    for (const auto& state : before) views_.push_back({state.get()});
}

bool Draft::has_obstacle(ObstacleKey key) const {
    return std::ranges::binary_search(views_.front().obstacles(), key, {}, &PlacedObstacle::key);
}

void Draft::View::put(const PlacedObstacle& placed) {
    refuse_oversized_obstacle(placed, *before);
    Obstacles& all = own_copy(changed_obstacles, *before->obstacles);
    const auto place = std::ranges::lower_bound(all, placed.key(), {}, &PlacedObstacle::key);
    if (place == all.end() || place->key() != placed.key()) {
        obstructed.push_back(placed.voxels());
        all.insert(place, placed);
        return;
    }
    if (!place->blocks_same_voxels(placed)) obstructed.insert(obstructed.end(), {placed.voxels(), place->voxels()});
    *place = placed;
}

void Draft::put_obstacle(ObstacleKey key, const Obstacle& obstacle) {
    validate(obstacle);
    const Obstacles& known = views_.front().obstacles();
    const auto old = std::ranges::lower_bound(known, key, {}, &PlacedObstacle::key);
    if (old != known.end() && old->key() == key && old->given() == obstacle) return;
    for (View& view : views_) view.put({key, obstacle, view.before->agent});
}

void Draft::take_obstacle(ObstacleKey key) {
    if (!has_obstacle(key)) return;
    for (View& view : views_) {
        Obstacles& all = own_copy(view.changed_obstacles, *view.before->obstacles);
        const auto place = std::ranges::lower_bound(all, key, {}, &PlacedObstacle::key);
        view.obstructed.push_back(place->voxels());
        all.erase(place);
    }
}

EntityTable& Draft::entities() {
    return own_copy(entities_, *before().entities);
}

LiveAnnotations& Draft::annotations() {
    return own_copy(annotations_, *before().annotations);
}

AbsentPieces& Draft::absent_pieces() {
    return own_copy(absent_pieces_, *before().absent_pieces);
}

AgentStates Draft::finish() const {
    if (failure_) throw Failure(*failure_);
    AgentStates after;
    after.reserve(views_.size());
    for (const View& view : views_) {
        after.push_back(apply_change(*view.before, {unload_, view.load, view.changed_obstacles, entities_, annotations_,
                                                    absent_pieces_, baked_ids_, view.obstructed}));
    }
    if (!chunkless_.empty()) refuse_incompatible(*after.front(), chunkless_);
    return after;
}

}  // namespace nav::detail

#include "world/graph/ground/ground.h"

#include "geometry/distance.h"
#include "world/graph/place.h"
#include "world/graph/ray.h"

namespace nav::detail {

Ground::Ground(const WorldState& world)
    : cells_(&world.cells),
      stacks_(&world.stacks),
      up_(up_axis_of(world.agent)),
      across_(3 - up_),
      step_(world.agent.walk.value().step / world.agent.voxel_size),
      is_layer_(world.areas->has_ground_layer()) {}

/// Returns null unless the voxel is in the extent of a tile with ground.
inline const Cell* Ground::cell_at(const Voxel& voxel) const {
    if (extent_.contains(voxel)) return cell_;
    const Slot slot = cells_->find(voxel);
    const Cell* cell = slot == no_slot ? nullptr : &(*cells_)[slot];
    if (cell == nullptr || !cell->ground || !cell->tile->extent.at(cell->origin).contains(voxel)) return nullptr;
    extent_ = cell->tile->extent.at(cell->origin);
    return cell_ = cell;
}

inline double Ground::height_in(const Cell& cell, const Voxel& column, const Vec3& point) const {
    const GroundTile& ground = *cell.ground;
    const int x = column[0] & 63;
    const int row = column[across_] & 63;
    const double given = point[up_];
    double nearest = Bounds::infinity;
    for (std::uint32_t i = ground.first_run[row]; i < ground.first_run[row + 1]; ++i) {
        const GroundRun& run = ground.runs[i];
        if (x < run.from || x >= run.to) continue;
        const double height =
            cell.origin[up_] + run.height_at(point.x - cell.origin[0], point[across_] - column[across_] - 0.5);
        if (std::abs(height - given) < std::abs(nearest - given)) nearest = height;
    }
    return nearest;
}

bool Ground::holds(const Voxel& voxel) const {
    const Cell* cell = cell_at(voxel);
    const auto is_set = [&](const TileOctree& octree) {
        return octree.free_node_shift(voxel[0] & 63, voxel[1] & 63, voxel[2] & 63) == TileOctree::blocked;
    };
    return cell != nullptr && !is_set(cell->tile->octree) && (!cell->ground->voxels || is_set(*cell->ground->voxels));
}

std::optional<double> Ground::first_exit(const Vec3& from, const Vec3& to) const {
    if (!is_layer_) return first_obstruction(*cells_, from, to);
    // A layer's border is in no octree that a ray walks, so this goes through the faces of the voxels one by one.
    Voxel voxel = voxel_at(from);
    const Voxel last = voxel_at(to);
    for (double along = 0; holds(voxel);) {
        if (voxel == last) return std::nullopt;
        int leaving = 0;
        double exit = Bounds::infinity;
        for (int axis = 0; axis < 3; ++axis) {
            if (voxel[axis] == last[axis]) continue;
            const double face = voxel[axis] + (last[axis] > voxel[axis] ? 1 : 0);
            if (const double share = (face - from[axis]) / (to[axis] - from[axis]); share < exit)
                std::tie(leaving, exit) = std::pair(axis, share);
        }
        along = exit;
        voxel[leaving] += last[leaving] > voxel[leaving] ? 1 : -1;
        if (!holds(voxel)) return along;
    }
    return 0;
}

std::optional<double> Ground::height_at(const Vec3& point) const {
    const Voxel voxel = voxel_at(point);
    const Cell* cell = cell_at(voxel);
    const double height = cell == nullptr ? Bounds::infinity : height_in(*cell, voxel, point);
    return height == Bounds::infinity ? std::nullopt : std::optional(height);
}

Vec3 Ground::moved_to_height(Vec3 point, double height) const {
    // A point on the side of its column must stay in the band of the columns beyond too, as rounding may put it there.
    const Voxel low = voxel_at(point - Vec3{touching, touching, touching});
    const Voxel high = voxel_at(point + Vec3{touching, touching, touching});
    const auto has_room = [&](std::int32_t level) {
        Voxel voxel;
        voxel[up_] = level;
        for (voxel[0] = low[0]; voxel[0] <= high[0]; ++voxel[0]) {
            for (voxel[across_] = low[across_]; voxel[across_] <= high[across_]; ++voxel[across_]) {
                if (!holds(voxel)) return false;
            }
        }
        return true;
    };
    const std::int32_t first = floor_to_lattice(point[up_]);
    const int sense = height < point[up_] ? -1 : 1;
    const std::int32_t last = floor_to_lattice(height + sense * inset);
    std::int32_t level = first;
    while (level != last && has_room(level + sense)) level += sense;
    if (level == last) {
        point[up_] = height;
    } else {
        const double limit = sense < 0 ? level + inset : level + 1 - inset;
        point[up_] = sense < 0 ? std::min(point[up_], limit) : std::max(point[up_], limit);
    }
    return point;
}

std::optional<Vec3> Ground::foothold(Vec3 point) const {
    const double given = point[up_];
    Voxel voxel = voxel_at(point);
    double nearest = Bounds::infinity;
    // A surface is listed in each tile that its band is in. The surface may be a step from the point, and its band a
    // step from the surface, so this looks into the tiles that are up to two steps away.
    for (const double steps : {0, -1, 1, -2, 2}) {
        voxel[up_] = floor_to_lattice(given + steps * step_);
        const Cell* const cell = cell_at(voxel);
        const double height = cell == nullptr ? Bounds::infinity : height_in(*cell, voxel, point);
        if (std::abs(height - given) < std::abs(nearest - given)) nearest = height;
        // Storeys are a body's height apart, so no other is nearer than one that is within a voxel.
        if (std::abs(nearest - given) < 1) break;
    }
    if (!(std::abs(nearest - given) <= step_ + inset * 2)) return std::nullopt;
    // The body may need the feet a little above the surface, or below it.
    for (int tried = 0; tried <= 2 * step_; ++tried) {
        voxel[up_] = floor_to_lattice(nearest) + (tried % 2 == 0 ? -tried / 2 : (tried + 1) / 2);
        point[up_] = voxel[up_] + 0.5;
        if (holds(voxel)) return moved_to_height(point, nearest);
    }
    return std::nullopt;
}

}  // namespace nav::detail

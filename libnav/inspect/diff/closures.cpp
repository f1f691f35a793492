#include "inspect/diff/closures.h"

#include <algorithm>
#include <bit>

#include "geometry/distance.h"
#include "inspect/explain/blockage.h"
#include "world/entities/entity_table.h"

namespace nav::detail {
namespace {

/// Keeps at most `most` of the items, spread evenly.
template <class Item>
std::vector<Item> spread_over(const std::vector<Item>& items, std::size_t most) {
    if (items.size() <= most) return items;
    std::vector<Item> kept;
    kept.reserve(most);
    for (std::size_t i = 0; i < most; ++i) kept.push_back(items[i * items.size() / most]);
    return kept;
}

void add_blocking_entities(const WorldState& world, std::span<const Voxel> voxels, const Vec3& middle,
                           std::vector<Blocker>& blockers) {
    for (const PlacedObstacle& obstacle : *world.obstacles) {
        const auto blocks = [&](const Voxel& voxel) { return obstacle.blocks_any(VoxelBox::cube(voxel, 1)); };
        if (!obstacle.key().carried || std::ranges::none_of(voxels, blocks)) continue;
        const Entity& entity = *world.entities->find(obstacle.key().id);
        const auto name = entity.properties.find("name");
        const auto* text = name == entity.properties.end() ? nullptr : std::get_if<std::string>(&name->second);
        blockers.push_back(
            {{}, text != nullptr ? *text : "entity " + std::to_string(entity.id), distance(entity.at, middle)});
    }
    std::ranges::stable_sort(blockers, {}, &Blocker::distance);
}

Closure examine_closure(const WorldState& open, const WorldState& closed, std::vector<VoxelBox> boxes,
                        std::size_t samples) {
    constexpr std::size_t most_examined_boxes = 20'000;
    const double size = open.agent.voxel_size;
    const auto in_world = [&](const VoxelBox& box) {
        return Bounds{corner_of(box.lo) * size, corner_of(box.hi) * size};
    };
    Closure closure{.hull = hull_of(boxes)};
    SpaceChange& described = closure.described = {open.agent.name, in_world(closure.hull)};
    double voxels = 0;
    for (const VoxelBox& box : boxes) {
        voxels += box.volume();
        described.boxes.push_back(in_world(box));
    }
    described.voxels = static_cast<std::uint64_t>(std::min(voxels, 0x1p63));

    // What closed a room that was then dropped as unseeded is only at its rim, so that is sampled apart.
    std::vector<Voxel> rim;
    std::vector<Voxel> inner;
    for (const VoxelBox& box : spread_over(boxes, most_examined_boxes)) {
        inner.push_back(box.middle());
        for (int face = 0; face < 6; ++face) {
            for (Voxel beside : box.beyond(face).samples(16)) {
                if (!closed.cells.is_free(beside) || !open.cells.is_free(beside)) continue;
                closure.neighbours.push_back(beside);
                beside[face / 2] += face % 2 == 1 ? -1 : 1;
                rim.push_back(beside);
            }
        }
    }
    std::vector<Voxel> sample = spread_over(rim, samples);
    std::ranges::copy(spread_over(inner, samples), std::back_inserter(sample));
    described.blockage = find_blockage(closed, sample, centre_of(described.bounds));
    if (described.blockage.by_obstacle)
        add_blocking_entities(closed, sample, centre_of(described.bounds), described.blockage.blockers);
    closure.boxes = std::move(boxes);
    return closure;
}

struct RayHit {
    std::pair<std::string, std::string> source;
    Triangle triangle;
    /// The bit of the direction, as faces are numbered.
    unsigned direction = 0;
};

/// Returns all triangles on the six rays from a point along the axes.
std::vector<RayHit> hits_around(const WorldState& world, const Vec3& point) {
    std::vector<RayHit> hits;
    for (const auto& loaded : world.chunks) {
        if (!loaded->collision) continue;
        Bounds reach{point, point};
        for (const Bounds& volume : loaded->chunk.volumes) reach.add(volume);
        reach = reach.grown(distance(reach.min, reach.max));
        for (int face = 0; face < 6; ++face) {
            Vec3 end = point;
            end[face / 2] = (face % 2 == 1 ? reach.max : reach.min)[face / 2];
            Bounds along{point, point};
            along.add(end);
            loaded->collision->for_each_sourced(along, [&](const Triangle& triangle, const TriangleSource& source) {
                if (crossing(point, end, triangle)) hits.push_back({{source.file, source.part}, triangle, 1U << face});
            });
        }
    }
    return hits;
}

/// For each object, the directions in which `hits` has a triangle of it that `others` lacks.
std::map<std::pair<std::string, std::string>, unsigned> own_directions(std::span<const RayHit> hits,
                                                                       std::span<const RayHit> others) {
    std::map<std::pair<std::string, std::string>, unsigned> directions;
    for (const RayHit& hit : hits) {
        if (std::ranges::count(others, hit.triangle, &RayHit::triangle) == 0) directions[hit.source] |= hit.direction;
    }
    return directions;
}

}  // namespace

std::vector<Closure> find_closures(const WorldState& open, const WorldState& closed,
                                   const std::vector<VoxelBox>& boxes) {
    // When a whole level has moved there are thousands of pieces, and the small ones get a smaller sample.
    constexpr std::size_t most_with_full_sample = 100;
    std::vector<Closure> closures;
    for (std::vector<VoxelBox>& group : touching_groups(boxes)) {
        closures.push_back(
            examine_closure(open, closed, std::move(group), closures.size() < most_with_full_sample ? 128 : 4));
    }
    return closures;
}

bool inside_new_object(const WorldState& open, const WorldState& closed, const Vec3& point) {
    // A prop often has no underside.
    constexpr int enclosing = 5;
    const std::vector<RayHit> before = hits_around(open, point);
    const std::vector<RayHit> after = hits_around(closed, point);
    // A level that has moved as a whole surrounds the point in both worlds, and is no new object.
    auto gone = own_directions(before, after);
    return std::ranges::any_of(own_directions(after, before), [&](const auto& object) {
        return std::popcount(object.second) >= enclosing && std::popcount(gone[object.first]) < enclosing;
    });
}

}  // namespace nav::detail

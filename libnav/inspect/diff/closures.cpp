#include "inspect/diff/closures.h"

#include <algorithm>
#include <cmath>

#include "geometry/distance.h"
#include "inspect/explain/blockage.h"
#include "query/graph/ends.h"
#include "voxel/profile.h"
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
    /// The direction, as faces are numbered.
    int face = 0;
    double distance = 0;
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
            loaded->collision->for_each_sourced(
                *world.absent_pieces, along, [&](const Triangle& triangle, const TriangleSource& source) {
                    if (const std::optional<double> share = crossing(point, end, triangle))
                        hits.push_back({{source.file, source.part}, triangle, face, *share * distance(point, end)});
                });
        }
    }
    return hits;
}

/// How one object lies around a point.
struct Surround {
    /// The distance to the object in each direction in which it lies.
    std::map<int, double> distances;
    /// This holds the triangles that were hit.
    Bounds bounds;
};
using Surrounds = std::map<std::pair<std::string, std::string>, Surround>;

/// Takes only those triangles of `hits` that `others` lacks.
Surrounds own_surrounds(std::span<const RayHit> hits, std::span<const RayHit> others) {
    Surrounds objects;
    for (const RayHit& hit : hits) {
        if (std::ranges::count(others, hit.triangle, &RayHit::triangle) > 0) continue;
        Surround& object = objects[hit.source];
        double& least = object.distances.try_emplace(hit.face, hit.distance).first->second;
        least = std::min(least, hit.distance);
        for (const Vec3& corner : {hit.triangle.a, hit.triangle.b, hit.triangle.c}) object.bounds.add(corner);
    }
    return objects;
}

/// A prop often has no underside, so five sides are enough.
constexpr std::size_t enclosing_sides = 5;

/// Collision files hold only the triangles near the volumes, so a pillar that sticks out of them has no ends there.
bool encloses(const WorldState& world, const Surround& object, const Vec3& point) {
    constexpr std::size_t fewest_seen_sides = 3;
    std::size_t sides = 0;
    for (int face = 0; face < 6; ++face) {
        Vec3 end = point;
        end[face / 2] = (face % 2 == 1 ? object.bounds.max : object.bounds.min)[face / 2];
        sides += object.distances.contains(face) || whereabouts(world, end) == Whereabouts::outside ? 1 : 0;
    }
    return object.distances.size() >= fewest_seen_sides && sides >= enclosing_sides;
}

/// Whether an object stands where another stood, as one does that was only renamed, nudged or triangulated again.
bool takes_place_of(const Surround& object, const Surround& gone, double tolerance) {
    const auto stays = [&](const auto& side) {
        const auto before = gone.distances.find(side.first);
        return before != gone.distances.end() && std::abs(before->second - side.second) <= tolerance;
    };
    return std::ranges::count_if(object.distances, stays) >=
           std::max<std::ptrdiff_t>(std::ssize(object.distances) - 1, 3);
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

bool lacks_collision(const WorldState& world) {
    return std::ranges::any_of(world.chunks, [](const auto& loaded) { return !loaded->collision; });
}

bool inside_new_object(const WorldState& open, const WorldState& closed, const Vec3& point) {
    // Without the old triangles, the level itself would seem new.
    if (lacks_collision(open)) return false;
    // A walker's feet may be in the floor, beneath an object that stands on it.
    const Vec3 eye = point + body_axis_of(closed.agent).low;
    const std::vector<RayHit> before = hits_around(open, eye);
    const std::vector<RayHit> after = hits_around(closed, eye);
    const Surrounds gone = own_surrounds(before, after);
    return std::ranges::any_of(own_surrounds(after, before), [&](const auto& object) {
        const auto was_there = [&](const auto& old) {
            return (old.first == object.first && old.second.distances.size() >= enclosing_sides) ||
                   takes_place_of(object.second, old.second, open.agent.voxel_size);
        };
        return encloses(closed, object.second, eye) && std::ranges::none_of(gone, was_there);
    });
}

}  // namespace nav::detail

#include "query/graph/ends.h"

#include <tuple>

#include "voxel/profile.h"

namespace nav::detail {
namespace {

/// This limit bounds the work of snapping from deep within a closed solid, where every candidate is hidden.
constexpr int most_sight_tests = 100'000;

bool any_holds(const std::vector<Bounds>& volumes, const Vec3& point, double slack) {
    return std::ranges::any_of(volumes, [&](const Bounds& volume) { return volume.grown(slack).contains(point); });
}

/// The shadow of a convex shape is convex, so it hides a box when it hides its corners.
template <class IsHidden>
bool all_corners(const Bounds& box, const IsHidden& is_hidden) {
    for (int which = 0; which < 8; ++which) {
        if (!is_hidden(corner_of(box, which))) return false;
    }
    return true;
}

constexpr auto farther = [](const auto& a, const auto& b) {
    return std::tie(a.distance, a.order) > std::tie(b.distance, b.order);
};

}  // namespace

Whereabouts whereabouts(const WorldState& world, const Vec3& point) {
    const double slack = touching * world.agent.voxel_size;
    for (const auto& loaded : world.chunks) {
        if (any_holds(loaded->chunk.volumes, point, slack)) return Whereabouts::loaded;
    }
    for (const IndexedSublevel& sublevel : world.index->sublevels) {
        if (any_holds(sublevel.volumes, point, slack)) return Whereabouts::not_loaded;
    }
    return Whereabouts::outside;
}

std::optional<Snap> Snapper::snap(const WorldState& world, const Vec3& point, std::optional<double> distance,
                                  AreaMask allowed, BoxTest accepts) {
    world_ = &world;
    allowed_ = allowed;
    accepts_ = std::move(accepts);
    const double reach = distance.value_or(default_snap_of(world.agent));
    if (reach == 0) return std::nullopt;
    gather_near(point, reach);
    const bool unchecked = std::ranges::any_of(near_, [](const LoadedChunk* loaded) { return !loaded->collision; });
    if (unchecked && !distance) return std::nullopt;

    const std::optional<Surface> surface = world.agent.walk ? std::nullopt : surface_at(point);
    const std::optional<Place> place = surface ? nearest_off(*surface, point, reach) : nearest_seen(point, reach);
    return place ? std::optional(Snap{*place, unchecked}) : std::nullopt;
}

/// Sight from within a surface means nothing, so this steps off it first.
std::optional<Place> Snapper::nearest_off(const Surface& surface, const Vec3& point, double distance) {
    // The slant takes the step off a second surface too, at the foot of a wall.
    const Vec3 step = (surface.normal + Vec3{0.011, 0.013, 0.017}) * (4 * surface.slack);
    std::optional<Place> place = nearest_seen(point + step, distance);
    // A surface that faces out of the volumes, like a room's walls made as a box, is only ever met from behind.
    const auto leads_out = [&](int axis) {
        Vec3 ahead = point;
        ahead[axis] += surface.normal[axis] * world_->agent.voxel_size;
        return whereabouts(*world_, ahead) == Whereabouts::outside;
    };
    const bool either_side = surface.doubled || leads_out(0) || leads_out(1) || leads_out(2);
    if (!place && either_side) place = nearest_seen(point - step, distance);
    for (int which = 0; which < 8 && !place && either_side; ++which) {
        place = nearest_seen(corner_of(Bounds{point, point}.grown(length(step)), which), distance);
    }
    return place;
}

void Snapper::gather_near(const Vec3& point, double distance) {
    near_.clear();
    for (const auto& loaded : world_->chunks) {
        if (any_holds(loaded->chunk.volumes, point, distance + world_->agent.voxel_size)) near_.push_back(loaded.get());
    }
    obstacles_.clear();
    const Vec3 at = point / world_->agent.voxel_size;
    const Bounds ball = Bounds{at, at}.grown(distance / world_->agent.voxel_size + 1);
    for (const PlacedObstacle& obstacle : *world_->obstacles) {
        if (bounds_of(obstacle.voxels()).overlaps(ball) && !obstacle.solid().first_contact(at, at, 0))
            obstacles_.push_back(&obstacle);
    }
}

std::optional<Snapper::Surface> Snapper::surface_at(const Vec3& point) const {
    // Levels and games hold floats, so a point that is meant to be on a surface misses it by their rounding.
    const double rounding = 2.4e-7 * std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)});
    const double slack = std::clamp(rounding, touching * world_->agent.voxel_size, inset * world_->agent.voxel_size);
    std::optional<Vec3> first;
    Vec3 sum;
    for (const LoadedChunk* loaded : near_) {
        if (!loaded->collision) continue;
        loaded->collision->find_along(*world_->absent_pieces, point, point, slack, [&](const Triangle& triangle) {
            const Vec3 normal = normal_of(triangle);
            if (bounds_of(triangle).grown(slack).contains(point) && length(normal) > 0 &&
                distance_to(point, triangle) <= slack) {
                sum = sum + normal / length(normal);
                if (!first) first = sum;
            }
            return false;
        });
    }
    if (!first) return std::nullopt;
    // The two sides of a doubled surface cancel out.
    const bool doubled = length(sum) < 0.1;
    return Surface{doubled ? *first : sum / length(sum), slack, doubled};
}

std::optional<Place> Snapper::nearest_seen(const Vec3& eye, double distance) {
    const double voxel_size = world_->agent.voxel_size;
    const Vec3 from = eye / voxel_size;
    const double reach = distance / voxel_size;
    const Bounds ball = Bounds{from, from}.grown(reach + 1);
    const VoxelBox range{voxel_at(ball.min), voxel_at(ball.max)};
    candidates_.clear();
    considered_ = 0;
    world_->cells.for_each_in(range, [&](Slot slot) {
        const Cell& cell = world_->cells[slot];
        for (std::uint32_t box = 0; box < cell.box_count(); ++box) {
            if (!cell.box(box).overlaps(range) || (!allowed_.empty() && allowed_[cell.area_of(box)] == 0)) continue;
            if (accepts_ && !accepts_({slot, box})) continue;
            consider(from, reach, cell.box(box).clipped(range), {slot, box});
        }
    });

    for (int tests = 0; tests < most_sight_tests && !candidates_.empty(); ++tests) {
        std::ranges::pop_heap(candidates_, farther);
        const Candidate candidate = candidates_.back();
        candidates_.pop_back();
        const Bounds room = bounds_of(candidate.part).grown(-inset);
        const Vec3 at = nearest_in(room, from);
        const auto [source, target] = sight_line(from, at);
        const Vec3 exact_source = source == from ? eye : source * voxel_size;
        const PlacedObstacle* obstacle = obstacle_between(source, target);
        const auto triangle = obstacle != nullptr ? std::nullopt : triangle_between(exact_source, target * voxel_size);
        if (obstacle == nullptr && !triangle) {
            if (triangles_known(exact_source, target * voxel_size)) return Place{candidate.box, at};
            continue;
        }
        const auto is_hidden = [&](const Vec3& corner) {
            const Vec3 point = sight_line(from, corner).second;
            return (triangle ? crossing(exact_source, point * voxel_size, *triangle)
                             : obstacle->solid().first_contact(source, point, 0))
                .has_value();
        };
        // The nearest point is hidden, but another part of the box may be in sight.
        const bool is_convex = triangle || obstacle->solid().core() != Solid::Core::mesh;
        if (candidate.part.volume() == 1 || (is_convex && all_corners(room, is_hidden))) continue;
        for (const VoxelBox& half : candidate.part.halves()) consider(from, reach, half, candidate.box);
    }
    return std::nullopt;
}

/// A walker's feet may be in the floor, so its sight runs a step above them. An eye that is higher stays where it is.
std::pair<Vec3, Vec3> Snapper::sight_line(Vec3 eye, Vec3 target) const {
    const AgentProfile& agent = world_->agent;
    if (!agent.walk) return {eye, target};
    const int up = up_axis_of(agent);
    const double step = agent.walk->step / agent.voxel_size;
    target[up] += step + inset;
    eye[up] = std::clamp(target[up], eye[up] + inset, eye[up] + step + inset);
    return {eye, target};
}

void Snapper::consider(const Vec3& eye, double distance, const VoxelBox& part, const BoxRef& box) {
    const double away = nav::distance(eye, well_within(part, eye));
    if (away > distance) return;
    candidates_.push_back({away, considered_++, part, box});
    std::ranges::push_heap(candidates_, farther);
}

const PlacedObstacle* Snapper::obstacle_between(const Vec3& from, const Vec3& to) const {
    for (const PlacedObstacle* obstacle : obstacles_) {
        if (obstacle->solid().first_contact(from, to, 0)) return obstacle;
    }
    return nullptr;
}

std::optional<Triangle> Snapper::triangle_between(const Vec3& a, const Vec3& b) const {
    std::optional<Triangle> found;
    const auto stops = [&](const Triangle& triangle) {
        if (crossing(a, b, triangle)) found = triangle;
        return found.has_value();
    };
    for (const LoadedChunk* loaded : near_) {
        if (loaded->collision &&
            loaded->collision->find_along(*world_->absent_pieces, a, b, touching * world_->agent.voxel_size, stops))
            break;
    }
    return found;
}

/// A chunk has only the triangles near its volumes, so a long move across a gap between volumes cannot be checked.
bool Snapper::triangles_known(const Vec3& a, const Vec3& b) {
    stretches_.clear();
    for (const LoadedChunk* loaded : near_) {
        for (const Bounds& volume : loaded->chunk.volumes) {
            const auto inside = clip_segment(a, b, volume.grown(reach_of(world_->agent)));
            if (inside) stretches_.push_back(*inside);
        }
    }
    return !first_gap(stretches_);
}

}  // namespace nav::detail

#include "query/nearest/viewpoint.h"

#include "world/graph/ray.h"

namespace nav::detail {
namespace {

/// The largest cubes have 2^4 voxels a side, and take their shadows from the collision files.
constexpr int largest_cube_shift = 4;
/// Gathering a cube's shadows takes about as long as answering this many questions from the collision files.
constexpr std::uint32_t questions_before_gathering = 16;
constexpr std::size_t recent_shadows = 24;
/// A cube with no more shadows than this is not divided.
constexpr std::size_t few_shadows = 8;
/// Beyond this many shadows, all are forgotten, which bounds the memory.
constexpr std::size_t most_shadows_kept = 1 << 18;

/// A box as seen from an eye.
class SightTarget {
public:
    SightTarget(const Vec3& eye, const Bounds& box)
        : centre_(centre_of(box) - eye), half_((box.max - box.min) / 2), lines_({}, {box.min - eye, box.max - eye}) {}

    [[nodiscard]] Shadow::Overlap overlap(const Shadow& shadow) const {
        const Shadow::Overlap found = shadow.overlap(centre_, half_);
        return found.kind != Shadow::Overlap::Kind::some || lines_.meets(shadow.bounds()) ? found : Shadow::Overlap();
    }
    [[nodiscard]] bool may_touch(const Shadow& shadow) const {
        return overlap(shadow).kind != Shadow::Overlap::Kind::none;
    }

private:
    Vec3 centre_;
    Vec3 half_;
    Shaft lines_;
};

Shaft in_world_units(const WorldState& world, const Vec3& eye, const Bounds& target) {
    const double scale = world.agent.voxel_size;
    return {eye * scale, Bounds{target.min * scale, target.max * scale}.grown(touching * scale)};
}

Voxel cube_corner(const Voxel& voxel, int shift) {
    return {voxel[0] >> shift << shift, voxel[1] >> shift << shift, voxel[2] >> shift << shift};
}

double longest_side_of(const Bounds& box) {
    return std::max({box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z});
}

}  // namespace

Viewpoint::Viewpoint(const WorldState& world, const Vec3& eye) : world_(&world), eye_(eye), cubes_(1) {
    // A turret or a guard may carry an obstacle, and looks out of it.
    for (const PlacedObstacle& obstacle : *world.obstacles) {
        const bool holds_eye = obstacle.voxels().contains(voxel_at(eye)) && obstacle.solid().first_contact(eye, eye, 0);
        if (!holds_eye) obstacles_.push_back(&obstacle);
    }
}

/// Calls `visit(shadow, kind of overlap)` for the triangles that may hide some of the box, until it returns true.
/// It looks only among those that `lines` meet, which are in world units.
template <class Visit>
bool Viewpoint::find_shadow(const Shaft& lines, const Bounds& box, const Visit& visit) const {
    const double per_voxel = 1 / world_->agent.voxel_size;
    const SightTarget target(eye_, box);
    const auto wanted = [&](const Bounds& around) { return lines.meets(around); };
    const auto offer = [&](const Triangle& t) {
        if (!wanted(bounds_of(t))) return false;
        const auto shadow = Shadow::of({t.a * per_voxel - eye_, t.b * per_voxel - eye_, t.c * per_voxel - eye_});
        if (!shadow) return false;
        const Shadow::Overlap::Kind kind = target.overlap(*shadow).kind;
        return kind != Shadow::Overlap::Kind::none && visit(*shadow, kind);
    };
    return std::ranges::any_of(world_->chunks, [&](const auto& loaded) {
        return loaded->collision->find(*world_->absent_pieces, wanted, offer);
    });
}

std::uint32_t Viewpoint::gather(const VoxelBox& cube) {
    const std::size_t first = listed_.size();
    find_shadow(in_world_units(*world_, eye_, bounds_of(cube)), bounds_of(cube),
                [&](const Shadow& shadow, Shadow::Overlap::Kind kind) {
                    // A shadow that covers the cube makes all others needless.
                    if (kind == Shadow::Overlap::Kind::all) listed_.resize(first);
                    listed_.push_back(static_cast<std::uint32_t>(shadows_.size()));
                    shadows_.push_back(shadow);
                    return kind == Shadow::Overlap::Kind::all;
                });
    cubes_.push_back({first, listed_.size() - first});
    return static_cast<std::uint32_t>(cubes_.size() - 1);
}

std::uint32_t Viewpoint::narrow(std::uint32_t parent, const VoxelBox& cube) {
    const std::size_t first = listed_.size();
    const SightTarget target(eye_, bounds_of(cube));
    for (std::size_t i = 0; i < cubes_[parent].count; ++i) {
        const std::uint32_t number = listed_[cubes_[parent].first + i];
        const Shadow::Overlap::Kind kind = target.overlap(shadows_[number]).kind;
        if (kind == Shadow::Overlap::Kind::all) listed_.resize(first);
        if (kind != Shadow::Overlap::Kind::none) listed_.push_back(number);
        if (kind == Shadow::Overlap::Kind::all) break;
    }
    cubes_.push_back({first, listed_.size() - first});
    return static_cast<std::uint32_t>(cubes_.size() - 1);
}

/// Returns at least the shadows that matter in the cube of 2^shift voxels around a voxel, until the next call.
std::span<const std::uint32_t> Viewpoint::shadows_at(const Voxel& voxel, int shift) {
    if (shadows_.size() + cubes_.size() > most_shadows_kept) {
        shadows_.clear();
        listed_.clear();
        cubes_.resize(1);
        roots_.clear();
    }
    const Voxel corner = cube_corner(voxel, largest_cube_shift);
    std::uint32_t& root = roots_[corner].cube;
    if (root == unmade) root = gather(VoxelBox::cube(corner, 1 << largest_cube_shift));
    std::uint32_t cube = root;
    for (int below = largest_cube_shift - 1; below >= shift && cubes_[cube].count > few_shadows; --below) {
        const int octant = (voxel[0] >> below & 1) | (voxel[1] >> below & 1) << 1 | (voxel[2] >> below & 1) << 2;
        if (cubes_[cube].children[octant] == unmade) {
            const std::uint32_t child = narrow(cube, VoxelBox::cube(cube_corner(voxel, below), 1 << below));
            cubes_[cube].children[octant] = child;
        }
        cube = cubes_[cube].children[octant];
    }
    return std::span(listed_).subspan(cubes_[cube].first, cubes_[cube].count);
}

bool Viewpoint::is_often_asked(const Vec3& point) {
    return ++roots_[cube_corner(voxel_at(point), largest_cube_shift)].questions > questions_before_gathering;
}

void Viewpoint::remember(const Shadow& shadow) {
    if (recent_.size() == recent_shadows) recent_.pop_back();
    recent_.insert(recent_.begin(), shadow);
}

/// Whether a triangle on the stretch between `from` and `to` hides the point.
bool Viewpoint::find_blocker(const Vec3& from, const Vec3& to, const Vec3& point) {
    return find_shadow(in_world_units(*world_, from, {to, to}), {point, point},
                       [&](const Shadow& shadow, Shadow::Overlap::Kind) {
                           remember(shadow);
                           return true;
                       });
}

bool Viewpoint::triangles_hide(const Vec3& point) {
    const Vec3 offset = point - eye_;
    if (std::ranges::any_of(recent_, [&](const Shadow& shadow) { return shadow.holds(offset); })) return true;
    // No triangle is in a free voxel, and the one in the way is mostly just beyond the first blocked voxel.
    const std::optional<double> free_share = first_obstruction(world_->cells, point, eye_);
    if (!free_share) return false;
    if (!is_often_asked(point)) {
        const Vec3 blocked = lerp(point, eye_, std::max(0.0, *free_share - 1e-6));
        const double near = 3 + 2 * world_->agent.keep_out() / world_->agent.voxel_size;
        if (*free_share > 0 && distance(blocked, eye_) > 2 * near &&
            find_blocker(blocked, blocked - direction_of(offset) * near, point))
            return true;
        return find_blocker(eye_, blocked, point);
    }
    const std::span<const std::uint32_t> shadows = shadows_at(voxel_at(point), 1);
    const auto hiding = std::ranges::find_if(shadows, [&](std::uint32_t i) { return shadows_[i].holds(offset); });
    if (hiding != shadows.end()) remember(shadows_[*hiding]);
    return hiding != shadows.end();
}

bool Viewpoint::sees(const Vec3& point) {
    if (triangles_hide(point)) return false;
    if (obstacles_.empty()) return true;
    const Shaft line(eye_, {point, point});
    return std::ranges::none_of(obstacles_, [&](const PlacedObstacle* obstacle) {
        return line.meets(bounds_of(obstacle->voxels()).grown(1)) && obstacle->solid().first_contact(point, eye_, 0);
    });
}

bool Viewpoint::sees_all_of(const Bounds& box) {
    const SightTarget target(eye_, box);
    if (std::ranges::any_of(recent_, [&](const Shadow& shadow) { return target.may_touch(shadow); })) return false;
    const Shaft lines(eye_, box);
    for (const PlacedObstacle* obstacle : obstacles_) {
        if (lines.meets(obstacle->solid().bounds().grown(obstacle->solid().radius()))) return false;
    }
    if (longest_side_of(box) > 1 << largest_cube_shift || !is_often_asked(centre_of(box))) {
        return !find_shadow(in_world_units(*world_, eye_, box), box, [&](const Shadow& shadow, Shadow::Overlap::Kind) {
            remember(shadow);
            return true;
        });
    }

    int shift = 1;
    while (longest_side_of(box) > 1 << shift) ++shift;
    const auto may_touch = [&](std::uint32_t number) { return target.may_touch(shadows_[number]); };
    const Voxel first = cube_corner(voxel_at(box.min), shift);
    const Voxel last = voxel_at(box.max);
    for (Voxel at = first; at[2] <= last[2]; at[2] += 1 << shift) {
        for (at[1] = first[1]; at[1] <= last[1]; at[1] += 1 << shift) {
            for (at[0] = first[0]; at[0] <= last[0]; at[0] += 1 << shift) {
                if (std::ranges::any_of(shadows_at(at, shift), may_touch)) return false;
            }
        }
    }
    return true;
}

/// The proof is one shadow that covers the box, or two that share an edge, as those of a wall's two triangles do.
bool Viewpoint::sees_none_of(const Bounds& box) {
    const Vec3 centre = centre_of(box) - eye_;
    const Vec3 half = (box.max - box.min) / 2;
    open_edges_.clear();
    for (const Shadow& shadow : recent_) {
        const auto [kind, edge] = shadow.overlap(centre, half);
        if (kind == Shadow::Overlap::Kind::all) return true;
        if (kind != Shadow::Overlap::Kind::all_but_one_edge) continue;
        if (std::ranges::count(open_edges_, *edge * -1) > 0) return true;
        open_edges_.push_back(*edge);
    }
    return false;
}

}  // namespace nav::detail

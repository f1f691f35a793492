#include "query/nearest/viewpoint.h"

namespace nav::detail {
namespace {

constexpr std::size_t recent_shadows = 24;
/// A slab that needs more shadows than this is quicker to prove hidden in halves.
constexpr std::size_t most_in_a_sheet = 16;

bool ignore_obstacle(const PlacedObstacle&) {
    return false;
}

}  // namespace

void Viewpoint::limit_memory() {
    if (occluders_.grown_bytes() <= most_bytes_) return;
    occluders_.replant();
    recent_.clear();
    neighbours_.clear();
}

/// Whether anything hides a point, which is relative to the eye. A shadow that does becomes the first in `recent_`.
template <class ByObstacle>
bool Viewpoint::find_blocker(const Vec3& offset, const ByObstacle& by_obstacle) {
    const auto holds = [&](ShadowId shadow) { return occluders_[shadow].holds(offset); };
    if (const auto known = std::ranges::find_if(recent_, holds); known != recent_.end()) {
        std::rotate(recent_.begin(), known, known + 1);
        return true;
    }
    const auto by_shadow = [&](ShadowId shadow) {
        if (!holds(shadow)) return false;
        if (recent_.size() == recent_shadows) recent_.pop_back();
        recent_.insert(recent_.begin(), shadow);
        return true;
    };
    return occluders_.find(Shaft({offset, offset}), by_shadow, by_obstacle);
}

bool Viewpoint::sees(const Vec3& point) {
    limit_memory();
    return !find_blocker(point - eye_, [&](const PlacedObstacle& obstacle) {
        return obstacle.solid().first_contact(point, eye_, 0).has_value();
    });
}

bool Viewpoint::sees_all_of(const Slab& slab, ShadowId& suspect) {
    limit_memory();
    const Slab target = slab.moved(eye_ * -1);
    if (occluders_.has(suspect) && occluders_[suspect].may_touch(target)) return false;
    suspect = no_shadow;
    const auto touches = [&](ShadowId shadow) {
        if (!occluders_[shadow].may_touch(target)) return false;
        suspect = shadow;
        return true;
    };
    return !occluders_.find(Shaft(target.bounds()), touches, [](const PlacedObstacle&) { return true; });
}

bool Viewpoint::seems_hidden(const Vec3& point, ShadowId suspect) const {
    const auto holds = [&](ShadowId shadow) { return occluders_[shadow].holds(point - eye_); };
    // With no suspect, an obstacle was in the way.
    return !occluders_.has(suspect) || holds(suspect) || std::ranges::any_of(recent_, holds);
}

ShadowId& Viewpoint::neighbour_of(ShadowId shadow, std::size_t edge) {
    if (shadow >= neighbours_.size()) neighbours_.resize(2 * shadow + 64, {not_sought, not_sought, not_sought});
    return neighbours_[shadow][edge];
}

ShadowId Viewpoint::shadow_beyond(ShadowId shadow, std::size_t edge) {
    if (const ShadowId known = neighbour_of(shadow, edge); known != not_sought) return known;
    neighbour_of(shadow, edge) = no_shadow;
    const Vec3 middle = occluders_[shadow].middle_of(edge);
    const auto continues = [&](ShadowId other) {
        const std::optional<std::size_t> same = occluders_[shadow].edge_in(occluders_[other], edge);
        if (!same) return false;
        neighbour_of(shadow, edge) = other;
        neighbour_of(other, *same) = shadow;
        return true;
    };
    occluders_.find(Shaft({middle, middle}, 1), continues, ignore_obstacle);
    return neighbour_of(shadow, edge);
}

/// A sheet is some triangles that are joined by their edges, such as a piece of a wall. It hides the target if it hides
/// one point of it, is in front of all of it, and has no rim that the target reaches over. `first` holds that point.
bool Viewpoint::sheet_hides(ShadowId first, const Slab& target) {
    sheet_.assign(1, first);
    for (std::size_t i = 0; i < sheet_.size(); ++i) {
        const ShadowId shadow = sheet_[i];
        if (!occluders_[shadow].is_in_front_of(target)) return false;
        for (std::size_t edge = 0; edge < 3; ++edge) {
            if (occluders_[shadow].encloses(edge, target)) continue;
            const ShadowId next = shadow_beyond(shadow, edge);
            if (next == no_shadow) return false;
            if (std::ranges::count(sheet_, next) == 0 && occluders_[next].may_touch(target)) sheet_.push_back(next);
        }
        if (sheet_.size() > most_in_a_sheet) return false;
    }
    return true;
}

bool Viewpoint::sees_none_of(const Slab& slab, const Vec3& hidden) {
    limit_memory();
    const Slab target = slab.moved(eye_ * -1);
    const Vec3 start = target.point_near(hidden - eye_);
    return find_blocker(start, ignore_obstacle) && std::ranges::any_of(recent_, [&](ShadowId shadow) {
               return occluders_[shadow].holds(start) && sheet_hides(shadow, target);
           });
}

}  // namespace nav::detail

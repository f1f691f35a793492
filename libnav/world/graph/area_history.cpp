#include "world/graph/area_history.h"

#include <algorithm>

#include "geometry/distance.h"

namespace nav::detail {

void AreaHistory::note_arrival(ModifierId id, const Modifier& modifier, const VoxelBox& box, std::uint64_t revision) {
    if (!box.empty() && (modifier.cost > 1 || !modifier.area.empty() || !modifier.medium.empty()))
        entries_.push_back({box, revision, id});
}

void AreaHistory::note_departure(ModifierId id, const Modifier& modifier, const VoxelBox& box, std::uint64_t revision) {
    constexpr std::ptrdiff_t most_departures = 1024;
    std::erase_if(entries_, [&](const Entry& entry) { return entry.arrival == id; });
    if (box.empty() || (modifier.cost >= 1 && modifier.medium.empty())) return;
    entries_.push_back({box, revision});
    if (std::ranges::count(entries_, 0U, &Entry::arrival) <= most_departures) return;
    const auto oldest = std::ranges::find(entries_, 0U, &Entry::arrival);
    last_forgotten_ = oldest->revision;
    entries_.erase(oldest);
}

bool AreaHistory::worsened_since(std::uint64_t revision, const Vec3& a, const Vec3& b) const {
    if (revision < last_forgotten_) return true;
    // A route may run along the border of an area without entering it.
    constexpr double graze = 1e-4;
    return std::any_of(
        std::ranges::upper_bound(entries_, revision, {}, &Entry::revision), entries_.end(),
        [&](const Entry& entry) { return clip_segment(a, b, bounds_of(entry.box).grown(-graze)).has_value(); });
}

}  // namespace nav::detail

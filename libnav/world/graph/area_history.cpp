#include "world/graph/area_history.h"

#include <algorithm>

#include <utility>
#include "geometry/distance.h"

namespace nav::detail {

void AreaHistory::note_arrival(ModifierId id, const Modifier& modifier, const VoxelBox& box, std::uint64_t revision) {
    if (!box.empty() && (modifier.cost > 1 || !modifier.area.empty() || !modifier.medium.empty()))
        entries_.push_back({box, revision, id});
}

void AreaHistory::note_departure(ModifierId id, const Modifier& modifier, const VoxelBox& box, std::uint64_t revision) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.arrival == id; });
    if (!box.empty() && (modifier.cost < 1 || !modifier.medium.empty())) add_passing({box, revision});
}

void AreaHistory::note_link_end(const Vec3& end, std::uint64_t revision) {
    // The end may lie on the border of its voxel.
    add_passing({VoxelBox::cube(voxel_at(end - Vec3{1, 1, 1}), 3), revision, 0, true});
}

void AreaHistory::catch_up(const AreaHistory& other, std::uint64_t since, std::uint64_t revision,
                           const std::map<ModifierId, VoxelBox>& in_place) {
    std::erase_if(entries_, [&](const Entry& entry) {
        const auto modifier = in_place.find(entry.arrival);
        return entry.arrival != 0 && (modifier == in_place.end() || modifier->second != entry.box);
    });
    if (other.last_forgotten_ > since) last_forgotten_ = revision;
    for (Entry entry : other.entries_) {
        if (std::exchange(entry.revision, revision) <= since) continue;
        entry.arrival != 0 ? entries_.push_back(entry) : add_passing(entry);
    }
}

void AreaHistory::add_passing(const Entry& entry) {
    constexpr std::ptrdiff_t most_departures = 1024;
    entries_.push_back(entry);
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
        std::ranges::upper_bound(entries_, revision, {}, &Entry::revision), entries_.end(), [&](const Entry& entry) {
            return (!entry.is_link_end || a == b) && clip_segment(a, b, bounds_of(entry.box).grown(-graze)).has_value();
        });
}

}  // namespace nav::detail

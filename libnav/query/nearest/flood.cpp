#include "query/nearest/flood.h"

namespace nav::detail {

Flood::Flood(const Travel& travel, const FloodSpace& space, SightTest& sees, const Vec3& start, double limit)
    : travel_(&travel), sees_(&sees), space_(&space), limit_(limit) {
    constexpr std::size_t usual_ways = 32;
    ways_.reserve(usual_ways);
    exits_.reserve(usual_ways);
    first_node_.reset(travel.world().cells);
    offer({space.start(), start, start}, {}, none);
}

std::uint32_t& Flood::last_entry(const BoxRef& node) {
    if (first_node_.claim(node.slot, last_entries_.size()))
        last_entries_.resize(last_entries_.size() + space_->count_in(node.slot), none);
    return last_entries_[first_node_[node.slot] + node.box];
}

bool Flood::is_needless(const Entry& entry) {
    for (std::uint32_t known = last_entry(entry.node); known != none; known = ways_[known].earlier) {
        if (ways_[known].entry.length_to(entry.at) <= 1.05 * entry.length_to(entry.at) + 1) return true;
    }
    return false;
}

void Flood::offer(const Entry& entry, const Bounds& portal, std::uint32_t parent) {
    const double length = entry.length_to(entry.at);
    if (length > limit_ || is_needless(entry)) return;
    open_.push(static_cast<float>(length), static_cast<std::uint32_t>(ways_.size()));
    ways_.push_back({entry, portal, parent});
}

std::optional<std::uint32_t> Flood::advance() {
    const std::uint32_t number = open_.pop();
    const Way way = ways_[number];
    const BoxRef& node = way.entry.node;
    if (is_needless(way.entry)) return std::nullopt;
    if (way.unchecked_parent != none) {
        sees_->keep_to(*travel_, space_->medium_of(node));
        if (space_->overlooks_areas()) sees_->overlook_areas();
        if (!(*sees_)(way.entry.at, way.entry.bend)) {
            // The way bends where it entered the node before.
            const Way& parent = ways_[way.unchecked_parent];
            const Entry before = parent.entry;
            const Vec3 bend = space_->bend_in(before.node, parent.portal, before.bend, before.at, way.entry.at);
            offer({node, space_->inside(node, way.portal, bend), bend, before.length_to(bend), before.fare}, way.portal,
                  none);
            return std::nullopt;
        }
    }
    ways_[number].earlier = std::exchange(last_entry(node), number);
    spread(number);
    return number;
}

void Flood::spread(std::uint32_t number) {
    const Entry here = ways_[number].entry;
    if (!space_->list_exits(here.node, exits_)) {
        has_failed_ = true;
        return;
    }
    // To find an entry is slow, so a portal that is out of range is skipped first. An entry is within this many voxels
    // of its portal.
    constexpr double beside_a_portal = 3;
    for (const auto& [node, portal, from, to, cost] : exits_) {
        if (portal.empty()) {
            offer({node, to, to, here.length_to(from), here.fare + cost}, portal, none);
        } else if (here.length_to(nearest_in(portal, here.bend)) <= limit_ + beside_a_portal) {
            offer({node, space_->inside(node, portal, here.bend), here.bend, here.to_bend, here.fare}, portal, number);
        }
    }
}

}  // namespace nav::detail

#include "query/nearest/box_flood.h"

namespace nav::detail {

BoxFlood::BoxFlood(const Travel& travel, SightTest& sees, const Place& start, double limit)
    : travel_(&travel), sees_(&sees), graph_(travel), limit_(limit) {
    first_box_.reset(travel.world().cells);
    offer({start.box, start.at, start.at}, none);
}

std::uint32_t& BoxFlood::last_entry(const BoxRef& box) {
    if (first_box_.claim(box.slot, last_entries_.size()))
        last_entries_.resize(last_entries_.size() + graph_.box_count(box.slot), none);
    return last_entries_[first_box_[box.slot] + box.box];
}

bool BoxFlood::is_needless(const Entry& entry) {
    for (std::uint32_t known = last_entry(entry.box); known != none; known = ways_[known].earlier) {
        if (ways_[known].entry.length_to(entry.at) <= 1.05 * entry.length_to(entry.at) + 1) return true;
    }
    return false;
}

void BoxFlood::offer(const Entry& entry, std::uint32_t parent) {
    const double length = entry.length_to(entry.at);
    if (length > limit_ || is_needless(entry)) return;
    open_.push(static_cast<float>(length), static_cast<std::uint32_t>(ways_.size()));
    ways_.push_back({entry, parent});
}

std::optional<std::uint32_t> BoxFlood::advance() {
    const std::uint32_t number = open_.pop();
    const Way way = ways_[number];
    if (is_needless(way.entry)) return std::nullopt;
    if (way.unchecked_parent != none) {
        sees_->keep_to(*travel_, travel_->medium_at(way.entry.box));
        if (!(*sees_)(way.entry.at, way.entry.bend)) {
            // The way bends where it entered the box before, which sees all of the portal.
            const Entry before = ways_[way.unchecked_parent].entry;
            const Vec3 on_portal = nearest_in(bounds_of(graph_.portal(before.box, way.entry.box)), before.at);
            const Vec3 at = well_within(graph_.shape(way.entry.box), on_portal);
            offer({way.entry.box, at, before.at, before.length_to(before.at)}, none);
            return std::nullopt;
        }
    }
    ways_[number].earlier = std::exchange(last_entry(way.entry.box), number);
    spread(number);
    return number;
}

void BoxFlood::spread(std::uint32_t number) {
    const Entry here = ways_[number].entry;
    const VoxelBox shape = graph_.shape(here.box);
    graph_.for_each_neighbour(graph_.neighbours(here.box, graph_.area_of(here.box)), [&](const BoxEdge& edge) {
        const VoxelBox next = graph_.shape(edge.to);
        const Vec3 at = well_within(next, nearest_in(bounds_of(shape.clipped(next)), here.bend));
        offer({edge.to, at, here.bend, here.to_bend}, number);
    });
    graph_.for_each_link(here.box, [&](std::uint32_t, const LinkEdge& link) {
        offer({link.to.box, link.to.at, link.to.at, here.length_to(link.from.at)}, none);
    });
}

}  // namespace nav::detail

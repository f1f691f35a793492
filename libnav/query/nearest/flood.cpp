#include "query/nearest/flood.h"

namespace nav::detail {

Flood::Flood(const Travel& travel, const FloodSpace& space, SightTest& sees, const Vec3& start, double limit)
    : travel_(&travel), sees_(&sees), space_(&space), limit_(limit) {
    first_piece_.reset(travel.world().cells);
    offer({space.start(), start, start}, {}, none);
}

std::uint32_t& Flood::last_entry(const BoxRef& piece) {
    if (first_piece_.claim(piece.slot, last_entries_.size()))
        last_entries_.resize(last_entries_.size() + space_->count_in(piece.slot), none);
    return last_entries_[first_piece_[piece.slot] + piece.box];
}

bool Flood::is_needless(const Entry& entry) {
    for (std::uint32_t known = last_entry(entry.piece); known != none; known = ways_[known].earlier) {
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
    const BoxRef& piece = way.entry.piece;
    if (is_needless(way.entry)) return std::nullopt;
    if (way.unchecked_parent != none) {
        sees_->keep_to(*travel_, space_->medium_of(piece));
        if (!(*sees_)(way.entry.at, way.entry.bend)) {
            // The way bends where it entered the piece before.
            const Way& parent = ways_[way.unchecked_parent];
            const Entry before = parent.entry;
            const Vec3 bend = space_->bend_in(before.piece, parent.portal, before.bend, before.at, way.entry.at);
            offer({piece, space_->inside(piece, way.portal, bend), bend, before.length_to(bend)}, way.portal, none);
            return std::nullopt;
        }
    }
    ways_[number].earlier = std::exchange(last_entry(piece), number);
    spread(number);
    return number;
}

void Flood::spread(std::uint32_t number) {
    const Entry here = ways_[number].entry;
    space_->list_exits(here.piece, exits_);
    for (const auto& [piece, portal, from, to] : exits_) {
        if (portal.empty()) {
            offer({piece, to, to, here.length_to(from)}, portal, none);
        } else {
            offer({piece, space_->inside(piece, portal, here.bend), here.bend, here.to_bend}, portal, number);
        }
    }
}

}  // namespace nav::detail

#include "world/graph/jumps.h"

#include <numeric>
#include <tuple>

#include "base/bytes.h"

namespace nav::detail {

Jumps::Jumps(const CellMap& cells, std::span<const Link> links, const std::vector<bool>& enabled, double voxel_size) {
    for (std::uint32_t i = 0; i < links.size(); ++i) {
        if (!enabled[i]) continue;
        const Link& link = links[i];
        const std::optional<Place> from = place_at(cells, link.from / voxel_size);
        const std::optional<Place> to = place_at(cells, link.to / voxel_size);
        if (!from || !to) continue;
        const double cost = link.cost.value_or(distance(link.from, link.to)) / voxel_size;
        jumps_.push_back({i, false, *from, *to, cost});
        if (!link.one_way) jumps_.push_back({i, true, *to, *from, cost});
    }
    const auto sorted_by = [&](End end) {
        std::vector<std::uint32_t> numbers(jumps_.size());
        std::iota(numbers.begin(), numbers.end(), 0U);
        const auto key = [&](std::uint32_t n) {
            return std::tuple((jumps_[n].*end).box.slot, (jumps_[n].*end).box.box, n);
        };
        std::sort(numbers.begin(), numbers.end(), [&](std::uint32_t a, std::uint32_t b) { return key(a) < key(b); });
        return numbers;
    };
    by_source_ = sorted_by(&Jump::from);
    by_destination_ = sorted_by(&Jump::to);
}

std::span<const std::uint32_t> Jumps::at(End end, Slot slot, std::pair<std::uint32_t, std::uint32_t> boxes) const {
    const std::vector<std::uint32_t>& numbers = end == &Jump::from ? by_source_ : by_destination_;
    const auto first_from = [&](std::uint32_t box) {
        return std::partition_point(numbers.begin(), numbers.end(), [&](std::uint32_t n) {
            return std::pair((jumps_[n].*end).box.slot, (jumps_[n].*end).box.box) < std::pair(slot, box);
        });
    };
    return {first_from(boxes.first), first_from(boxes.second)};
}

std::span<const std::uint32_t> Jumps::leaving(const BoxRef& box) const {
    return at(&Jump::from, box.slot, {box.box, box.box + 1});
}

std::span<const std::uint32_t> Jumps::entering(const BoxRef& box) const {
    return at(&Jump::to, box.slot, {box.box, box.box + 1});
}

std::span<const std::uint32_t> Jumps::leaving(const Cell& cell, Slot slot, std::uint32_t region) const {
    return at(&Jump::from, slot, cell.boxes_of(region));
}

std::span<const std::uint32_t> Jumps::entering(const Cell& cell, Slot slot, std::uint32_t region) const {
    return at(&Jump::to, slot, cell.boxes_of(region));
}

std::size_t Jumps::heap_bytes() const {
    return detail::heap_bytes(jumps_) + detail::heap_bytes(by_source_) + detail::heap_bytes(by_destination_);
}

}  // namespace nav::detail

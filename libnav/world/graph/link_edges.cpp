#include "world/graph/link_edges.h"

#include <numeric>
#include <tuple>

#include "base/bytes.h"

namespace nav::detail {

LinkEdges::LinkEdges(const CellMap& cells, std::span<const Link> links, const std::vector<bool>& enabled,
                     double voxel_size) {
    for (std::uint32_t i = 0; i < links.size(); ++i) {
        if (!enabled[i]) continue;
        const Link& link = links[i];
        const std::optional<Place> from = place_at(cells, link.from / voxel_size);
        const std::optional<Place> to = place_at(cells, link.to / voxel_size);
        if (!from || !to) continue;
        const double cost = link.cost.value_or(distance(link.from, link.to)) / voxel_size;
        const BoxRef from_anchor = cells.anchor_of(from->box);
        const BoxRef to_anchor = cells.anchor_of(to->box);
        const AreaId from_area = cells[from_anchor.slot].area_of(from_anchor.box);
        const AreaId to_area = cells[to_anchor.slot].area_of(to_anchor.box);
        const bool gated = !link.ability.empty();
        edges_.push_back({i, false, *from, *to, cost, from_anchor, to_anchor, from_area, to_area, gated});
        if (!link.one_way)
            edges_.push_back({i, true, *to, *from, cost, to_anchor, from_anchor, to_area, from_area, gated});
    }
    const auto sorted_by = [&](End end) {
        std::vector<std::uint32_t> numbers(edges_.size());
        std::iota(numbers.begin(), numbers.end(), 0U);
        const auto key = [&](std::uint32_t n) { return std::tuple((edges_[n].*end).slot, (edges_[n].*end).box, n); };
        std::sort(numbers.begin(), numbers.end(), [&](std::uint32_t a, std::uint32_t b) { return key(a) < key(b); });
        return numbers;
    };
    by_source_ = sorted_by(&LinkEdge::from_anchor);
    by_destination_ = sorted_by(&LinkEdge::to_anchor);
}

std::span<const std::uint32_t> LinkEdges::at(End end, Slot slot, std::pair<std::uint32_t, std::uint32_t> boxes) const {
    const std::vector<std::uint32_t>& numbers = end == &LinkEdge::from_anchor ? by_source_ : by_destination_;
    const auto first_from = [&](std::uint32_t box) {
        return std::partition_point(numbers.begin(), numbers.end(), [&](std::uint32_t n) {
            return std::pair((edges_[n].*end).slot, (edges_[n].*end).box) < std::pair(slot, box);
        });
    };
    return {first_from(boxes.first), first_from(boxes.second)};
}

std::span<const std::uint32_t> LinkEdges::leaving(const BoxRef& box) const {
    return at(&LinkEdge::from_anchor, box.slot, {box.box, box.box + 1});
}

std::span<const std::uint32_t> LinkEdges::entering(const BoxRef& box) const {
    return at(&LinkEdge::to_anchor, box.slot, {box.box, box.box + 1});
}

std::span<const std::uint32_t> LinkEdges::leaving(const Cell& cell, Slot slot, std::uint32_t region) const {
    return at(&LinkEdge::from_anchor, slot, cell.core_of(region));
}

std::span<const std::uint32_t> LinkEdges::entering(const Cell& cell, Slot slot, std::uint32_t region) const {
    return at(&LinkEdge::to_anchor, slot, cell.core_of(region));
}

std::span<const std::uint32_t> LinkEdges::leaving(Slot slot) const {
    return at(&LinkEdge::from_anchor, slot, {0, std::numeric_limits<std::uint32_t>::max()});
}

std::size_t LinkEdges::heap_bytes() const {
    return detail::heap_bytes(edges_) + detail::heap_bytes(by_source_) + detail::heap_bytes(by_destination_);
}

}  // namespace nav::detail

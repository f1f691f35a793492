#include "world/graph/link_edges.h"

#include <numeric>
#include <tuple>

#include "base/bytes.h"
#include "geometry/distance.h"
#include "world/graph/world_state.h"

namespace nav::detail {

namespace {

bool is_obstructed(const Link& leap, const WorldState& world) {
    if (world.obstacles->empty()) return false;
    std::vector<Vec3> arc = arc_of(leap, world.agent);
    VoxelBox hull;
    for (Vec3& point : arc) hull = hull.joined(VoxelBox::cube(voxel_at(point = point / world.agent.voxel_size), 1));
    return std::ranges::any_of(*world.obstacles, [&](const PlacedObstacle& obstacle) {
        for (std::size_t i = 1; i < arc.size() && obstacle.voxels().overlaps(hull); ++i) {
            const int parts = ceil_to_lattice(distance(arc[i - 1], arc[i])) + 1;
            const auto voxel = [&](int part) {
                return VoxelBox::cube(voxel_at(lerp(arc[i - 1], arc[i], static_cast<double>(part) / parts)), 1);
            };
            for (int part = 0; part < parts; ++part) {
                if (obstacle.blocks_any(voxel(part).joined(voxel(part + 1)))) return true;
            }
        }
        return false;
    });
}

}  // namespace

LinkEdges::LinkEdges(const WorldState& world) {
    const CellMap& cells = world.cells;
    const double voxel_size = world.agent.voxel_size;
    const auto add = [&](std::uint32_t number, const Link& link, const Link* leap) {
        const std::optional<Place> from = place_at(cells, link.from / voxel_size);
        const std::optional<Place> to = place_at(cells, link.to / voxel_size);
        if (!from || !to) return;
        const double cost = link.cost.value_or(distance(link.from, link.to)) / voxel_size;
        const BoxRef from_anchor = cells.anchor_of(from->box);
        const BoxRef to_anchor = cells.anchor_of(to->box);
        const AreaId from_area = cells[from_anchor.slot].area_of(from_anchor.box);
        const AreaId to_area = cells[to_anchor.slot].area_of(to_anchor.box);
        const bool gated = !link.ability.empty();
        // A walker leaps only from ground to ground, and never into water that a modifier has put there.
        if (leap != nullptr && (*world.areas)[from_area].medium != (*world.areas)[to_area].medium) return;
        edges_.push_back({number, false, *from, *to, cost, from_anchor, to_anchor, from_area, to_area, gated, leap});
        if (!link.one_way)
            edges_.push_back({number, true, *to, *from, cost, to_anchor, from_anchor, to_area, from_area, gated});
    };
    std::uint32_t number = 0;
    for (; number < world.annotations->links.size(); ++number) {
        if (world.annotations->links_enabled[number]) add(number, world.annotations->links[number], nullptr);
    }
    if (leap_reach_of(world.agent) > 0) {
        for (const auto& loaded : world.chunks) {
            for (const Link& leap : loaded->chunk.leaps) {
                if (!is_obstructed(leap, world)) add(number, leap, &leap);
                ++number;
            }
        }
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

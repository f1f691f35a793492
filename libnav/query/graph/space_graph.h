#pragma once

#include "query/graph/local_frame.h"
#include "voxel/portal_batch.h"
#include "world/graph/world_state.h"

namespace nav::detail {

/// The edges of one node, in two runs. Their order depends only on where the nodes are. A search may keep the list
/// between steps and walk it in parts, but only the graph reads it.
template <class First, class Second>
struct EdgeList {
    std::span<const First> first_run;
    std::span<const Second> second_run;

    [[nodiscard]] std::size_t size() const { return first_run.size() + second_run.size(); }
    /// Keeps the edges from number `first` up to `last`.
    void narrow(std::size_t first, std::size_t last) {
        const std::size_t split = first_run.size();
        first_run = first_run.first(std::min(last, split)).subspan(std::min(first, split));
        second_run = second_run.first(std::max(last, split) - split).subspan(std::max(first, split) - split);
    }
};

/// A box's inner neighbours, which are in its own region, and then its outer ones.
struct BoxEdgeList : EdgeList<std::uint32_t, BoxRef> {
    const Cell* cell = nullptr;
    Slot slot = no_slot;
    AreaId area = 0;
};

/// The regions that touch a region, and then the numbers of its links.
struct RegionEdgeList : EdgeList<RegionNeighbour, std::uint32_t> {
    const Cell* cell = nullptr;
    AreaId area = 0;
    /// The gate at which the search stands, and the region's baked routes. Without routes, every detour is 0.
    std::uint32_t gate = 0;
    const TileRoutes::Region* routes = nullptr;
};

/// Reads the boxes, regions and links of a snapshot, whoever travels. Only this class and `GraphView` know how they are
/// stored. Coordinates are in lattice units. The snapshot must outlive the graph.
class SpaceGraph {
public:
    SpaceGraph() = default;
    explicit SpaceGraph(const WorldState& world) : world_(&world) {}

    [[nodiscard]] std::uint32_t box_count(Slot slot) const { return cell(slot).box_count(); }
    [[nodiscard]] VoxelBox shape(const BoxRef& box) const { return cell(box.slot).box(box.box); }
    /// Returns the face that two neighbours share.
    [[nodiscard]] VoxelBox portal(const BoxRef& a, const BoxRef& b) const { return shape(a).clipped(shape(b)); }
    [[nodiscard]] AreaId area_of(const BoxRef& box) const { return world_->area_of(box); }
    [[nodiscard]] RegionId region_of(const BoxRef& box) const { return {box.slot, cell(box.slot).region_of(box.box)}; }

    /// `area` is the box's own, which a search already knows.
    [[nodiscard]] BoxEdgeList neighbours(const BoxRef& box, AreaId area) const {
        const Cell& own = cell(box.slot);
        const auto inner = own.tile ? own.tile->neighbours(box.box) : std::span<const std::uint32_t>();
        return {{inner, own.neighbours_of(box.box)}, &own, box.slot, area};
    }
    /// Puts the inner neighbours into an empty batch, and calls `note(place in the batch, number in the cell)` for
    /// each. `flush` must empty the batch when it is full. Inner neighbours share the box's area, so need no filter.
    template <class Note, class Flush>
    static void batch_inner(const BoxEdgeList& list, const LocalFrame& frame, PortalBatch& batch, const Note& note,
                            const Flush& flush) {
        for (std::span<const std::uint32_t> rest = list.first_run; !rest.empty();) {
            const LocalPoint corner = frame.local(list.cell->origin);
            const TileBox* const shapes = list.cell->tile->boxes.data();
            const std::size_t count = std::min(rest.size(), PortalBatch::capacity);
            for (std::size_t i = 0; i < count; ++i) {
                batch.put(i, shapes[rest[i]], corner);
                note(i, rest[i]);
            }
            batch.resize(count);
            rest = rest.subspan(count);
            if (count == PortalBatch::capacity) flush();
        }
    }
    [[nodiscard]] std::optional<BoxRef> neighbour_holding(const BoxRef& box, const Voxel& voxel) const {
        const Cell& own = cell(box.slot);
        if (own.tile && own.node().contains(voxel)) {
            for (const std::uint32_t next : own.tile->neighbours(box.box)) {
                if (own.box(next).contains(voxel)) return BoxRef{box.slot, next};
            }
        }
        for (const BoxRef& next : own.neighbours_of(box.box)) {
            if (shape(next).contains(voxel)) return next;
        }
        return std::nullopt;
    }
    /// Returns whether `test` holds for the area of any outer neighbour.
    template <class Test>
    [[nodiscard]] bool borders_on(const BoxRef& box, const Test& test) const {
        return std::ranges::any_of(cell(box.slot).neighbours_of(box.box),
                                   [&](const BoxRef& other) { return test(area_of(other)); });
    }

    [[nodiscard]] AreaId area_of(const RegionId& ref) const { return cell(ref.slot).area_of_region(ref.region); }
    /// Numbers a region across the world, below `region_limit`.
    [[nodiscard]] std::uint32_t number_of(const RegionId& ref) const {
        return world_->components.region_number(ref.slot, ref.region);
    }
    [[nodiscard]] std::uint32_t region_limit() const { return world_->components.region_limit(); }
    /// Returns the neighbour by which all routes leave a region in a dead end, or else `Components::no_region`.
    [[nodiscard]] std::uint32_t dead_end_exit(std::uint32_t number) const {
        return world_->components.dead_end_exit(number);
    }
    /// A region whose routes are all straight counts as one gate.
    [[nodiscard]] std::uint32_t gate_count(const RegionId& ref) const {
        const TileRoutes::Region* routes = cell(ref.slot).routes_of(ref.region);
        return routes == nullptr ? 1 : routes->gate_count;
    }
    /// Returns the part of the region's tile that volumes cover, or the box of an open region.
    [[nodiscard]] VoxelBox extent(const RegionId& ref) const {
        const Cell& own = cell(ref.slot);
        return own.tile ? own.tile->extent.at(own.origin) : own.open_boxes[ref.region];
    }

    /// A link that works both ways counts twice, and has a number for each direction.
    [[nodiscard]] std::uint32_t link_count() const {
        return static_cast<std::uint32_t>(world_->link_edges.all().size());
    }
    [[nodiscard]] const LinkEdge& link(std::uint32_t number) const { return world_->link_edges.all()[number]; }
    [[nodiscard]] std::span<const std::uint32_t> links_leaving(const RegionId& ref) const {
        return world_->link_edges.leaving(cell(ref.slot), ref.slot, ref.region);
    }

protected:
    [[nodiscard]] const Cell& cell(Slot slot) const { return world_->cells[slot]; }
    [[nodiscard]] const LinkEdges& links() const { return world_->link_edges; }

private:
    const WorldState* world_ = nullptr;
};

}  // namespace nav::detail

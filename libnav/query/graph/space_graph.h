#pragma once

#include "query/graph/local_frame.h"
#include "voxel/portal_batch.h"
#include "world/graph/cell_neighbours.h"
#include "world/graph/world_state.h"

namespace nav::detail {

/// The edges of one node, in two runs. Their order depends only on where the nodes are. A search may keep the list
/// between steps and walk it in parts, but only the graph reads it.
template <class First, class Second>
struct EdgeList {
    First first_run;
    Second second_run;

    [[nodiscard]] std::size_t size() const { return first_run.size() + second_run.size(); }
    /// Keeps the edges from number `first` up to `last`.
    void narrow(std::size_t first, std::size_t last) {
        const std::size_t split = first_run.size();
        first_run = first_run.first(std::min(last, split)).subspan(std::min(first, split));
        second_run = second_run.first(std::max(last, split) - split).subspan(std::max(first, split) - split);
    }
};

/// A box's inner neighbours, which are in its own region, and then its outer ones.
struct BoxEdgeList : EdgeList<NarrowSpan, std::span<const BoxRef>> {
    const Cell* cell = nullptr;
    Slot slot = no_slot;
    AreaId area = 0;
};

/// The regions that touch a region, and then the numbers of its links.
struct RegionEdgeList : EdgeList<std::span<const RegionNeighbour>, std::span<const std::uint32_t>> {
    const Cell* cell = nullptr;
    AreaId area = 0;
    /// The gate at which the search stands, and the region's baked routes. Without routes, every detour is 0.
    std::uint32_t gate = 0;
    const TileRoutes::Region* routes = nullptr;
};

/// Reads the boxes, regions and links of a snapshot, whoever travels. Only this class and `GraphView` know how they are
/// stored. Coordinates are in lattice units. The snapshot must outlive the graph.
///
/// A search from one point to another walks the core, and reaches an end in a sliver by that sliver's parents. A search
/// that must know the cost from every point walks all boxes, which has the tiles that it touches make their slivers.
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

    /// With true, the members that speak of the core take every box for a core box.
    void count_slivers_as_core(bool all_are_core) { all_are_core_ = all_are_core; }
    [[nodiscard]] std::uint32_t core_count(Slot slot) const {
        return all_are_core_ ? box_count(slot) : cell(slot).core_count();
    }
    /// Numbers a box that the core's portals lead to, below its cell's `core_count`.
    [[nodiscard]] std::uint32_t core_number(const BoxRef& box) const {
        return all_are_core_ ? box.box : cell(box.slot).core_number(box.box);
    }
    [[nodiscard]] BoxRef core_box(Slot slot, std::uint32_t number) const {
        return {slot, all_are_core_ ? number : cell(slot).core_box(number)};
    }
    [[nodiscard]] BoxRef anchor_of(const BoxRef& box) const { return all_are_core_ ? box : stored_anchor_of(box); }
    /// Calls `visit` with a sliver and each of its parents that is one too. It does nothing for a core box.
    template <class Visit>
    void for_each_towards_core(BoxRef box, const Visit& visit) const {
        if (all_are_core_) return;
        for (const Cell& own = cell(box.slot); box.box >= own.own_core_count(); box.box = own.tile->parent_of(box.box))
            visit(box);
    }
    /// Calls `visit` with each core box of its own region that a sliver touches.
    template <class Visit>
    void for_each_core_beside(const BoxRef& sliver, const Visit& visit) const {
        const Cell& own = cell(sliver.slot);
        const VoxelBox shape = own.tile->box(sliver.box).at();
        for (auto [box, end] = own.core_of(own.region_of(sliver.box)); box < end; ++box) {
            if (own.tile->core[box].at().shares_face(shape)) visit(BoxRef{sliver.slot, box});
        }
    }

    /// Returns all the neighbours of any box. `area` is the box's own, which a search already knows.
    [[nodiscard]] BoxEdgeList neighbours(const BoxRef& box, AreaId area) const {
        const Cell& own = cell(box.slot);
        const NarrowSpan inner = own.tile ? own.tile->all_portals().of(box.box) : NarrowSpan();
        return {{inner, all_outer_portals(world_->cells, box.slot).of(box.box)}, &own, box.slot, area};
    }
    /// The same within the core. Inner neighbours have their own numbers as their `core_number`.
    [[nodiscard]] BoxEdgeList core_neighbours(const BoxRef& box, AreaId area) const {
        if (all_are_core_) return neighbours(box, area);
        const Cell& own = cell(box.slot);
        const NarrowSpan inner =
            own.tile && box.box < own.tile->core_count() ? own.tile->core_portals.of(box.box) : NarrowSpan();
        return {{inner, own.core_portals.of(own.core_number(box.box))}, &own, box.slot, area};
    }
    /// Puts the inner neighbours into an empty batch, and calls `note(place in the batch, number in the cell)` for
    /// each. `flush` must empty the batch when it is full. Inner neighbours share the box's area, so need no filter.
    template <class Note, class Flush>
    static void batch_inner(const BoxEdgeList& list, const LocalFrame& frame, PortalBatch& batch, const Note& note,
                            const Flush& flush) {
        for (NarrowSpan rest = list.first_run; !rest.empty();) {
            const LocalPoint corner = frame.local(list.cell->origin);
            const Tile& tile = *list.cell->tile;
            const std::span<const TileBox> core = tile.core;
            const Slivers* const slivers = tile.made_slivers.peek();
            const std::size_t count = std::min(rest.size(), PortalBatch::capacity);
            for (std::size_t i = 0; i < count; ++i) {
                const std::uint32_t box = rest[i];
                batch.put(i, *(box < core.size() ? &core[box] : &slivers->boxes[box - core.size()]), corner);
                note(i, box);
            }
            batch.resize(count);
            rest = rest.subspan(count);
            if (count == PortalBatch::capacity) flush();
        }
    }
    [[nodiscard]] std::optional<BoxRef> neighbour_holding(const BoxRef& box, const Voxel& voxel) const {
        const BoxEdgeList list = neighbours(box, 0);
        if (list.cell->node().contains(voxel)) {
            for (std::size_t i = 0; i < list.first_run.size(); ++i) {
                if (list.cell->box(list.first_run[i]).contains(voxel)) return BoxRef{box.slot, list.first_run[i]};
            }
        }
        for (const BoxRef& next : list.second_run) {
            if (shape(next).contains(voxel)) return next;
        }
        return std::nullopt;
    }
    /// Returns whether `test` holds for the area of any outer neighbour within the core.
    template <class Test>
    [[nodiscard]] bool borders_on(const BoxRef& box, const Test& test) const {
        return std::ranges::any_of(core_neighbours(box, 0).second_run,
                                   [&](const BoxRef& other) { return test(area_of(other)); });
    }

    [[nodiscard]] AreaId area_of(const RegionId& ref) const { return cell(ref.slot).area_of_region(ref.region); }
    /// Numbers a region across the world, below `region_limit`.
    [[nodiscard]] std::uint32_t number_of(const RegionId& ref) const {
        return world_->components.region_number(ref.slot, ref.region);
    }
    [[nodiscard]] std::uint32_t region_limit() const { return world_->components.region_limit(); }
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

    [[nodiscard]] std::span<const std::uint32_t> links_leaving(Slot slot) const {
        return world_->link_edges.leaving(slot);
    }

protected:
    [[nodiscard]] const Cell& cell(Slot slot) const { return world_->cells[slot]; }
    [[nodiscard]] const LinkEdges& links() const { return world_->link_edges; }
    /// Returns the core box under which the links of a box are listed.
    [[nodiscard]] BoxRef stored_anchor_of(const BoxRef& box) const { return world_->cells.anchor_of(box); }
    [[nodiscard]] bool all_are_core() const { return all_are_core_; }

private:
    const WorldState* world_ = nullptr;
    bool all_are_core_ = false;
};

}  // namespace nav::detail

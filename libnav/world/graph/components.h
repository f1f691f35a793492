#pragma once

#include <memory>
#include <vector>

#include "base/shared_array.h"
#include "world/graph/area_map.h"
#include "world/graph/cell_map.h"

namespace nav::detail {

/// The cells that a change removed, by their slots before it, and the cells that it added. A slot may be in both lists.
struct CellChanges {
    std::vector<Slot> removed;
    std::vector<Slot> added;
};

/// The connected pieces of a world's free space, each within one kind of area. After `update` the numbers of regions
/// and components depend on the edits that were made, so they may only be compared and used as indices.
class Components {
public:
    /// Two components that touch.
    struct Border {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        /// One area of each component, which stands for the component's kind of area.
        AreaId from_area = 0;
        AreaId to_area = 0;
    };

    Components() = default;
    /// Labels the whole world, numbering regions and components in Morton order of their cells.
    Components(const CellMap& cells, const AreaMap& areas);

    /// Updates the labels of `before` to those of `after`. The work is local, unless the
    /// change cuts a loop or a component: it then grows with the size of the loop, or of the smaller part.
    void update(const CellMap& before, const CellMap& after, const CellChanges& changes, const AreaMap& areas);

    /// Every component's number is below `limit`, and every region's is below `region_limit`.
    [[nodiscard]] std::uint32_t limit() const { return limit_; }
    [[nodiscard]] std::uint32_t region_limit() const { return static_cast<std::uint32_t>(label_.size()); }
    /// Counts the regions that there are now.
    [[nodiscard]] std::uint32_t region_count() const { return region_count_; }
    /// Whether there has been no `update` since the whole world was labelled.
    [[nodiscard]] bool is_fresh() const { return is_fresh_; }
    /// A cell's region, numbered across the world.
    [[nodiscard]] std::uint32_t region_number(Slot slot, std::uint32_t region) const {
        return first_region_[slot] + region;
    }
    [[nodiscard]] std::uint32_t of(Slot slot, std::uint32_t region) const {
        const std::uint32_t label = label_[region_number(slot, region)];
        return merged_.empty() ? label : resolve(label);
    }
    /// Whether `test(component)` holds for some region of the cell in `slot`.
    template <class Test>
    [[nodiscard]] bool any_of(const CellMap& cells, Slot slot, const Test& test) const {
        for (std::uint32_t region = 0; region < cells[slot].region_count(); ++region) {
            if (test(of(slot, region))) return true;
        }
        return false;
    }

    /// Returns one border for each component that touches `component`.
    [[nodiscard]] std::span<const Border> borders_of(std::uint32_t component) const;

    [[nodiscard]] std::size_t heap_bytes() const;

private:
    friend class ComponentUpdate;

    [[nodiscard]] std::uint32_t resolve(std::uint32_t label) const;
    void find_borders(const CellMap& cells, const AreaMap& areas);

    SharedArray<std::uint32_t, 256> first_region_;  ///< This is indexed by slot.
    SharedArray<std::uint32_t, 256> label_;         ///< This is indexed by region number.
    /// Sorted pairs of a label that was merged away and the label of the component that it now belongs to.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> merged_;
    std::uint32_t limit_ = 0;
    std::uint32_t region_count_ = 0;
    bool is_fresh_ = true;

    /// Whenever two cells' components touch, this list holds at least one of those cells.
    std::vector<Slot> border_cells_;
    std::vector<Border> borders_;
};

/// Whether a region edge of `cell` stays within one kind of area.
inline bool within_kind(const CellMap& cells, const AreaMap& areas, const Cell& cell, const RegionNeighbour& edge) {
    return areas.plain() || areas[cell.area_of_region(edge.region)].kind ==
                                areas[cells[edge.other_slot].area_of_region(edge.other_region)].kind;
}

}  // namespace nav::detail

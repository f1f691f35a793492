#include "world/graph/cell_neighbours.h"

#include <numeric>
#include <tuple>
#include <unordered_map>

#include "world/graph/cell_contact.h"

namespace nav::detail {
namespace {

/// The layer of voxels just beyond a node's face.
VoxelBox beyond_face(VoxelBox node, int face) {
    const int axis = face / 2;
    node.lo[axis] = face % 2 == 1 ? node.hi[axis] : node.lo[axis] - 1;
    node.hi[axis] = node.lo[axis] + 1;
    return node;
}

/// Calls `visit(slot)` for each other cell that may touch a face of a cell.
template <class Visit>
void for_each_beyond(const CellMap& cells, Slot slot, int face, const Visit& visit) {
    const Cell& cell = cells[slot];
    cells.for_each_in(beyond_face(cell.node(), face), [&](Slot other) {
        if (other != slot) visit(other);
    });
    if (!cell.shares_node) return;
    const VoxelBox layer = beyond_face(cell.bounds(), face);
    cells.for_each_in(cell.node(), [&](Slot other) {
        if (cells[other].bounds().overlaps(layer)) visit(other);
    });
}

/// A portal as one of its two cells sees it.
struct OuterEdge {
    std::uint32_t box;
    BoxRef other;
};

/// Sorts edges by where their other cells are, and keeps the order of those that lead to one cell.
template <class Edge, class SlotOf>
void sort_by_place(const CellMap& cells, std::vector<Edge>& edges, const SlotOf& slot_of) {
    std::vector<std::pair<std::pair<std::uint64_t, Voxel>, std::span<const Edge>>> runs;
    for (auto first = edges.begin(); first != edges.end();) {
        const Slot slot = slot_of(*first);
        const auto end = std::find_if(first, edges.end(), [&](const Edge& edge) { return slot_of(edge) != slot; });
        runs.emplace_back(std::pair(tile_code(cells[slot].origin), cells[slot].bounds().lo),
                          std::span<const Edge>(first, end));
        first = end;
    }
    std::ranges::stable_sort(runs, {}, [](const auto& run) { return run.first; });
    std::vector<Edge> sorted;
    sorted.reserve(edges.size());
    for (const auto& run : runs) sorted.insert(sorted.end(), run.second.begin(), run.second.end());
    edges = std::move(sorted);
}

/// `number_of` gives each box's position in the result, below `count`.
template <class NumberOf>
OuterPortals outer_portals(const CellMap& cells, std::vector<OuterEdge>& edges, std::uint32_t count,
                           const NumberOf& number_of) {
    sort_by_place(cells, edges, [](const OuterEdge& edge) { return edge.other.slot; });
    std::vector<std::uint32_t> first(count + 1);
    for (const OuterEdge& edge : edges) ++first[number_of(edge.box)];
    std::partial_sum(first.begin(), first.end(), first.begin());
    std::vector<BoxRef> neighbours(edges.size());
    for (std::size_t i = edges.size(); i-- > 0;) neighbours[--first[number_of(edges[i].box)]] = edges[i].other;
    return {NarrowNumbers(first), std::move(neighbours)};
}

/// Finds the slivers that portals lead to, and adds the portals along their chains of parents.
std::vector<std::uint32_t> add_joints(const Cell& cell, Slot slot, std::vector<OuterEdge>& edges) {
    std::vector<std::uint32_t> joints;
    for (const OuterEdge& edge : edges) {
        for (std::uint32_t box = edge.box; box >= cell.own_core_count(); box = cell.tile->parent_of(box))
            joints.push_back(box);
    }
    std::ranges::sort(joints);
    joints.erase(std::ranges::unique(joints).begin(), joints.end());
    joints.shrink_to_fit();
    for (const std::uint32_t joint : joints) {
        edges.push_back({joint, {slot, cell.tile->parent_of(joint)}});
        edges.push_back({cell.tile->parent_of(joint), {slot, joint}});
    }
    return joints;
}

std::uint8_t known_gate(const Cell& cell, std::uint32_t region, const VoxelBox& opening) {
    return cell.tile && cell.tile->made_routes.peek() == nullptr ? RegionNeighbour::unknown_gate
                                                                 : cell.gate_at(region, opening);
}

class CellConnector {
public:
    CellConnector(CellMap& cells, const CellChanges& changes)
        : cells_(cells), added_(changes.added.size()), changed_(changes.removed) {
        changed_.insert(changed_.end(), changes.added.begin(), changes.added.end());
        std::ranges::sort(changed_);
        for (const Slot slot : changes.added) entry_of(slot);
    }

    /// Returns the position of a cell among those to be connected. The added cells come first.
    std::size_t entry_of(Slot slot) {
        const auto [found, is_new] = entry_of_.try_emplace(slot, entries_.size());
        if (is_new) entries_.push_back({slot});
        return found->second;
    }

    void connect() {
        for (std::size_t own = 0; own < added_; ++own) {
            const Slot slot = entries_[own].slot;
            record(own, own, contact_.within(cells_[slot]));
            for (int face = 0; face < 6; ++face) {
                for_each_beyond(cells_, slot, face, [&](Slot beside) {
                    const std::size_t other = entry_of(beside);
                    if (other <= own) return;
                    const auto [low, high] = face % 2 == 1 ? std::pair(own, other) : std::pair(other, own);
                    record(low, high, contact_.between_cores(cell_of(low), cell_of(high), face / 2));
                });
            }
            finish(entries_[own]);
        }
        for (Entry& entry : std::span(entries_).subspan(added_)) {
            keep_unchanged_edges(entry);
            finish(entry);
        }
    }

private:
    struct Entry {
        Slot slot;
        std::vector<OuterEdge> edges;
        std::vector<RegionNeighbour> region_edges;
    };
    /// The portals of one patch between two regions.
    struct Opening {
        std::uint32_t low_region;
        std::uint32_t high_region;
        std::uint32_t patch;
        VoxelBox bounds;

        [[nodiscard]] auto key() const { return std::tuple(low_region, high_region, patch); }
    };

    [[nodiscard]] const Cell& cell_of(std::size_t entry) const { return cells_[entries_[entry].slot]; }

    void record(std::size_t low_entry, std::size_t high_entry, std::span<const CellContact::Portal> portals) {
        if (portals.empty()) return;
        Entry& low = entries_[low_entry];
        Entry& high = entries_[high_entry];
        const Cell& below = cells_[low.slot];
        const Cell& above = cells_[high.slot];
        openings_.clear();
        for (const auto& [boxes, patch] : portals) {
            low.edges.push_back({boxes.low, {high.slot, boxes.high}});
            high.edges.push_back({boxes.high, {low.slot, boxes.low}});
            const Opening opening{below.region_of(boxes.low), above.region_of(boxes.high), patch,
                                  below.box(boxes.low).clipped(above.box(boxes.high))};
            if (openings_.empty() || !absorb(openings_.back(), opening)) openings_.push_back(opening);
        }
        std::ranges::sort(openings_, {}, &Opening::key);
        for (auto next = openings_.begin(); next != openings_.end();) {
            Opening whole = *next;
            while (++next != openings_.end() && absorb(whole, *next)) continue;
            const std::uint8_t low_gate = known_gate(below, whole.low_region, whole.bounds);
            const std::uint8_t high_gate = known_gate(above, whole.high_region, whole.bounds);
            const auto seen_from = [&](const Cell& own, const Cell& other) {
                return TileBox::from(whole.bounds.relative_to(own.tile ? own.origin : other.origin));
            };
            low.region_edges.push_back(
                {whole.low_region, high.slot, whole.high_region, seen_from(below, above), low_gate, high_gate});
            high.region_edges.push_back(
                {whole.high_region, low.slot, whole.low_region, seen_from(above, below), high_gate, low_gate});
        }
    }

    /// Widens `opening` to enclose `more` if they are of one patch, and returns whether it did.
    static bool absorb(Opening& opening, const Opening& more) {
        if (opening.key() != more.key()) return false;
        for (int axis = 0; axis < 3; ++axis) {
            opening.bounds.lo[axis] = std::min(opening.bounds.lo[axis], more.bounds.lo[axis]);
            opening.bounds.hi[axis] = std::max(opening.bounds.hi[axis], more.bounds.hi[axis]);
        }
        return true;
    }

    void keep_unchanged_edges(Entry& entry) const {
        const Cell& cell = cells_[entry.slot];
        const auto stays = [&](Slot slot) { return !std::ranges::binary_search(changed_, slot); };
        for (std::uint32_t number = 0; number < cell.core_count(); ++number) {
            for (const BoxRef& other : cell.core_portals.of(number)) {
                const bool of_joint = other.slot == entry.slot && std::max(number, other.box) >= cell.own_core_count();
                if (!of_joint && stays(other.slot)) entry.edges.push_back({cell.core_box(number), other});
            }
        }
        std::ranges::copy_if(cell.region_neighbours, std::back_inserter(entry.region_edges), stays,
                             &RegionNeighbour::other_slot);
    }

    void finish(Entry& entry) {
        const Cell& old = cells_[entry.slot];
        Cell cell{old.origin, old.shift, old.tile, old.ground, old.open_boxes, old.areas, old.shares_node};
        std::vector<OuterEdge> edges = std::move(entry.edges);
        cell.joints = add_joints(cell, entry.slot, edges);
        cell.core_portals =
            outer_portals(cells_, edges, cell.core_count(), [&](std::uint32_t box) { return cell.core_number(box); });
        cell.region_neighbours = std::move(entry.region_edges);
        sort_by_place(cells_, cell.region_neighbours, [](const RegionNeighbour& edge) { return edge.other_slot; });
        if (cell.region_count() > 1) std::ranges::stable_sort(cell.region_neighbours, {}, &RegionNeighbour::region);
        for (int face = 0; face < 6; ++face) {
            const Slot beside = cells_.find(beyond_face(cell.node(), face).lo);
            const bool covers = beside != no_slot && cells_[beside].shift >= cell.shift && !cells_[beside].shares_node;
            cell.beyond[face] = covers && !cell.shares_node ? beside : no_slot;
        }
        cells_.replace(entry.slot, std::move(cell));
    }

    CellMap& cells_;
    std::size_t added_;
    /// The slots that were removed or added, sorted.
    std::vector<Slot> changed_;
    std::vector<Entry> entries_;
    std::unordered_map<Slot, std::size_t> entry_of_;
    CellContact contact_;
    std::vector<Opening> openings_;
};

OuterPortals find_all_outer_portals(const CellMap& cells, Slot slot) {
    const Cell& cell = cells[slot];
    CellContact contact;
    std::vector<OuterEdge> edges;
    for (const auto& portal : contact.within(cell)) {
        edges.push_back({portal.boxes.low, {slot, portal.boxes.high}});
        edges.push_back({portal.boxes.high, {slot, portal.boxes.low}});
    }
    for (int face = 0; face < 6; ++face) {
        for_each_beyond(cells, slot, face, [&](Slot other) {
            const bool is_low = face % 2 == 1;
            for (const auto& [boxes, patch] :
                 contact.between_all(is_low ? cell : cells[other], is_low ? cells[other] : cell, face / 2)) {
                edges.push_back({is_low ? boxes.low : boxes.high, {other, is_low ? boxes.high : boxes.low}});
            }
        });
    }
    return outer_portals(cells, edges, cell.box_count(), std::identity());
}

}  // namespace

void connect_cells(CellMap& cells, const CellChanges& changes, std::span<const VoxelBox> vacated) {
    CellConnector connector(cells, changes);
    for (const VoxelBox& node : vacated) {
        for (int face = 0; face < 6; ++face) {
            cells.for_each_in(beyond_face(node, face), [&](Slot slot) { connector.entry_of(slot); });
        }
    }
    connector.connect();
}

const OuterPortals& all_outer_portals(const CellMap& cells, Slot slot) {
    return cells[slot].made_portals.get([&] { return find_all_outer_portals(cells, slot); });
}

}  // namespace nav::detail

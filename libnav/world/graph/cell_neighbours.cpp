#include "world/graph/cell_neighbours.h"

#include <numeric>
#include <tuple>
#include <unordered_map>

#include "voxel/portals.h"

namespace nav::detail {
namespace {

/// The layer of voxels just beyond a node's face.
VoxelBox beyond_face(VoxelBox node, int face) {
    const int axis = face / 2;
    node.lo[axis] = face % 2 == 1 ? node.hi[axis] : node.lo[axis] - 1;
    node.hi[axis] = node.lo[axis] + 1;
    return node;
}

/// Collects the box faces that lie on one face of a cell, within the tile at `frame`.
void gather_faces(const Cell& cell, int face, const Voxel& frame, std::vector<BoxFace>& faces) {
    const int axis = face / 2;
    const bool upper = face % 2 == 1;
    faces.clear();
    if (cell.tile) {
        const std::vector<TileBox>& boxes = cell.tile->boxes;
        for (std::uint32_t i = 0; i < boxes.size(); ++i) {
            if (upper ? boxes[i].hi[axis] == tile_size : boxes[i].lo[axis] == 0) {
                faces.push_back(BoxFace::of(boxes[i], axis, i));
            }
        }
        return;
    }
    const VoxelBox layer = beyond_face(whole_tile, face ^ 1);
    for (std::uint32_t i = 0; i < cell.open_boxes.size(); ++i) {
        const VoxelBox part = cell.open_boxes[i].relative_to(frame).clipped(layer);
        if (!part.empty()) faces.push_back(BoxFace::of(TileBox::from(part), axis, i));
    }
}

auto ends_of(const RegionNeighbour& edge) {
    return std::tuple(edge.region, edge.other_region, edge.gate, edge.other_gate);
}

/// Widens the opening of `edge` to enclose that of `more` if they join the same gates, and returns whether it did.
bool absorb(RegionNeighbour& edge, const RegionNeighbour& more) {
    if (edge.other_slot != more.other_slot || ends_of(edge) != ends_of(more)) return false;
    edge.opening = edge.opening.joined(more.opening);
    return true;
}

/// Returns the region of a box, and which of that region's gates holds a portal of the box.
std::pair<std::uint32_t, std::uint8_t> side_of(const Cell& cell, std::uint32_t box, const VoxelBox& portal) {
    const std::uint32_t region = cell.region_of(box);
    const TileRoutes::Region* routes = cell.routes_of(region);
    return {region, routes == nullptr ? 0 : cell.tile->routes.gate_at(*routes, portal.relative_to(cell.origin))};
}

/// The portals between two cells, as one of them sees them.
struct Contact {
    std::uint64_t other_code;
    Slot other;
    bool other_is_high;
    std::size_t first_pair;
    std::size_t end_pair;
};

struct CellContacts {
    Slot slot;
    std::vector<Contact> contacts;
    std::array<Slot, 6> beyond{no_slot, no_slot, no_slot, no_slot, no_slot, no_slot};
};

class NeighbourFinder {
public:
    explicit NeighbourFinder(CellMap& cells) : cells_(cells) {}

    void include(Slot slot) {
        if (index_of_.try_emplace(slot, entries_.size()).second) entries_.push_back({slot});
    }

    /// Finds the contacts of the cells included so far. With `spread`, it includes the cells that they touch.
    void find_contacts(bool spread) {
        for (const std::size_t end = entries_.size(); done_ < end; ++done_) {
            const Slot slot = entries_[done_].slot;
            const Cell& cell = cells_[slot];
            if (cell.open_boxes.size() > 1 || cell.has_several_areas()) add_contact(slot, slot, 0);
            for (int face = 0; face < 6; ++face) {
                cells_.for_each_in(beyond_face(cell.node(), face), [&](Slot other) {
                    if (spread) include(other);
                    if (cells_[other].shift >= cell.shift) entries_[done_].beyond[face] = other;
                    const auto found = index_of_.find(other);
                    if (found != index_of_.end() && found->second < done_) return;
                    add_contact(face % 2 == 1 ? slot : other, face % 2 == 1 ? other : slot, face / 2);
                });
            }
        }
    }

    void finish() {
        find_contacts(false);
        for (CellContacts& entry : entries_) {
            std::ranges::sort(entry.contacts, {}, &Contact::other_code);
            const Cell& old = cells_[entry.slot];
            Cell cell{old.origin, old.shift, old.tile, old.open_boxes, old.areas};
            cell.beyond = entry.beyond;
            fill_links(cell, entry.contacts);
            fill_region_links(cell, entry.contacts);
            cells_.replace(entry.slot, std::move(cell));
        }
    }

private:
    void add_contact(Slot low, Slot high, int axis) {
        const std::size_t first = pairs_.size();
        match_boxes(cells_[low], cells_[high], axis);
        if (pairs_.size() == first) return;
        const auto record = [&](Slot slot, Slot other, bool other_is_high) {
            const auto found = index_of_.find(slot);
            if (found == index_of_.end()) return;
            entries_[found->second].contacts.push_back(
                {tile_code(cells_[other].origin), other, other_is_high, first, pairs_.size()});
        };
        record(low, high, true);
        if (low != high) record(high, low, false);
    }

    void match_boxes(const Cell& low, const Cell& high, int axis) {
        if (&low == &high && low.tile) {
            match_across_regions(*low.tile);
            return;
        }
        if (low.tile || high.tile) {
            const Voxel& frame = low.tile ? low.origin : high.origin;
            gather_faces(low, 2 * axis + 1, frame, low_faces_);
            gather_faces(high, 2 * axis, frame, high_faces_);
            match_faces(low_faces_, high_faces_, pairs_);
            return;
        }
        for (std::uint32_t i = 0; i < low.box_count(); ++i) {
            for (std::uint32_t j = 0; j < high.box_count(); ++j) {
                if (low.open_boxes[i].shares_face(high.open_boxes[j])) pairs_.push_back({i, j});
            }
        }
    }

    void match_across_regions(const Tile& tile) {
        const Adjacency touching = find_portals(tile.boxes);
        for (std::uint32_t box = 0; box < tile.boxes.size(); ++box) {
            const std::uint32_t region = tile.region_of(box);
            for (std::uint32_t entry = touching.first[box]; entry < touching.first[box + 1]; ++entry) {
                const std::uint32_t other = touching.neighbours[entry];
                if (other < tile.first_box[region] || other >= tile.first_box[region + 1])
                    pairs_.push_back({box, other});
            }
        }
    }

    /// Calls `visit(own box, other box)`.
    template <class Visit>
    void for_each_portal(const Contact& contact, const Visit& visit) const {
        for (std::size_t i = contact.first_pair; i < contact.end_pair; ++i) {
            const BoxPair pair = pairs_[i];
            visit(contact.other_is_high ? pair.low : pair.high, contact.other_is_high ? pair.high : pair.low);
        }
    }

    void fill_links(Cell& cell, std::span<const Contact> contacts) const {
        cell.first_neighbour.assign(cell.box_count() + 1, 0);
        for (const Contact& contact : contacts) {
            for_each_portal(contact, [&](std::uint32_t own, std::uint32_t) { ++cell.first_neighbour[own]; });
        }
        std::partial_sum(cell.first_neighbour.begin(), cell.first_neighbour.end(), cell.first_neighbour.begin());
        cell.neighbours.resize(cell.first_neighbour.back());
        for (const Contact& contact : contacts) {
            for_each_portal(contact, [&](std::uint32_t own, std::uint32_t other) {
                cell.neighbours[--cell.first_neighbour[own]] = {contact.other, other};
            });
        }
    }

    void fill_region_links(Cell& cell, std::span<const Contact> contacts) {
        region_neighbours_.clear();
        for (const Contact& contact : contacts) {
            const std::size_t first = region_neighbours_.size();
            add_portals_as_region_links(cell, contact);
            const auto edges = std::span(region_neighbours_).subspan(first);
            std::sort(edges.begin(), edges.end(),
                      [](const RegionNeighbour& a, const RegionNeighbour& b) { return ends_of(a) < ends_of(b); });
            std::size_t kept = 0;
            for (const RegionNeighbour& edge : edges) {
                if (kept == 0 || !absorb(edges[kept - 1], edge)) edges[kept++] = edge;
            }
            region_neighbours_.resize(first + kept);
        }
        if (cell.region_count() > 1) std::ranges::stable_sort(region_neighbours_, {}, &RegionNeighbour::region);
        cell.region_neighbours = region_neighbours_;
    }

    /// Consecutive portals between the same gates become one edge. The caller merges the rest.
    void add_portals_as_region_links(const Cell& cell, const Contact& contact) {
        const Cell& other = cells_[contact.other];
        const Voxel& frame = cell.tile ? cell.origin : other.origin;
        for_each_portal(contact, [&](std::uint32_t own_box, std::uint32_t other_box) {
            const VoxelBox portal = cell.box(own_box).clipped(other.box(other_box));
            const auto [region, gate] = side_of(cell, own_box, portal);
            const auto [other_region, other_gate] = side_of(other, other_box, portal);
            const RegionNeighbour edge{region, contact.other, other_region, TileBox::from(portal.relative_to(frame)),
                                       gate,   other_gate};
            if (region_neighbours_.empty() || !absorb(region_neighbours_.back(), edge))
                region_neighbours_.push_back(edge);
        });
    }

    CellMap& cells_;
    std::vector<CellContacts> entries_;
    std::unordered_map<Slot, std::size_t> index_of_;
    std::size_t done_ = 0;
    std::vector<BoxPair> pairs_;

    std::vector<BoxFace> low_faces_;
    std::vector<BoxFace> high_faces_;
    std::vector<RegionNeighbour> region_neighbours_;
};

}  // namespace

void connect_cells(CellMap& cells, std::span<const Slot> added, std::span<const VoxelBox> vacated) {
    NeighbourFinder finder(cells);
    for (const Slot slot : added) finder.include(slot);
    finder.find_contacts(true);
    for (const VoxelBox& node : vacated) {
        for (int face = 0; face < 6; ++face) {
            cells.for_each_in(beyond_face(node, face), [&](Slot slot) { finder.include(slot); });
        }
    }
    finder.finish();
}

}  // namespace nav::detail

#include "voxel/routes.h"

#include <bit>
#include <limits>

#include "base/open_list.h"
#include "voxel/portal_batch.h"
#include "voxel/tile.h"

namespace nav::detail {
namespace {

/// The heuristic is scaled up, since a rough length is enough and a greedy search finds one in a few steps.
constexpr float gate_heuristic_scale = 1.5F;

/// A detour of fewer voxels than this is within the error of the measurement.
constexpr std::uint16_t least_detour = 3;

struct TileGate {
    TileBox bounds;
    float area = 0;
    /// Distances are measured from the middle of the gate's largest box face, since its centroid might be in a wall.
    std::uint32_t box = 0;
    float box_area = 0;
    LocalPoint middle{};

    void add(std::uint32_t index, TileBox shape, int face) {
        const int axis = face / 2;
        const auto face_area = static_cast<float>(shape.at().volume() / (shape.hi[axis] - shape.lo[axis]));
        shape.lo[axis] = shape.hi[axis] = static_cast<std::uint8_t>(face % 2 * tile_size);
        bounds = area == 0 ? shape : bounds.joined(shape);
        area += face_area;
        if (face_area <= box_area) return;
        box = index;
        box_area = face_area;
        for (int i = 0; i < 3; ++i) middle[i] = 0.5F * static_cast<float>(shape.lo[i] + shape.hi[i]);
    }
};

/// Returns each region's gates, or only the largest of a region that has too many.
std::vector<std::vector<TileGate>> find_gates(const Tile& tile) {
    std::vector<std::vector<TileGate>> gates(tile.region_count());
    FacePatches patches;
    for (int face = 0; face < 6; ++face) {
        // Most volumes end at no other, so gates there would only add to the pairs.
        if (face_plane(tile.extent, face) % tile_size != 0) continue;
        patches.find(tile.free_on_face(face));
        // For each patch, the last region that had a gate in it, and that gate's position.
        std::vector<std::pair<std::uint32_t, std::size_t>> last(patches.count(), {tile.region_count(), 0});
        for (std::uint32_t box = 0, region = 0; box < tile.core_count(); ++box) {
            if (box == tile.first_box[region + 1]) ++region;
            if (!touches_face(tile.core[box], tile.extent, face)) continue;
            const BoxFace corner = BoxFace::of(tile.core[box], face / 2, box);
            const std::uint32_t patch = patches.patch_at(corner.u0, corner.v0);
            if (patch == FacePatches::none) continue;
            if (last[patch].first != region) {
                last[patch] = {region, gates[region].size()};
                gates[region].emplace_back();
            }
            gates[region][last[patch].second].add(box, tile.core[box], face);
        }
    }
    for (std::vector<TileGate>& own : gates) {
        if (own.size() <= TileRoutes::most_gates) continue;
        std::ranges::stable_sort(own, std::greater(), &TileGate::area);
        own.resize(TileRoutes::most_gates);
    }
    return gates;
}

/// Measures the distance between two gates, by A* over the tile's core.
class GateDistanceSearch {
public:
    explicit GateDistanceSearch(const Tile& tile) : tile_(tile), nodes_(tile.core.size()) {}

    float length(const TileGate& from, const TileGate& to) {
        search(from, to);
        return nodes_[to.box].cost + span_of(nodes_[to.box].entry, to.middle);
    }

private:
    void search(const TileGate& from, const TileGate& to) {
        ++search_;
        nodes_[from.box] = {from.middle, 0, 0, search_};
        open_.clear();
        open_.push(0, from.box);
        while (!open_.empty()) {
            const std::uint32_t box = open_.pop();
            if (box == to.box) return;
            if (nodes_[box].estimate < 0) continue;
            nodes_[box].estimate = -1;
            reach(box, tile_.core_portals.of(box), to.middle);
        }
    }

    struct Node {
        LocalPoint entry;
        float cost;
        float estimate;  ///< This is negative once the box has been expanded.
        std::uint32_t search;
    };

    void reach(std::uint32_t box, NarrowSpan neighbours, const LocalPoint& goal) {
        const VoxelBox shape = tile_.core[box].at();
        const BoxVisit visit{local_point(shape.lo), local_point(shape.hi), nodes_[box].entry, nodes_[box].cost, goal, 0,
                             gate_heuristic_scale};
        for (; !neighbours.empty(); neighbours = neighbours.subspan(batch_.size())) {
            batch_.clear();
            for (std::size_t i = 0; i < std::min(neighbours.size(), PortalBatch::capacity); ++i) {
                batch_.add(tile_.core[neighbours[i]], {});
            }
            batch_.evaluate(visit);
            for (std::size_t i = 0; i < batch_.size(); ++i) {
                Node& node = nodes_[neighbours[i]];
                if (node.search == search_ && batch_.estimate(i) >= node.estimate) continue;
                node = {batch_.entry(i), batch_.cost(i), batch_.estimate(i), search_};
                open_.push(node.estimate, neighbours[i]);
            }
        }
    }

    const Tile& tile_;
    std::vector<Node> nodes_;
    OpenList open_;
    PortalBatch batch_;
    std::uint32_t search_ = 0;
};

}  // namespace

std::uint32_t TileRoutes::gate_at(const Region& region, const VoxelBox& portal) const {
    std::uint32_t best = 0;
    int least = std::numeric_limits<int>::max();
    for (std::uint32_t gate = 0; gate < region.gate_count && least > 0; ++gate) {
        const TileBox& bounds = gates[region.first_gate + gate];
        int outside = 0;
        for (int axis = 0; axis < 3; ++axis) {
            outside += std::max(0, bounds.lo[axis] - portal.lo[axis]) + std::max(0, portal.hi[axis] - bounds.hi[axis]);
        }
        if (outside < least) best = gate;
        least = std::min(least, outside);
    }
    return best;
}

void TileRoutes::start_region(std::uint32_t region, std::uint32_t gate_count) {
    regions.push_back(
        {region, static_cast<std::uint32_t>(gates.size()), gate_count, static_cast<std::uint32_t>(detours.size())});
}

void TileRoutes::shrink_to_fit() {
    regions.shrink_to_fit();
    gates.shrink_to_fit();
    detours.shrink_to_fit();
}

TileRoutes find_routes(const Tile& tile) {
    TileRoutes routes;
    const std::vector<std::vector<TileGate>> all_gates = find_gates(tile);
    GateDistanceSearch search(tile);
    std::vector<std::uint16_t> detours;
    for (std::uint32_t region = 0; region < tile.region_count(); ++region) {
        if (tile.first_box[region + 1] - tile.first_box[region] == 1) continue;
        const std::vector<TileGate>& gates = all_gates[region];
        detours.clear();
        for (std::size_t g = 1; g < gates.size(); ++g) {
            for (const TileGate& other : std::span(gates).first(g)) {
                const float detour = search.length(gates[g], other) - span_of(gates[g].middle, other.middle);
                detours.push_back(static_cast<std::uint16_t>(std::clamp(detour + 0.5F, 0.0F, 65535.0F)));
            }
        }
        if (detours.empty() || *std::max_element(detours.begin(), detours.end()) < least_detour) continue;
        routes.start_region(region, static_cast<std::uint32_t>(gates.size()));
        for (const TileGate& gate : gates) routes.gates.push_back(gate.bounds);
        routes.detours.insert(routes.detours.end(), detours.begin(), detours.end());
    }
    routes.shrink_to_fit();
    return routes;
}

}  // namespace nav::detail

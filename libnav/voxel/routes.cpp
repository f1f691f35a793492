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

class GateFinder {
public:
    explicit GateFinder(const Tile& tile) : tile_(tile), faces_(tile.boxes.size()) {
        for (std::size_t i = 0; i < faces_.size(); ++i) {
            for (int axis = 0; axis < 3; ++axis) {
                const int ends = (tile.boxes[i].lo[axis] == 0 ? 1 : 0) | (tile.boxes[i].hi[axis] == tile_size ? 2 : 0);
                faces_[i] = static_cast<std::uint8_t>(faces_[i] | ends << (2 * axis));
            }
        }
    }

    /// Returns the region's gates, or only the largest if it has too many.
    const std::vector<TileGate>& in(std::uint32_t region) {
        gates_.clear();
        for (std::uint32_t box = tile_.first_box[region]; box < tile_.first_box[region + 1]; ++box) {
            while (faces_[box] != 0) flood(box, std::countr_zero(faces_[box]));
        }
        if (gates_.size() > TileRoutes::most_gates) {
            std::stable_sort(gates_.begin(), gates_.end(),
                             [](const TileGate& a, const TileGate& b) { return a.area > b.area; });
            gates_.resize(TileRoutes::most_gates);
        }
        return gates_;
    }

private:
    void flood(std::uint32_t first, int face) {
        const auto take = [&](std::uint32_t box) {
            if ((faces_[box] >> face & 1) == 0) return;
            faces_[box] = static_cast<std::uint8_t>(faces_[box] ^ 1 << face);
            pending_.push_back(box);
        };
        TileGate& gate = gates_.emplace_back();
        for (take(first); !pending_.empty();) {
            const std::uint32_t box = pending_.back();
            pending_.pop_back();
            gate.add(box, tile_.boxes[box], face);
            for (const std::uint32_t next : tile_.neighbours(box)) take(next);
        }
    }

    const Tile& tile_;
    /// For each box, a bit for each face of the tile that it touches, until the box is added to a gate on that face.
    std::vector<std::uint8_t> faces_;
    std::vector<std::uint32_t> pending_;
    std::vector<TileGate> gates_;
};

/// Measures the distance between two gates, by A* over the tile's boxes.
class GateDistanceSearch {
public:
    explicit GateDistanceSearch(const Tile& tile) : tile_(tile), nodes_(tile.boxes.size()) {}

    float length(const TileGate& from, const TileGate& to) {
        // Most of a large box's neighbours are slivers along a surface, which a route seldom needs.
        constexpr std::size_t largest_few = 12;
        if (!search(from, to, largest_few)) search(from, to, tile_.boxes.size());
        return nodes_[to.box].cost + span_of(nodes_[to.box].entry, to.middle);
    }

private:
    /// The search follows only the first `breadth` neighbours of each box, which are its largest.
    bool search(const TileGate& from, const TileGate& to, std::size_t breadth) {
        ++search_;
        nodes_[from.box] = {from.middle, 0, 0, search_};
        open_.clear();
        open_.push(0, from.box);
        while (!open_.empty()) {
            const std::uint32_t box = open_.pop();
            if (box == to.box) return true;
            if (nodes_[box].estimate < 0) continue;
            nodes_[box].estimate = -1;
            const auto neighbours = tile_.neighbours(box);
            reach(box, neighbours.first(std::min(breadth, neighbours.size())), to.middle);
            if (neighbours.size() > breadth && tile_.boxes[box].at().shares_face(tile_.boxes[to.box].at())) {
                reach(box, {&to.box, 1}, to.middle);
            }
        }
        return false;
    }

    struct Node {
        LocalPoint entry;
        float cost;
        float estimate;  ///< This is negative once the box has been expanded.
        std::uint32_t search;
    };

    void reach(std::uint32_t box, std::span<const std::uint32_t> neighbours, const LocalPoint& goal) {
        const VoxelBox shape = tile_.boxes[box].at();
        const BoxVisit visit{local_point(shape.lo), local_point(shape.hi), nodes_[box].entry, nodes_[box].cost, goal, 0,
                             gate_heuristic_scale};
        for (; !neighbours.empty(); neighbours = neighbours.subspan(batch_.size())) {
            batch_.clear();
            for (const std::uint32_t next : neighbours.first(std::min(neighbours.size(), PortalBatch::capacity))) {
                batch_.add(tile_.boxes[next], {});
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
    GateFinder gate_finder(tile);
    GateDistanceSearch search(tile);
    std::vector<std::uint16_t> detours;
    for (std::uint32_t region = 0; region < tile.region_count(); ++region) {
        if (tile.first_box[region + 1] - tile.first_box[region] == 1) continue;
        const std::vector<TileGate>& gates = gate_finder.in(region);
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

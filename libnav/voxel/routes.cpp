#include "voxel/routes.h"

#include <bit>
#include <limits>

#include "base/open_list.h"
#include "voxel/portal_batch.h"
#include "voxel/tile.h"

namespace nav::detail {
namespace {

/// A rough length will do, and a greedy search finds one in a few steps.
constexpr float route_greed = 1.5F;

/// A detour of less than this is within the error of the estimate.
constexpr std::uint16_t least_detour = 3;

struct Opening {
    TileBox bounds;
    float area = 0;
    /// Routes are measured from the middle of its largest box face. Its centroid might be in a wall.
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

class OpeningFinder {
public:
    explicit OpeningFinder(const Tile& tile) : tile_(tile), faces_(tile.boxes.size()) {
        for (std::size_t i = 0; i < faces_.size(); ++i) {
            for (int axis = 0; axis < 3; ++axis) {
                const int ends = (tile.boxes[i].lo[axis] == 0 ? 1 : 0) | (tile.boxes[i].hi[axis] == tile_size ? 2 : 0);
                faces_[i] = static_cast<std::uint8_t>(faces_[i] | ends << (2 * axis));
            }
        }
    }

    /// The region's largest gates.
    const std::vector<Opening>& in(std::uint32_t region) {
        openings_.clear();
        for (std::uint32_t box = tile_.first_box[region]; box < tile_.first_box[region + 1]; ++box) {
            while (faces_[box] != 0) flood(box, std::countr_zero(faces_[box]));
        }
        if (openings_.size() > TileRoutes::most_gates) {
            std::stable_sort(openings_.begin(), openings_.end(),
                             [](const Opening& a, const Opening& b) { return a.area > b.area; });
            openings_.resize(TileRoutes::most_gates);
        }
        return openings_;
    }

private:
    void flood(std::uint32_t first, int face) {
        const auto take = [&](std::uint32_t box) {
            if ((faces_[box] >> face & 1) == 0) return;
            faces_[box] = static_cast<std::uint8_t>(faces_[box] ^ 1 << face);
            pending_.push_back(box);
        };
        Opening& opening = openings_.emplace_back();
        for (take(first); !pending_.empty();) {
            const std::uint32_t box = pending_.back();
            pending_.pop_back();
            opening.add(box, tile_.boxes[box], face);
            for (const std::uint32_t next : tile_.neighbours(box)) take(next);
        }
    }

    const Tile& tile_;
    /// For each box, a bit for each face of the tile that it touches and is not yet in an opening of.
    std::vector<std::uint8_t> faces_;
    std::vector<std::uint32_t> pending_;
    std::vector<Opening> openings_;
};

/// A* over one tile's boxes.
class RouteFinder {
public:
    explicit RouteFinder(const Tile& tile) : tile_(tile), ways_(tile.boxes.size()) {}

    float length(const Opening& from, const Opening& to) {
        // Most of a large box's neighbours are slivers along a surface, which a route seldom needs.
        constexpr std::size_t largest_few = 12;
        if (!search(from, to, largest_few)) search(from, to, tile_.boxes.size());
        return ways_[to.box].cost + span_of(ways_[to.box].entry, to.middle);
    }

private:
    /// Goes by only the first `breadth` neighbours of each box, which are its largest.
    bool search(const Opening& from, const Opening& to, std::size_t breadth) {
        ++search_;
        ways_[from.box] = {from.middle, 0, 0, search_};
        open_.clear();
        open_.push(0, from.box);
        while (!open_.empty()) {
            const std::uint32_t box = open_.pop();
            if (box == to.box) return true;
            if (ways_[box].estimate < 0) continue;
            ways_[box].estimate = -1;
            const auto neighbours = tile_.neighbours(box);
            reach(box, neighbours.first(std::min(breadth, neighbours.size())), to.middle);
            if (neighbours.size() > breadth && tile_.boxes[box].at().shares_face(tile_.boxes[to.box].at())) {
                reach(box, {&to.box, 1}, to.middle);
            }
        }
        return false;
    }

    struct Way {
        LocalPoint entry;
        float cost;
        float estimate;  ///< Below 0 once expanded.
        std::uint32_t search;
    };

    void reach(std::uint32_t box, std::span<const std::uint32_t> neighbours, const LocalPoint& goal) {
        const VoxelBox shape = tile_.boxes[box].at();
        const BoxVisit visit{
            local_point(shape.lo), local_point(shape.hi), ways_[box].entry, ways_[box].cost, goal, 0, route_greed};
        for (; !neighbours.empty(); neighbours = neighbours.subspan(batch_.size())) {
            batch_.clear();
            for (const std::uint32_t next : neighbours.first(std::min(neighbours.size(), PortalBatch::capacity))) {
                batch_.add(tile_.boxes[next], {});
            }
            batch_.evaluate(visit);
            for (std::size_t i = 0; i < batch_.size(); ++i) {
                Way& way = ways_[neighbours[i]];
                if (way.search == search_ && batch_.estimate(i) >= way.estimate) continue;
                way = {batch_.entry(i), batch_.cost(i), batch_.estimate(i), search_};
                open_.push(way.estimate, neighbours[i]);
            }
        }
    }

    const Tile& tile_;
    std::vector<Way> ways_;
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
    OpeningFinder gates(tile);
    RouteFinder finder(tile);
    std::vector<std::uint16_t> detours;
    for (std::uint32_t region = 0; region < tile.region_count(); ++region) {
        if (tile.first_box[region + 1] - tile.first_box[region] == 1) continue;
        const std::vector<Opening>& openings = gates.in(region);
        detours.clear();
        for (std::size_t g = 1; g < openings.size(); ++g) {
            for (const Opening& other : std::span(openings).first(g)) {
                const float detour = finder.length(openings[g], other) - span_of(openings[g].middle, other.middle);
                detours.push_back(static_cast<std::uint16_t>(std::clamp(detour + 0.5F, 0.0F, 65535.0F)));
            }
        }
        if (detours.empty() || *std::max_element(detours.begin(), detours.end()) < least_detour) continue;
        routes.start_region(region, static_cast<std::uint32_t>(openings.size()));
        for (const Opening& opening : openings) routes.gates.push_back(opening.bounds);
        routes.detours.insert(routes.detours.end(), detours.begin(), detours.end());
    }
    routes.shrink_to_fit();
    return routes;
}

}  // namespace nav::detail

#include "voxel/routes.h"

#include <bit>
#include <functional>
#include <limits>

#include "voxel/portal_point.h"
#include "voxel/tile.h"

namespace nav::detail {
namespace {

/// A rough length will do, and a greedy search finds one in a few steps.
constexpr float route_greed = 1.5F;

/// Where a region meets one face of its tile.
struct Opening {
    float area = 0;
    std::uint32_t box = 0;
    LocalPoint middle{};
};

/// The middle of the largest box face on each of the tile's. The centroid of them all might be in a wall.
std::array<Opening, 6> find_openings(const Tile& tile, std::uint32_t region) {
    std::array<Opening, 6> openings{};
    for (std::uint32_t index = tile.first_box[region]; index < tile.first_box[region + 1]; ++index) {
        const TileBox& box = tile.boxes[index];
        for (int face = 0; face < 6; ++face) {
            const int axis = face / 2;
            if (face % 2 == 1 ? box.hi[axis] != tile_size : box.lo[axis] != 0) continue;
            const auto area = static_cast<float>(box.at().volume() / (box.hi[axis] - box.lo[axis]));
            if (area <= openings[face].area) continue;
            openings[face] = {area, index};
            for (int i = 0; i < 3; ++i) openings[face].middle[i] = 0.5F * static_cast<float>(box.lo[i] + box.hi[i]);
            openings[face].middle[axis] = static_cast<float>(face % 2 * tile_size);
        }
    }
    return openings;
}

/// A* over one tile's boxes.
class RouteFinder {
public:
    explicit RouteFinder(const Tile& tile) : tile_(tile), ways_(tile.boxes.size()) {}

    float length(const Opening& from, const Opening& to) {
        ++search_;
        ways_[from.box] = {from.middle, 0, 0, search_};
        open_.assign(1, from.box);
        while (!open_.empty()) {
            std::pop_heap(open_.begin(), open_.end(), std::greater{});
            const auto box = static_cast<std::uint32_t>(open_.back());
            open_.pop_back();
            if (box == to.box) break;
            if (ways_[box].estimate >= 0) expand(box, to.middle);
        }
        return ways_[to.box].cost + span_of(ways_[to.box].entry, to.middle);
    }

private:
    struct Way {
        LocalPoint entry;
        float cost;
        float estimate;  ///< Below 0 once expanded.
        std::uint32_t search;
    };

    void expand(std::uint32_t box, const LocalPoint& goal) {
        ways_[box].estimate = -1;
        const Way here = ways_[box];
        for (const std::uint32_t next : tile_.neighbours(box)) {
            Way& way = ways_[next];
            if (way.search == search_ && way.estimate < 0) continue;
            const VoxelBox portal = tile_.boxes[box].at().clipped(tile_.boxes[next].at());
            const LocalPoint entry = portal_point(local_point(portal.lo), local_point(portal.hi), here.entry, goal);
            const float cost = here.cost + span_of(here.entry, entry);
            const float estimate = cost + route_greed * span_of(entry, goal);
            if (way.search == search_ && estimate >= way.estimate) continue;
            way = {entry, cost, estimate, search_};
            open_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(estimate)} << 32 | next);
            std::push_heap(open_.begin(), open_.end(), std::greater{});
        }
    }

    const Tile& tile_;
    std::vector<Way> ways_;
    std::vector<std::uint64_t> open_;
    std::uint32_t search_ = 0;
};

}  // namespace

std::vector<RegionRoutes> find_routes(const Tile& tile) {
    std::vector<RegionRoutes> all;
    RouteFinder finder(tile);
    for (std::uint32_t region = 0; region < tile.region_count(); ++region) {
        if (tile.first_box[region + 1] - tile.first_box[region] == 1) continue;
        const std::array<Opening, 6> openings = find_openings(tile, region);
        RegionRoutes routes{region};
        for (int face = 1; face < 6; ++face) {
            for (int other = 0; other < face; ++other) {
                const Opening& from = openings[face];
                const Opening& to = openings[other];
                if (from.area == 0 || to.area == 0 || from.box == to.box) continue;
                const float detour = finder.length(from, to) - span_of(from.middle, to.middle);
                routes.detours[RegionRoutes::pair_of(face, other)] =
                    static_cast<std::uint16_t>(std::clamp(detour, 0.0F, 65535.0F));
            }
        }
        if (routes.detours != RegionRoutes().detours) all.push_back(routes);
    }
    all.shrink_to_fit();
    return all;
}

}  // namespace nav::detail

#include "navquery/view/level_cells.h"

#include <map>
#include <utility>

#include "common/failure.h"
#include "common/output/html_page.h"
#include "common/world/walking_json.h"
#include "nav/cells.h"
#include "navquery/view/volumes.h"

namespace nav::tools {
namespace {

constexpr int tile_layer = 6;
/// The page's `kinds` are those of `SpaceKind`, and then this one for the octree's cells.
constexpr int octree_cell_kind = 3;

using Triple = std::array<std::int64_t, 3>;

Triple in_voxels(const Vec3& corner, double voxel_size) {
    const Vec3 voxel = corner / voxel_size;
    return {std::llround(voxel.x), std::llround(voxel.y), std::llround(voxel.z)};
}

/// Writes three numbers from 0 up. Each byte takes two bits of each, and has bit 6 set if another byte follows.
void put_triple(Bytes& bytes, Triple numbers) {
    for (bool more = true; more;) {
        const std::int64_t low_bits = (numbers[0] & 3) | (numbers[1] & 3) << 2 | (numbers[2] & 3) << 4;
        for (std::int64_t& number : numbers) number >>= 2;
        more = numbers != Triple{};
        bytes.push_back(static_cast<std::byte>(low_bits | (more ? 64 : 0)));
    }
}

/// Writes what tools/pages/viewer/level/space.ts reads. Boxes with the same labels that start in the same tile form a
/// group, within which a box takes about three bytes.
class BoxPacker {
public:
    explicit BoxPacker(double voxel_size) : voxel_size_(voxel_size) {}

    void add(int kind, const SpaceBox& box) {
        // The bias makes the coordinates of every tile of the lattice positive.
        constexpr std::int64_t tile_bias = 1 << 20;
        const Triple min = in_voxels(box.bounds.min, voxel_size_);
        const Triple max = in_voxels(box.bounds.max, voxel_size_);
        Triple tile{};
        Entry entry;
        for (int axis = 0; axis < 3; ++axis) {
            tile[axis] = (min[axis] >> tile_layer) + tile_bias;
            entry.start |= (min[axis] & 63) << (tile_layer * axis);
            entry.size[axis] = max[axis] - min[axis] - 1;
        }
        groups_[{tile, {kind, box.layer, box.area}, {box.region, box.component, 0}}].push_back(entry);
    }

    [[nodiscard]] std::string finish() && {
        Bytes bytes;
        for (auto& [labels, entries] : groups_) {
            std::ranges::sort(entries, {}, &Entry::start);
            Bytes body;
            Triple largest{};
            std::int64_t previous = 0;
            for (const auto& [start, size] : entries) {
                const std::int64_t step = start - std::exchange(previous, start);
                put_triple(body, {step & 3, step >> 2 & 3, step >> 4});
                put_triple(body, size);
                for (int axis = 0; axis < 3; ++axis) {
                    largest[axis] = std::max(largest[axis], (start >> (tile_layer * axis) & 63) + size[axis]);
                }
            }
            for (const Triple& numbers :
                 {labels[0], largest, labels[1], Triple{labels[2][0], labels[2][1], std::ssize(body)}}) {
                put_triple(bytes, numbers);
            }
            bytes.insert(bytes.end(), body.begin(), body.end());
        }
        return base64(bytes);
    }

private:
    struct Entry {
        /// The box's lowest voxel within its tile, as x + 64 y + 4096 z.
        std::int64_t start = 0;
        /// The length of each side in voxels, less one.
        Triple size{};
    };

    double voxel_size_;
    std::map<std::array<Triple, 3>, std::vector<Entry>> groups_;
};

/// Whether a box holds the lowest voxel that some node of `layer` has within `frame`.
bool holds_node_corner(const Bounds& box, int layer, const Bounds& frame, double voxel_size) {
    const Triple min = in_voxels(box.min, voxel_size);
    const Triple max = in_voxels(box.max, voxel_size);
    for (int axis = 0; axis < 3; ++axis) {
        if ((max[axis] - 1) >> layer << layer < min[axis] && box.min[axis] > frame.min[axis]) return false;
    }
    return true;
}

Json voxel_box_json(const Bounds& box, double voxel_size) {
    const Triple min = in_voxels(box.min, voxel_size);
    const Triple max = in_voxels(box.max, voxel_size);
    return Json::Array{min[0], min[1], min[2], max[0], max[1], max[2]};
}

/// For each loaded sublevel, the voxels of its volumes that lie in `within`.
Json viewed_coverage(const Snapshot& world, const CellView& cells, const Bounds& within) {
    Json::Array coverage;
    for (const std::vector<Bounds>& volumes : loaded_volumes(world)) {
        Json::Array boxes;
        for (const Bounds& volume : volumes) {
            const Bounds box = cells.voxels_in(clipped_to(volume, within));
            if (!box.empty()) boxes.push_back(voxel_box_json(box, world.agent().voxel_size));
        }
        coverage.emplace_back(std::move(boxes));
    }
    return coverage;
}

Json viewed_leaps(const Snapshot& world, const Bounds& within) {
    Json::Array leaps;
    for (const Transition& leap : list_leaps(world)) {
        if (within.contains(leap.from) || within.contains(leap.to))
            leaps.emplace_back(Json::Object{{"action", leap.action}, {"cost", leap.cost}, {"arc", leap.arc}});
    }
    return leaps;
}

}  // namespace

PackedCells pack_cells(const Snapshot& world, const Bounds& within) {
    const CellView cells(world);
    const double voxel_size = world.agent().voxel_size;
    // A point on the edge of `within` touches voxels whose centres lie outside it.
    const Bounds known = within.grown(voxel_size);
    BoxPacker packer(voxel_size);
    std::size_t tiles = 0;
    cells.for_each_cell(within, [&](const OctreeCell& cell) {
        packer.add(octree_cell_kind, {cell.bounds});
        tiles += cell.open ? 0 : 1;
    });
    int finest_layer = 0;
    while (finest_layer < tile_layer && tiles > most_viewed_tiles << (2 * finest_layer)) ++finest_layer;

    const Bounds frame = cells.voxels_in(world.bounds());
    const auto pack = [&](SpaceKind kind, int layer) {
        unwrap(cells.for_each_box({.kind = kind, .layer = layer, .within = known}, [&](const SpaceBox& box) {
            if (kind != SpaceKind::search_boxes || holds_node_corner(box.bounds, layer, frame, voxel_size)) {
                packer.add(static_cast<int>(kind), box);
            }
        }));
    };
    // All is blocked for one that keeps to the ground, but for a thin band, so its blocked cells would show nothing.
    const std::optional<Walking>& walk = world.agent().walk;
    const bool is_grounded = walk && !walk->flies && !walk->swims;
    for (int layer = finest_layer; layer <= tile_layer && !is_grounded; ++layer) pack(SpaceKind::blocked, layer);
    // Few coarser nodes fit into that band, and its tiles are light, so it stays whole in a larger world.
    if (is_grounded && finest_layer <= 2) finest_layer = 0;
    // Free boxes state their layer, so the page gets a coarser layer by leaving some out.
    pack(SpaceKind::free, finest_layer);
    pack(SpaceKind::search_boxes, finest_layer);

    Json::Array areas;
    Json::Array afoot;
    for (const SpaceArea& area : cells.areas()) {
        areas.emplace_back(area.label);
        afoot.emplace_back(area.afoot);
    }
    Json json = Json::Object{{"name", world.agent().name},
                             {"voxelSize", voxel_size},
                             {"reach", world.agent().radius + world.agent().clearance},
                             {"known", voxel_box_json(cells.voxels_in(known), voxel_size)},
                             {"finestLayer", finest_layer},
                             {"areas", std::move(areas)},
                             {"coverage", viewed_coverage(world, cells, within)},
                             {"cells", std::move(packer).finish()}};
    if (walk) {
        add_walking_json(world.agent(), json);
        json.set("up", walk->z_up ? 2 : 1);
        json.set("afoot", std::move(afoot));
        json.set("leaps", viewed_leaps(world, within));
    }
    return {std::move(json), finest_layer};
}

}  // namespace nav::tools

#include "navquery/view/level_cells.h"

#include <fmt/core.h>

#include "common/format.h"
#include "common/html_page.h"
#include "common/text.h"
#include "world/graph/world_state.h"

namespace nav::tools {
namespace {

/// Writes what tools/pages/viewer/level/space.ts reads.
class CellPacker {
public:
    CellPacker(const detail::WorldState& world, int finest_layer)
        : world_(world), components_(world.cells, *world.areas), finest_layer_(finest_layer) {}

    void add(detail::Slot slot) {
        const detail::Cell& cell = world_.cells[slot];
        for (const std::int32_t coordinate : cell.origin) put((coordinate + detail::voxel_limit) >> detail::tile_shift);
        put(cell.shift);
        put(cell.tile ? 1 : 0);
        if (cell.tile) {
            put_box(cell.tile->extent.at());
            put_octree(cell.tile->octree);
        }
        for (std::uint32_t region = 0; region < cell.region_count(); ++region) put_region(slot, region);
        put(0);
    }

    [[nodiscard]] std::string text() const { return base64(bytes_); }

private:
    /// Seven bits to a byte, the lowest first.
    void put(std::uint64_t number) {
        for (; number >= 128; number >>= 7) bytes_.push_back(static_cast<std::byte>(number | 128));
        bytes_.push_back(static_cast<std::byte>(number));
    }

    void put_word(std::uint64_t word) {
        for (int bit = 0; bit < 64; bit += 8) bytes_.push_back(static_cast<std::byte>(word >> bit));
    }

    void put_box(const detail::VoxelBox& box) {
        for (const std::int32_t coordinate : box.lo) put(coordinate);
        for (const std::int32_t coordinate : box.hi) put(coordinate);
    }

    void put_octree(const detail::TileOctree& octree) {
        const std::size_t bricks = finest_layer_ < 4 ? octree.bricks.size() : 0;
        const std::size_t leaves = finest_layer_ < 2 ? octree.leaves.size() : 0;
        put(bricks);
        put(leaves);
        put_word(octree.root.mixed);
        put_word(octree.root.solid);
        for (const detail::OctreeMasks& brick : std::span(octree.bricks).first(bricks)) {
            put_word(brick.mixed);
            put_word(brick.solid);
        }
        for (const std::uint64_t leaf : std::span(octree.leaves).first(leaves)) put_word(leaf);
    }

    /// The page gives each node the region of its lowest voxel within the extent.
    [[nodiscard]] bool colours_a_node(const detail::TileBox& box, const detail::TileBox& extent) const {
        for (int axis = 0; axis < 3; ++axis) {
            const int last_corner = (box.hi[axis] - 1) >> finest_layer_ << finest_layer_;
            if (std::max<int>(last_corner, extent.lo[axis]) < box.lo[axis]) return false;
        }
        return true;
    }

    void put_region(detail::Slot slot, std::uint32_t region) {
        const detail::Cell& cell = world_.cells[slot];
        std::vector<detail::VoxelBox> boxes;
        for (auto [box, end] = cell.boxes_of(region); box < end; ++box) {
            if (cell.tile && !colours_a_node(cell.tile->boxes[box], cell.tile->extent)) continue;
            boxes.push_back(cell.box(box).relative_to(cell.origin));
        }
        if (boxes.empty()) return;
        put(boxes.size());
        put(components_.region_number(slot, region));
        put(components_.of(slot, region));
        put(cell.area_of_region(region));
        for (const detail::VoxelBox& box : boxes) put_box(box);
    }

    const detail::WorldState& world_;
    /// Numbered afresh, as `locate` does among obstacles.
    detail::Components components_;
    int finest_layer_;
    Bytes bytes_;
};

Json voxel_box_json(const detail::VoxelBox& box) {
    return Json::Array{box.lo[0], box.lo[1], box.lo[2], box.hi[0], box.hi[1], box.hi[2]};
}

/// Adds the parts of `covered` that no cell holds, which are wholly blocked.
void add_cellless_parts(const detail::CellMap& cells, const detail::VoxelBox& covered, const detail::Voxel& origin,
                        int shift, Json::Array& parts) {
    const detail::VoxelBox part = covered.clipped(detail::VoxelBox::cube(origin, 1 << shift));
    if (part.empty()) return;
    int largest = 0;
    cells.for_each_in(part, [&](detail::Slot slot) {
        if (cells[slot].node().overlaps(part)) largest = std::max(largest, cells[slot].shift);
    });
    if (largest == 0) parts.push_back(voxel_box_json(part));
    if (largest == 0 || largest >= shift) return;
    for (int octant = 0; octant < 8; ++octant) {
        add_cellless_parts(cells, covered, detail::octant_origin(origin, shift, octant), shift - 1, parts);
    }
}

Json area_labels(const detail::AreaMap& areas) {
    Json::Array labels;
    for (const detail::Area& area : areas.areas()) {
        std::vector<std::string> words{areas.mediums()[area.medium]};
        for (const std::uint32_t name : area.names) words.push_back(areas.names()[name]);
        if (area.cost != 1) words.push_back(fmt::format("cost {}", area.cost));
        labels.emplace_back(join(words));
    }
    return labels;
}

}  // namespace

PackedCells pack_cells(const Snapshot& snapshot, const Bounds& within) {
    const detail::WorldState& world = detail::Access::state(snapshot);
    const detail::VoxelBox window = detail::voxels_in(within, world.agent.voxel_size);
    std::vector<detail::Slot> slots;
    std::size_t tiles = 0;
    world.cells.for_each_in(window, [&](detail::Slot slot) {
        if (!world.cells[slot].node().overlaps(window)) return;
        slots.push_back(slot);
        tiles += world.cells[slot].tile ? 1 : 0;
    });
    int finest_layer = 0;
    while (finest_layer < detail::tile_shift && tiles > most_viewed_tiles << (2 * finest_layer)) ++finest_layer;
    CellPacker packer(world, finest_layer);
    for (const detail::Slot slot : slots) packer.add(slot);

    Json::Array coverage;
    Json::Array solid;
    for (const auto& loaded : world.chunks) {
        Json::Array boxes;
        for (const detail::VoxelBox& whole : loaded->chunk.coverage) {
            const detail::VoxelBox box = whole.clipped(window);
            if (box.empty()) continue;
            boxes.push_back(voxel_box_json(box));
            add_cellless_parts(world.cells, box, detail::root_origin, detail::root_shift, solid);
        }
        coverage.emplace_back(std::move(boxes));
    }
    return {Json::Object{{"name", world.agent.name},
                         {"voxelSize", world.agent.voxel_size},
                         {"finestLayer", finest_layer},
                         {"areas", area_labels(*world.areas)},
                         {"coverage", std::move(coverage)},
                         {"solid", std::move(solid)},
                         {"cells", packer.text()}},
            finest_layer};
}

}  // namespace nav::tools

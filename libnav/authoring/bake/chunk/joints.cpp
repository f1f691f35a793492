#include "authoring/bake/chunk/joints.h"

#include "voxel/contact.h"
#include "voxel/tile_building.h"

namespace nav::detail {
namespace {

const Tile* tile_beyond(std::span<const ChunkBlock> blocks, Voxel origin, int face) {
    origin[face / 2] += face % 2 == 1 ? tile_size : -tile_size;
    if (!VoxelBox::cube(root_origin, 1 << root_shift).contains(origin)) return nullptr;
    const auto found = std::ranges::lower_bound(blocks, tile_code(origin), {}, &ChunkBlock::code);
    return found != blocks.end() && found->code == tile_code(origin) ? found->tile.get() : nullptr;
}

/// Returns the voxels of a tile at which it has a joint with another, and no core box.
std::vector<Voxel> joints_in_slivers(std::span<const ChunkBlock> blocks, const ChunkBlock& block) {
    std::vector<Voxel> voxels;
    Contact contact;
    for (int face = 0; face < 6; ++face) {
        const Tile* other = tile_beyond(blocks, tile_origin(block.code), face);
        const int plane = face_plane(block.tile->extent, face);
        if (other == nullptr || plane % tile_size != 0 || face_plane(other->extent, face ^ 1) % tile_size != 0)
            continue;
        contact.low.show(*block.tile, face);
        contact.high.show(*other, face ^ 1);
        contact.find();
        for (const Contact::Joint& joint : contact.joints) {
            const Voxel voxel = voxel_on_face(face, plane - face % 2, joint.u, joint.v);
            if (!block.tile->core_box_at(voxel)) voxels.push_back(voxel);
        }
    }
    return voxels;
}

}  // namespace

void finish_tiles(Chunk& chunk, Workers& workers) {
    std::vector<ChunkBlock> finished = chunk.blocks;
    workers.for_each(finished.size(), [&](std::size_t i) {
        std::shared_ptr<const Tile>& tile = finished[i].tile;
        if (!tile) return;
        const std::vector<Voxel> voxels = joints_in_slivers(chunk.blocks, finished[i]);
        if (!voxels.empty()) tile = std::make_shared<Tile>(with_core_at(*tile, voxels));
        static_cast<void>(tile->routes());
    });
    chunk.blocks = std::move(finished);
}

}  // namespace nav::detail

#include "world/graph/ground/cell_ground.h"

namespace nav::detail {
namespace {

void clear_voxels(const TileOctree& voxels, TileBits& bits) {
    TileBits kept;
    voxels.expand_into(kept);
    kept.flip(whole_tile);
    bits &= kept;
}

}  // namespace

std::shared_ptr<const GroundTile> joined_ground(std::span<const std::shared_ptr<const GroundTile>> grounds,
                                                std::span<const PieceTile* const> cuts) {
    if (grounds.empty()) return nullptr;
    const bool is_layer = grounds.front()->voxels.has_value();
    if (grounds.size() == 1 && (cuts.empty() || !is_layer)) return grounds.front();
    GroundTile joined;
    for (int row = 0; row < tile_size; ++row) {
        for (const auto& ground : grounds) {
            joined.runs.insert(joined.runs.end(), ground->runs.begin() + ground->first_run[row],
                               ground->runs.begin() + ground->first_run[row + 1]);
        }
        joined.first_run[row + 1] = static_cast<std::uint32_t>(joined.runs.size());
    }
    if (is_layer) {
        TileBits bits;
        for (const auto& ground : grounds) ground->voxels.value().expand_into(bits);
        for (const PieceTile* cut : cuts) clear_voxels(cut->voxels, bits);
        joined.voxels = TileOctree::from_bits(bits);
    }
    return std::make_shared<GroundTile>(std::move(joined));
}

std::vector<AreaMap::Piece> with_ground_layer(const AreaMap& map, const Cell& cell,
                                              std::span<const AreaMap::Piece> pieces) {
    std::vector<AreaMap::Piece> parts;
    const auto add = [&](TileBits& bits, AreaId area) {
        for (const TileBox& box : merge_into_boxes(bits)) parts.push_back({box.at(cell.origin), area});
    };
    TileBits rest;
    cell.ground->voxels.value().expand_into(rest);
    clear_voxels(cell.tile->octree, rest);
    TileBits own;
    own.set(cell.tile->extent.at());
    rest &= own;
    own = {};
    for (const auto& [box, area] : pieces) {
        const VoxelBox local = box.relative_to(cell.origin);
        if (map.on_ground(area) == area) {
            parts.push_back({box, area});
        } else {
            own.set(local);
            own &= rest;
            TileBits above = own;
            above.flip(local);
            add(own, map.on_ground(area));
            add(above, area);
        }
        rest.clear(local);
    }
    add(rest, map.on_ground(0));
    return parts;
}

}  // namespace nav::detail

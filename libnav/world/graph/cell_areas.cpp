#include "world/graph/cell_areas.h"

namespace nav::detail {
namespace {

AreaId area_among(std::span<const AreaMap::Piece> pieces, const Voxel& voxel) {
    const auto found = std::ranges::find_if(pieces, [&](const auto& piece) { return piece.box.contains(voxel); });
    return found == pieces.end() ? 0 : found->area;
}

std::shared_ptr<const Tile> tile_of_parts(const Cell& cell, std::span<const AreaMap::Piece> parts) {
    auto tile = std::make_shared<Tile>(Tile{cell.tile->extent, cell.tile->octree});
    std::vector<AreaId> areas;
    tile->boxes.reserve(parts.size());
    for (const AreaMap::Piece& part : parts) {
        tile->boxes.push_back(TileBox::from(part.box.relative_to(cell.origin)));
        areas.push_back(part.area);
    }
    connect_boxes(*tile, areas);
    tile->routes = find_routes(*tile);
    return tile;
}

}  // namespace

void apply_areas(std::span<const AreaMap::Piece> pieces, Cell& cell) {
    std::vector<VoxelBox> boxes(cell.box_count());
    for (std::uint32_t box = 0; box < boxes.size(); ++box) boxes[box] = cell.box(box);
    const std::vector<AreaMap::Piece> parts = split_by_area(boxes, pieces);
    const auto all_in = [&](AreaId area) {
        return std::ranges::all_of(parts, [&](const AreaMap::Piece& part) { return part.area == area; });
    };
    if (all_in(0)) return;
    if (!cell.tile) {
        cell.open_boxes.clear();
        for (const AreaMap::Piece& part : parts) cell.open_boxes.push_back(part.box);
    } else if (!all_in(parts.front().area)) {
        cell.tile = tile_of_parts(cell, parts);
    }
    cell.areas.resize(cell.region_count());
    for (std::uint32_t region = 0; region < cell.areas.size(); ++region) {
        cell.areas[region] = area_among(pieces, cell.box(cell.boxes_of(region).first).lo);
    }
}

}  // namespace nav::detail

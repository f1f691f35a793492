#include "world/graph/cell_contact.h"

namespace nav::detail {
namespace {

/// Returns the lattice coordinate of a face of a cell's tile.
std::int32_t plane_of(const Cell& cell, int face) {
    return cell.origin[face / 2] + face_plane(cell.tile->extent, face);
}

bool tiles_are_apart(const Cell& low, const Cell& high, int axis) {
    return low.tile && high.tile && plane_of(low, 2 * axis + 1) != plane_of(high, 2 * axis);
}

/// Lists the faces of a cell's first `count` boxes that lie on one of its own. An open cell's are cut to what touches
/// the tile of `other`.
void gather_faces(const Cell& cell, std::uint32_t count, int face, const Cell& other, std::vector<BoxFace>& faces) {
    faces.clear();
    VoxelBox layer = whole_tile;
    if (!cell.tile) {
        layer.lo[face / 2] = face_plane(other.tile->extent, face ^ 1) - face % 2;
        layer.hi[face / 2] = layer.lo[face / 2] + 1;
    }
    for (std::uint32_t box = 0; box < count; ++box) {
        if (cell.tile) {
            if (touches_face(cell.tile->box(box), cell.tile->extent, face))
                faces.push_back(BoxFace::of(cell.tile->box(box), face / 2, box));
        } else if (const VoxelBox part = cell.open_boxes[box].relative_to(other.origin).clipped(layer); !part.empty()) {
            faces.push_back(BoxFace::of(TileBox::from(part), face / 2, box));
        }
    }
}

void show_face(const Cell& cell, int face, const Cell& other, ContactSide& side) {
    if (cell.tile && !cell.has_several_areas()) return side.show(*cell.tile, face);
    gather_faces(cell, cell.own_core_count(), face, other, side.core);
    side.layers.clear();
    // Only plain air has slivers, so the core boxes show all the free voxels of the other areas and of an open cell.
    FaceBits air = cell.tile ? cell.tile->free_on_face(face) : FaceBits{};
    std::uint32_t last = 0;
    for (const BoxFace& each : side.core) {
        if (cell.tile && cell.area_of(each.box) == 0) continue;
        const std::uint32_t region = cell.region_of(each.box);
        if (side.layers.empty() || region != last) side.layers.emplace_back();
        last = region;
        set_face_bits(each, side.layers.back());
    }
    if (!cell.tile) return;
    for (const FaceBits& layer : side.layers) {
        for (int v = 0; v < tile_size; ++v) air[v] &= ~layer[v];
    }
    side.layers.push_back(air);
}

}  // namespace

std::span<const CellContact::Portal> CellContact::between_cores(const Cell& low, const Cell& high, int axis) {
    if (!low.tile && !high.tile) return between_open(low, high);
    if (tiles_are_apart(low, high, axis)) return {};
    show_face(low, 2 * axis + 1, high, contact_.low);
    show_face(high, 2 * axis, low, contact_.high);
    contact_.find();
    const Cell& frame = low.tile ? low : high;
    const int depth = face_plane(frame.tile->extent, 2 * axis + (low.tile ? 1 : 0));
    for (const Contact::Joint& joint : contact_.joints) {
        Voxel voxel = voxel_on_face(2 * axis, depth, joint.u, joint.v);
        for (int each = 0; each < 3; ++each) voxel[each] += frame.origin[each];
        const auto above = high.box_at(voxel);
        --voxel[axis];
        if (const auto below = low.box_at(voxel); below && above)
            contact_.portals.push_back({{*below, *above}, joint.patch});
    }
    return contact_.portals;
}

std::span<const CellContact::Portal> CellContact::between_all(const Cell& low, const Cell& high, int axis) {
    if (!low.tile && !high.tile) return between_open(low, high);
    if (tiles_are_apart(low, high, axis)) return {};
    gather_faces(low, low.box_count(), 2 * axis + 1, high, contact_.low.core);
    gather_faces(high, high.box_count(), 2 * axis, low, contact_.high.core);
    pairs_.clear();
    match_faces(contact_.low.core, contact_.high.core, pairs_);
    contact_.portals.clear();
    for (const BoxPair& pair : pairs_) {
        contact_.portals.push_back({{contact_.low.core[pair.low].box, contact_.high.core[pair.high].box}});
    }
    return contact_.portals;
}

std::span<const CellContact::Portal> CellContact::within(const Cell& cell) {
    if (!cell.tile) return between_open(cell, cell);
    contact_.portals.clear();
    if (!cell.has_several_areas()) return {};
    const Adjacency adjacency = find_portals(cell.tile->core);
    for (std::uint32_t box = 0; box < cell.own_core_count(); ++box) {
        const std::uint32_t end = cell.core_of(cell.region_of(box)).second;
        for (const std::uint32_t other : adjacency.of(box)) {
            if (other >= end) contact_.portals.push_back({{box, other}});
        }
    }
    return contact_.portals;
}

std::span<const CellContact::Portal> CellContact::between_open(const Cell& low, const Cell& high) {
    contact_.portals.clear();
    for (std::uint32_t i = 0; i < low.own_core_count(); ++i) {
        for (std::uint32_t j = &low == &high ? i + 1 : 0; j < high.own_core_count(); ++j) {
            if (low.open_boxes[i].shares_face(high.open_boxes[j])) contact_.portals.push_back({{i, j}});
        }
    }
    return contact_.portals;
}

}  // namespace nav::detail

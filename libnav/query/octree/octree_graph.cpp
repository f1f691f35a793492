#include "query/octree/octree_graph.h"

namespace nav::detail {
namespace {

constexpr std::uint32_t unnumbered = std::numeric_limits<std::uint32_t>::max();

constexpr std::array<Voxel, 64> position_of_bit = [] {
    std::array<Voxel, 64> table{};
    for (std::size_t bit = 0; bit < table.size(); ++bit) table[bit] = morton_position(bit);
    return table;
}();

/// By axis, then by n from 0 to 4: the bits of a word whose position along that axis is below n.
constexpr std::array<std::array<std::uint64_t, 5>, 3> bits_below = [] {
    std::array<std::array<std::uint64_t, 5>, 3> table{};
    for (int axis = 0; axis < 3; ++axis) {
        for (int bit = 0; bit < 64; ++bit) {
            for (int n = position_of_bit[bit][axis] + 1; n <= 4; ++n) table[axis][n] |= std::uint64_t{1} << bit;
        }
    }
    return table;
}();

/// Returns the bits of the word at `corner`, each 2^shift voxels a side, that overlap `range`. At least one must.
std::uint64_t bits_in(const VoxelBox& range, const Voxel& corner, int shift) {
    std::uint64_t bits = ~std::uint64_t{0};
    for (int axis = 0; axis < 3; ++axis) {
        const int first = std::max((range.lo[axis] - corner[axis]) >> shift, 0);
        const int last = std::min((range.hi[axis] - 1 - corner[axis]) >> shift, 3);
        bits &= bits_below[axis][last + 1] & ~bits_below[axis][first];
    }
    return bits;
}

bool goes_by_octree(const Cell& cell) {
    return cell.tile && !cell.has_several_areas();
}

}  // namespace

void OctreeGraph::reset(const CellMap& cells) {
    cells_ = &cells;
    first_word_.reset(cells);
    page_.clear();
    numbers_.clear();
    nodes_.clear();
}

std::optional<std::uint32_t> OctreeGraph::node_at(const Voxel& voxel) {
    found_.clear();
    const Slot slot = cells_->find(voxel);
    if (slot != no_slot) collect(slot, VoxelBox::cube(voxel, 1));
    return found_.empty() ? std::nullopt : std::optional(found_.front());
}

std::span<const std::uint32_t> OctreeGraph::neighbours(std::uint32_t node) {
    found_.clear();
    const auto [box, slot, area] = nodes_[node];
    const Cell& cell = (*cells_)[slot];
    const VoxelBox whole = cell.bounds();
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        VoxelBox layer = box;
        layer.lo[axis] = face % 2 == 1 ? box.hi[axis] : box.lo[axis] - 1;
        layer.hi[axis] = layer.lo[axis] + 1;
        if (whole.lo[axis] <= layer.lo[axis] && layer.lo[axis] < whole.hi[axis]) {
            collect(slot, layer);
        } else if (cell.beyond[face] != no_slot) {
            collect(cell.beyond[face], layer);
        } else {
            cells_->for_each_in(layer, [&](Slot other) { collect(other, layer); });
        }
    }
    return found_;
}

void OctreeGraph::collect(Slot slot, const VoxelBox& range) {
    const Cell& cell = (*cells_)[slot];
    const std::uint32_t first_word = first_word_of(slot);
    if (goes_by_octree(cell)) {
        const VoxelBox within = range.clipped(cell.tile->extent.at(cell.origin)).relative_to(cell.origin);
        if (!within.empty()) collect_below<4>({cell, slot, first_word, within}, cell.tile->octree.root, 0, {});
        return;
    }
    for (std::uint32_t i = 0; i < cell.box_count(); ++i) {
        if (!cell.box(i).overlaps(range)) continue;
        std::uint32_t& number = number_of(first_word + i / 64, i % 64);
        if (number == unnumbered) {
            number = static_cast<std::uint32_t>(nodes_.size());
            nodes_.push_back({cell.box(i), slot, cell.area_of(i)});
        }
        found_.push_back(number);
    }
}

/// `masks` is the root, or brick or leaf number `index`; its bits are 2^shift voxels a side.
template <int shift>
void OctreeGraph::collect_below(const Probe& probe, const OctreeMasks& masks, std::uint32_t index,
                                const Voxel& corner) {
    const TileOctree& octree = probe.cell.tile->octree;
    const auto bricks = static_cast<std::uint32_t>(octree.bricks.size());
    const std::uint32_t word = probe.first_word + index + (shift == 4 ? 0 : 1) + (shift == 0 ? bricks : 0);
    const auto corner_of_bit = [&](int bit) {
        const Voxel& at = position_of_bit[bit];
        return Voxel{corner[0] + (at[0] << shift), corner[1] + (at[1] << shift), corner[2] + (at[2] << shift)};
    };
    for (std::uint64_t bits = bits_in(probe.range, corner, shift) & ~masks.solid; bits != 0;) {
        int bit = std::countr_zero(bits);
        bits &= bits - 1;
        if constexpr (shift > 0) {
            if ((masks.mixed >> bit & 1) != 0) {
                const std::uint32_t rank = std::popcount(masks.mixed & ((std::uint64_t{1} << bit) - 1));
                if constexpr (shift == 4) {
                    collect_below<2>(probe, octree.bricks[rank], rank, corner_of_bit(bit));
                } else {
                    const std::uint32_t leaf = octree.first_leaf[index] + rank;
                    collect_below<0>(probe, {0, octree.leaves[leaf]}, leaf, corner_of_bit(bit));
                }
                continue;
            }
        }
        // Eight free siblings are one node, which has the number of the first.
        const std::uint64_t siblings = std::uint64_t{255} << (bit & 56);
        const bool merged = ((masks.mixed | masks.solid) & siblings) == 0;
        if (merged) {
            bit &= 56;
            bits &= ~siblings;
        }
        std::uint32_t& number = number_of(word, bit);
        if (number == unnumbered) {
            number = static_cast<std::uint32_t>(nodes_.size());
            const Voxel& origin = probe.cell.origin;
            const Voxel lo = corner_of_bit(bit);
            const VoxelBox cube =
                VoxelBox::cube({origin[0] + lo[0], origin[1] + lo[1], origin[2] + lo[2]}, (merged ? 2 : 1) << shift);
            nodes_.push_back(
                {cube.clipped(probe.cell.tile->extent.at(origin)), probe.slot, probe.cell.area_of_region(0)});
        }
        found_.push_back(number);
    }
}

std::uint32_t OctreeGraph::first_word_of(Slot slot) {
    if (first_word_.claim(slot, page_.size())) {
        const Cell& cell = (*cells_)[slot];
        const std::size_t words = goes_by_octree(cell)
                                      ? cell.tile->octree.bricks.size() + cell.tile->octree.leaves.size()
                                      : cell.box_count() / 64;
        page_.resize(page_.size() + 1 + words, unnumbered);
    }
    return first_word_[slot];
}

std::uint32_t& OctreeGraph::number_of(std::uint32_t word, std::uint32_t bit) {
    if (page_[word] == unnumbered) {
        page_[word] = static_cast<std::uint32_t>(numbers_.size());
        numbers_.resize(numbers_.size() + 64, unnumbered);
    }
    return numbers_[page_[word] + bit];
}

}  // namespace nav::detail

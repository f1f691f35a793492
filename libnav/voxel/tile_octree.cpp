#include "voxel/tile_octree.h"

namespace nav::detail {
namespace {

/// The position of each of a node's 64 grandchildren.
constexpr std::array<Voxel, 64> grandchildren = [] {
    std::array<Voxel, 64> table{};
    for (std::size_t i = 0; i < table.size(); ++i) table[i] = morton_position(i);
    return table;
}();

Voxel grandchild_origin(const Voxel& origin, int bit, int size) {
    const Voxel& step = grandchildren[bit];
    return {origin[0] + step[0] * size, origin[1] + step[1] * size, origin[2] + step[2] * size};
}

constexpr std::uint64_t swap_bits(std::uint64_t word, std::uint64_t mask, int distance) {
    const std::uint64_t differing = (word ^ word >> distance) & mask;
    return word ^ differing ^ differing << distance;
}

// Three exchanges of two index bits convert a leaf between row order, x + 4 y + 16 z, and Morton order.
constexpr std::uint64_t index_bits_1_2 = 0x0c0c0c0c0c0c0c0c;
constexpr std::uint64_t index_bits_2_4 = 0x0000f0f00000f0f0;
constexpr std::uint64_t index_bits_3_4 = 0x0000ff000000ff00;

constexpr std::uint64_t rows_to_morton(std::uint64_t word) {
    return swap_bits(swap_bits(swap_bits(word, index_bits_1_2, 2), index_bits_2_4, 12), index_bits_3_4, 8);
}
constexpr std::uint64_t morton_to_rows(std::uint64_t word) {
    return swap_bits(swap_bits(swap_bits(word, index_bits_3_4, 8), index_bits_2_4, 12), index_bits_1_2, 2);
}

std::uint64_t read_leaf(const TileBits& bits, const Voxel& at) {
    const std::uint64_t* const rows = &bits.row(at[1], at[2]);
    std::uint64_t word = 0;
    for (int i = 0; i < 16; ++i) word |= (rows[(i & 3) + (i >> 2) * tile_size] >> at[0] & 15) << (4 * i);
    return rows_to_morton(word);
}

void write_leaf(std::uint64_t leaf, const Voxel& at, TileBits& bits) {
    const std::uint64_t word = morton_to_rows(leaf);
    for (int i = 0; i < 16; ++i) bits.row(at[1] + (i & 3), at[2] + (i >> 2)) |= (word >> (4 * i) & 15) << at[0];
}

/// For each axis and each position from 0 to 3 along it, the mask of a node's grandchildren there.
constexpr std::array<std::array<std::uint64_t, 4>, 3> in_layer = [] {
    std::array<std::array<std::uint64_t, 4>, 3> table{};
    for (int axis = 0; axis < 3; ++axis) {
        for (int bit = 0; bit < 64; ++bit) table[axis][grandchildren[bit][axis]] |= std::uint64_t{1} << bit;
    }
    return table;
}();

/// Returns the four bits along u at one v of a leaf's layer. `rows` is the leaf in row order.
std::uint64_t row_in_layer(std::uint64_t rows, int axis, int depth, int v) {
    if (axis == 1) return rows >> (4 * depth + 16 * v) & 15;
    if (axis == 2) return rows >> (4 * v + 16 * depth) & 15;
    const std::uint64_t spaced = rows >> (depth + 16 * v) & 0x1111;
    return (spaced | spaced >> 3 | spaced >> 6 | spaced >> 9) & 15;
}

template <class Visit>
void for_each_bit(std::uint64_t mask, Visit visit) {
    for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

/// Classifies every 4-voxel node, a strip of sixteen at a time. The result is in Morton order of bricks.
std::array<OctreeMasks, 64> classify_bricks(const TileBits& bits) {
    constexpr std::uint64_t first_of_four = 0x1111111111111111;
    // This moves the lowest bits of four nibbles to the Morton bits 0, 1, 8 and 9.
    const auto along_x = [](std::uint64_t m) { return (m | m >> 3) % 4 | ((m >> 8 | m >> 11) % 4) << 8; };
    std::array<OctreeMasks, 64> bricks{};
    for (int z = 0; z < tile_size; z += 4) {
        for (int y = 0; y < tile_size; y += 4) {
            std::uint64_t any = 0;
            std::uint64_t all = ~std::uint64_t{0};
            for (int i = 0; i < 16; ++i) {
                any |= bits.row(y + (i & 3), z + (i >> 2));
                all &= bits.row(y + (i & 3), z + (i >> 2));
            }
            if (any == 0) continue;
            const std::uint64_t solid = all & all >> 1 & all >> 2 & all >> 3 & first_of_four;
            const std::uint64_t mixed = (any | any >> 1 | any >> 2 | any >> 3) & first_of_four & ~solid;
            const std::uint64_t strip = morton_code({0, y / 4, z / 4});
            for (int x = 0; x < 4; ++x) {
                OctreeMasks& brick = bricks[strip >> 6 | spread_bits(x)];
                brick.mixed |= along_x(mixed >> (16 * x)) << (strip & 63);
                brick.solid |= along_x(solid >> (16 * x)) << (strip & 63);
            }
        }
    }
    return bricks;
}

}  // namespace

TileOctree TileOctree::from_bits(const TileBits& bits) {
    const std::array<OctreeMasks, 64> classified = classify_bricks(bits);
    TileOctree tree;
    for (int i = 0; i < 64; ++i) {
        if (classified[i].solid == ~std::uint64_t{0}) {
            tree.root.solid |= std::uint64_t{1} << i;
        } else if ((classified[i].mixed | classified[i].solid) != 0) {
            tree.root.mixed |= std::uint64_t{1} << i;
        }
    }
    tree.bricks.reserve(std::popcount(tree.root.mixed));
    for_each_bit(tree.root.mixed, [&](int brick) { tree.bricks.push_back(classified[brick]); });
    tree.leaves.reserve(tree.index_leaves());
    for_each_bit(tree.root.mixed, [&](int brick) {
        const Voxel origin = grandchild_origin({}, brick, 16);
        for_each_bit(classified[brick].mixed,
                     [&](int leaf) { tree.leaves.push_back(read_leaf(bits, grandchild_origin(origin, leaf, 4))); });
    });
    return tree;
}

std::size_t TileOctree::index_leaves() {
    first_leaf.resize(bricks.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < bricks.size(); ++i) {
        first_leaf[i] = static_cast<std::uint16_t>(count);
        count += std::popcount(bricks[i].mixed);
    }
    return count;
}

std::array<std::uint64_t, tile_size> TileOctree::blocked_in_layer(int axis, int depth) const {
    std::array<std::uint64_t, tile_size> bits{};
    const int u = axis == 0 ? 1 : 0;
    const int v = axis == 2 ? 1 : 2;
    const std::uint64_t of_root = in_layer[axis][depth >> 4];
    const std::uint64_t of_brick = in_layer[axis][depth >> 2 & 3];
    const auto fill = [&](const Voxel& at, int size) {
        for (int row = 0; row < size; ++row) bits[at[v] + row] |= bit_run(at[u], at[u] + size);
    };
    for_each_bit(root.solid & of_root, [&](int brick) { fill(grandchild_origin({}, brick, 16), 16); });
    for_each_bit(root.mixed & of_root, [&](int brick) {
        const Voxel origin = grandchild_origin({}, brick, 16);
        const std::uint32_t number = rank(root.mixed, brick);
        const OctreeMasks& masks = bricks[number];
        for_each_bit(masks.solid & of_brick, [&](int node) { fill(grandchild_origin(origin, node, 4), 4); });
        for_each_bit(masks.mixed & of_brick, [&](int node) {
            const Voxel at = grandchild_origin(origin, node, 4);
            const std::uint64_t rows = morton_to_rows(leaves[first_leaf[number] + rank(masks.mixed, node)]);
            for (int row = 0; row < 4; ++row) bits[at[v] + row] |= row_in_layer(rows, axis, depth & 3, row) << at[u];
        });
    });
    return bits;
}

void TileOctree::expand_into(TileBits& bits) const {
    for_each_bit(root.solid, [&](int brick) { bits.set(VoxelBox::cube(grandchild_origin({}, brick, 16), 16)); });
    auto masks = bricks.begin();
    auto leaf = leaves.begin();
    for_each_bit(root.mixed, [&](int brick) {
        const Voxel origin = grandchild_origin({}, brick, 16);
        for_each_bit(masks->solid, [&](int node) { bits.set(VoxelBox::cube(grandchild_origin(origin, node, 4), 4)); });
        for_each_bit(masks->mixed, [&](int node) { write_leaf(*leaf++, grandchild_origin(origin, node, 4), bits); });
        ++masks;
    });
}

}  // namespace nav::detail

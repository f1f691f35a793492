#include <set>

#include "support/catch.h"
#include "support/reference.h"
#include "support/scenes.h"
#include "voxel/tile_building.h"

namespace nav::detail {
namespace {

VoxelBox random_box(test::Random& random, int largest) {
    VoxelBox box;
    for (int axis = 0; axis < 3; ++axis) {
        box.lo[axis] = static_cast<int>(random.below(tile_size));
        box.hi[axis] = box.lo[axis] + 1 + static_cast<int>(random.below(largest));
    }
    return box.clipped(whole_tile);
}

/// Lumps of all sizes, a wall that parts the tile, and two layers of noise that crowd one plane with faces.
TileBits random_bits(test::Random& random) {
    TileBits bits;
    for (int i = 0; i < 40; ++i) bits.set(random_box(random, i < 3 ? 40 : 8));
    bits.set(VoxelBox{{0, 20, 0}, {64, 21, 64}});
    for (int y = 0; y < 32; ++y) {
        for (int z = 40; z < 42; ++z) bits.row(y, z) |= random.next();
    }
    return bits;
}

int plain_free_node_shift(const TileBits& blocked, const Voxel& voxel) {
    for (int shift = 0; shift < tile_shift; ++shift) {
        TileBits node;
        node.set(VoxelBox::cube({voxel[0] >> shift << shift, voxel[1] >> shift << shift, voxel[2] >> shift << shift},
                                1 << shift));
        node &= blocked;
        if (node.count() > 0) return shift - 1;
    }
    return tile_shift - 1;
}

TileBits ball_bits(test::Random& random) {
    TileBits bits;
    for (int ball = 0; ball < 6; ++ball) {
        const Vec3 centre = random.point_in(bounds_of(whole_tile));
        for (int i = 0; i < 64 * 64 * 64; ++i) {
            const VoxelBox voxel = VoxelBox::cube({i % 64, i / 64 % 64, i / 4096}, 1);
            if (distance(bounds_of(voxel).min, centre) < 13) bits.set(voxel);
        }
    }
    return bits;
}

std::multiset<std::uint32_t> set_of(const NarrowSpan& numbers) {
    std::multiset<std::uint32_t> set;
    for (std::size_t i = 0; i < numbers.size(); ++i) set.insert(numbers[i]);
    return set;
}

std::multiset<std::uint32_t> boxes_touching(const Tile& tile, std::uint32_t box, std::uint32_t count) {
    std::multiset<std::uint32_t> touching;
    for (std::uint32_t other = 0; other < count; ++other) {
        if (tile.box(box).at().shares_face(tile.box(other).at())) touching.insert(other);
    }
    return touching;
}

/// Holds the boxes to the voxels, the portals to a test of all pairs, and the regions to a flood fill.
void check_describes(const Tile& tile, const TileBits& blocked, const TileCoverage& coverage) {
    TileBits free;
    coverage.set(free);
    for (int row = 0; row < TileBits::row_count; ++row) free.rows()[row] &= ~blocked.rows()[row];
    TileBits in_boxes;
    double volume = 0;
    for (std::uint32_t box = 0; box < tile.box_count(); ++box) {
        in_boxes.set(tile.box(box).at());
        volume += tile.box(box).at().volume();
    }
    CHECK(in_boxes == free);
    CHECK(volume == free.count());

    test::Grid grid({{0, 0, 0}, {64, 64, 64}}, 1);
    for (std::size_t i = 0; i < grid.size(); ++i) {
        if (!free.test(grid.cell(i))) grid.block(grid.cell(i));
    }
    const std::vector<std::uint32_t> flooded = grid.flood_fill();
    std::set<std::pair<std::uint32_t, std::uint32_t>> labels;
    for (std::uint32_t box = 0; box < tile.box_count(); ++box) {
        const VoxelBox shape = tile.box(box).at();
        REQUIRE(set_of(tile.all_portals().of(box)) == boxes_touching(tile, box, tile.box_count()));
        if (box < tile.core_count()) {
            REQUIRE(set_of(tile.core_portals.of(box)) == boxes_touching(tile, box, tile.core_count()));
        } else {
            REQUIRE(shape.shares_face(tile.box(tile.parent_of(box)).at()));
        }
        REQUIRE(tile.box_at(shape.lo) == box);
        labels.emplace(tile.region_of(box), flooded[grid.index_of(shape.lo)]);
    }
    CHECK(labels.size() == tile.region_count());
    CHECK(tile.region_count() == std::ranges::max(flooded));
}

}  // namespace

TEST_CASE("an octree holds the bits it was made from") {
    test::Random random(GENERATE(1, 2, 3));
    const TileBits blocked = random_bits(random);
    const TileOctree octree = TileOctree::from_bits(blocked);
    TileBits expanded;
    octree.expand_into(expanded);
    CHECK(expanded == blocked);
    for (int i = 0; i < 300; ++i) {
        const Voxel voxel = random_box(random, 1).lo;
        REQUIRE(octree.free_node_shift(voxel[0], voxel[1], voxel[2]) == plain_free_node_shift(blocked, voxel));
    }
}

TEST_CASE("boxes, portals and regions describe exactly the free voxels") {
    test::Random random(GENERATE(4, 5));
    const std::vector<VoxelBox> volumes{{{0, 0, 3}, {64, 50, 64}}, {{10, 0, 0}, {30, 64, 60}}};
    const TileCoverage coverage(volumes, {0, 0, 0});
    TileBits blocked = random_bits(random);
    coverage.restrict(blocked);
    TileBits used_up = blocked;
    const Tile tile = build_tile(used_up, coverage);
    CHECK(tile.core_count() < tile.box_count());
    check_describes(tile, blocked, coverage);
}

TEST_CASE("a tile that is carved describes the free voxels as well as a new one") {
    test::Random random(GENERATE(8, 9, 10));
    const TileCoverage coverage({&whole_tile, 1}, {0, 0, 0});
    TileBits blocked = ball_bits(random);
    TileBits bits = blocked;
    Tile tile = build_tile(bits, coverage);
    for (int round = 0; round < 3; ++round) {
        // The last change is a wall that parts the tile.
        const std::vector<VoxelBox> changed{round == 2 ? VoxelBox{{31, 0, 0}, {32, 64, 64}} : random_box(random, 20),
                                            random_box(random, 6)};
        for (const VoxelBox& box : changed) blocked.set(box);
        bits = blocked;
        tile = carve_tile(tile, changed, bits, coverage);
        check_describes(tile, blocked, coverage);
    }
}

TEST_CASE("the steps along curved surfaces are left out of the core, unless a voxel of theirs is asked for") {
    test::Random random(11);
    const TileCoverage coverage({&whole_tile, 1}, {0, 0, 0});
    const TileBits blocked = ball_bits(random);
    TileBits bits = blocked;
    const Tile tile = build_tile(bits, coverage);
    CHECK(tile.made_slivers.peek() == nullptr);
    CHECK(3 * tile.core_count() < tile.box_count());

    const Voxel voxel = tile.box(tile.box_count() - 1).at().lo;
    CHECK(!tile.core_box_at(voxel));
    const Tile wider = with_core_at(tile, {&voxel, 1});
    CHECK(wider.core_box_at(voxel));
    check_describes(wider, blocked, coverage);
}

TEST_CASE("a tile of noise has a portal wherever two of its boxes' voxels share a face") {
    test::Random random(7);
    TileBits bits;
    for (int i = 0; i < 12 * 64; ++i) bits.rows()[i] = random.next();
    const Tile tile = build_tile(bits, TileCoverage({&whole_tile, 1}, {0, 0, 0}));
    REQUIRE(tile.box_count() > 8000);
    for (int i = 0; i < 60; ++i) {
        const auto box = static_cast<std::uint32_t>(i < 5 ? i : random.below(tile.box_count()));
        REQUIRE(set_of(tile.all_portals().of(box)) == boxes_touching(tile, box, tile.box_count()));
    }
}

TEST_CASE("a chequered tile has a region for each free voxel and no portal") {
    TileBits blocked;
    for (int i = 0; i < TileBits::row_count; ++i) blocked.rows()[i] = 0x5555555555555555ULL << ((i + i / 64) % 2);
    const Tile tile = build_tile(blocked, TileCoverage({&whole_tile, 1}, {0, 0, 0}));
    CHECK(tile.region_count() == 64 * 64 * 32);
    CHECK(tile.all_portals().neighbours.size() == 0);
}

TEST_CASE("overlapping volumes become disjoint boxes over the same voxels") {
    test::Random random(6);
    for (int round = 0; round < 30; ++round) {
        std::vector<VoxelBox> boxes;
        TileBits expected;
        for (int i = 0; i < 6; ++i) expected.set(boxes.emplace_back(random_box(random, 50)));
        TileBits covered;
        double volume = 0;
        for (const VoxelBox& box : disjoint_cover(boxes)) {
            covered.set(box);
            volume += box.volume();
        }
        REQUIRE(covered == expected);
        REQUIRE(volume == expected.count());
    }
    CHECK(disjoint_cover({{{0, 0, 0}, {4, 4, 4}}, {{8, 0, 0}, {9, 4, 4}}, {{3, 0, 0}, {8, 4, 4}}}).size() == 1);
}

TEST_CASE("a region's routes know the detour between its gates") {
    // Two doors in one face of the tile, parted by a wall that reaches 50 voxels in.
    const VoxelBox slab{{0, 1, 1}, {63, 3, 63}};
    TileBits blocked;
    blocked.set(VoxelBox{{0, 1, 30}, {50, 3, 34}});
    const Tile tile = build_tile(blocked, TileCoverage({&slab, 1}, {0, 0, 0}));
    const TileRoutes::Region* routes = tile.routes().find(0);
    REQUIRE(routes != nullptr);
    REQUIRE(routes->gate_count == 2);
    CHECK(tile.routes().gate_at(*routes, {{0, 1, 5}, {0, 2, 6}}) !=
          tile.routes().gate_at(*routes, {{0, 1, 50}, {0, 2, 51}}));
    const double way = 2 * std::hypot(50, 14.5) + 4;
    CHECK(tile.routes().detour(*routes, 0, 1) == Approx(way - 33).epsilon(0.15));
}

}  // namespace nav::detail

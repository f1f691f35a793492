#include "raster/rasteriser.h"

#include <hwy/targets.h>

#include <map>
#include <numeric>
#include <set>

#include "geometry/distance.h"
#include "geometry/morton.h"
#include "raster/binning.h"
#include "support/catch.h"
#include "support/reference.h"
#include "support/scenes.h"
#include "voxel/slabs.h"

namespace nav::detail {
namespace {

/// The plain version: every voxel against every slab, with no rows, lanes or short cuts.
TileBits rasterise_plainly(const test::Triangles& triangles, const Voxel& origin, const AgentProfile& agent) {
    TileBits blocked;
    for (const Triangle& triangle : triangles) {
        const VoxelBox near = voxels_near(bounds_of(triangle), agent, VoxelBox::cube(origin, tile_size));
        const LocalTriangle local(triangle, near, agent);
        Axes axes;
        local.list_axes(axes);
        std::vector<Slab> slabs(axes.count);
        for (std::size_t i = 0; i < axes.count; ++i) slabs[i] = local.slab_along(axes[i]);
        const auto in_all = [&](float x, float y, float z) {
            return std::ranges::all_of(slabs, [&](const Slab& slab) {
                if (slab.effect != Slab::cuts) return slab.effect != Slab::misses;
                const float shift = slab.per_y * y + slab.per_z * z;
                return slab.low + shift < x && x < slab.high + shift;
            });
        };
        const VoxelBox box = near.relative_to(origin);
        for (int z = box.lo[2]; z < box.hi[2]; ++z) {
            for (int y = box.lo[1]; y < box.hi[1]; ++y) {
                for (int x = box.lo[0]; x < box.hi[0]; ++x) {
                    const Vec3 step = corner_of({x, y, z}) - corner_of(box.lo);
                    if (in_all(float(step.x), float(step.y), float(step.z))) blocked.set(Voxel{x, y, z});
                }
            }
        }
    }
    return blocked;
}

TriangleSet set_of(const test::Triangles& triangles, const AgentProfile& agent) {
    TriangleSet set{triangles, agent};
    for (const Triangle& triangle : triangles) {
        set.measure_next(bounds_of(triangle), VoxelBox::cube(root_origin, 1 << root_shift));
    }
    return set;
}

TileBits rasterise_all(const test::Triangles& triangles, const Voxel& origin, const AgentProfile& agent) {
    std::vector<std::uint32_t> all(triangles.size());
    std::iota(all.begin(), all.end(), 0U);
    TileBits blocked;
    rasterise(set_of(triangles, agent), all, origin, blocked);
    return blocked;
}

Bounds tile_bounds(const Voxel& origin, double voxel_size) {
    return {corner_of(origin) * voxel_size, (corner_of(origin) + Vec3{64, 64, 64}) * voxel_size};
}

}  // namespace

TEST_CASE("every instruction set gives the bits of the plain rasteriser") {
    const AgentProfile agent{.radius = GENERATE(0.25, 0.9), .voxel_size = 0.5};
    const Voxel origin{-64, 128, 0};
    test::Random random(7);
    const test::Triangles soup = test::random_soup(random, tile_bounds(origin, 0.5), 300, 12);
    const TileBits expected = rasterise_plainly(soup, origin, agent);
    REQUIRE(expected.count() > 1000);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        INFO(hwy::TargetName(target));
        CHECK(rasterise_all(soup, origin, agent) == expected);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("voxels that are set beforehand change no others") {
    const AgentProfile agent{.radius = 0.9, .voxel_size = 0.5};
    test::Random random(9);
    const test::Triangles soup = test::random_soup(random, tile_bounds({}, 0.5), 300, 12);
    std::vector<std::uint32_t> all(soup.size());
    std::iota(all.begin(), all.end(), 0U);
    // Thin layers stay clear, at the tile's faces and at every place within a vector.
    TileBits before;
    before.set(whole_tile);
    for (int y = 0; y < tile_size; y += 9) before.clear({{y / 2, y, 0}, {y / 2 + 30, y + 1, tile_size}});
    TileBits expected = rasterise_plainly(soup, {}, agent);
    expected |= before;
    REQUIRE(expected.count() > before.count() + 1000);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        INFO(hwy::TargetName(target));
        TileBits blocked = before;
        rasterise(set_of(soup, agent), all, {}, blocked);
        CHECK(blocked == expected);
    }
    hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("the rasteriser blocks all that the exact rule does and little more") {
    const AgentProfile agent{.radius = GENERATE(0.1, 0.25, 0.5, 1.5), .voxel_size = 0.5};
    const Voxel origin = GENERATE(Voxel{0, 0, 0}, Voxel{2'000'000, -64, -2'000'000});
    const Bounds volume = tile_bounds(origin, 0.5);
    test::Random random(8);
    const test::Triangles soup = test::random_soup(random, volume, 25, 10);
    test::Grid exact(volume, 0.5);
    exact.block_near(soup, agent.keep_out());

    const TileBits blocked = rasterise_all(soup, origin, agent);
    int missed = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) {
        const Voxel cell = exact.cell(i);
        missed += exact.blocked(cell) && !blocked.test({cell[0] & 63, cell[1] & 63, cell[2] & 63}) ? 1 : 0;
    }
    CAPTURE(agent.radius);
    CHECK(missed == 0);
    // A soup is all loose edges, where the excess is: it has about twice that of a level.
    CHECK(blocked.count() <= 1.04 * static_cast<double>(exact.blocked_count()));
}

TEST_CASE("a voxel at exactly the keep-out distance is free") {
    test::Triangles floor;
    test::add_wall(floor, {{-10, 10.5, -10}, {90, 10.5, 90}});
    TileBits expected;
    expected.set(VoxelBox{{0, 10, 0}, {64, 11, 64}});
    CHECK(rasterise_all(floor, {0, 0, 0}, {.radius = 0.25, .clearance = 0.25, .voxel_size = 1}) == expected);
}

TEST_CASE("binning lists a triangle in every tile that it blocks and not in all of its box") {
    const AgentProfile agent{.radius = 0.5, .voxel_size = 1};
    const VoxelBox volume{{-192, -192, -192}, {192, 192, 192}};
    const test::Triangles slope{{{-190, -190, -190}, {190, 150, -100}, {-100, 190, 190}}};
    const TileBins bins = bin_triangles(set_of(slope, agent), {&volume, 1});
    std::size_t touched = 0;
    for (int i = 0; i < 216; ++i) {
        const Voxel origin{i % 6 * 64 - 192, i / 6 % 6 * 64 - 192, i / 36 * 64 - 192};
        if (rasterise_all(slope, origin, agent).count() == 0) continue;
        ++touched;
        CHECK(std::ranges::binary_search(bins.codes, tile_code(origin)));
    }
    CHECK(touched > 20);
    CHECK(bins.codes.size() < 3 * touched);
}

TEST_CASE("a stack's bin lists once each triangle of its tiles") {
    const int up = GENERATE(1, 2);
    const VoxelBox volume{{-128, -128, -128}, {128, 128, 128}};
    test::Random random(10);
    const test::Triangles soup = test::random_soup(random, bounds_of(volume), 100, 90);
    const TriangleSet set = set_of(soup, {.radius = 0.5, .voxel_size = 1});
    const TileBins tiles = bin_triangles(set, {&volume, 1});
    std::map<std::uint64_t, std::set<std::uint32_t>> expected;
    for (std::size_t tile = 0; tile < tiles.codes.size(); ++tile) {
        Voxel corner = tile_origin(tiles.codes[tile]);
        corner[up] = 0;
        expected[tile_code(corner)].insert(tiles.in(tile).begin(), tiles.in(tile).end());
    }
    const TileBins stacks = bin_triangles(set, {&volume, 1}, {}, up);
    REQUIRE(stacks.codes.size() == expected.size());
    for (std::size_t stack = 0; stack < stacks.codes.size(); ++stack)
        CHECK(std::ranges::equal(stacks.in(stack), expected[stacks.codes[stack]]));
}

}  // namespace nav::detail

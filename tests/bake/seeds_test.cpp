#include "base/failure.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

struct SeededBake {
    SeededBake(const Bounds& volume, const Triangles& scene, std::vector<Vec3> seeds, std::vector<Bounds> keep = {})
        : baked(detail::unwrap(
              bake_chunk({"level", unit_agent(), {volume}, std::move(seeds), std::move(keep)}, scene, 1))),
          world(load_world(unit_agent(), {&baked, 1}).snapshot()) {}

    [[nodiscard]] bool is_free(const Vec3& point) const {
        Query query;
        return path_between(query, world, point, point).status == PathStatus::found;
    }

    BakedChunk baked;
    Snapshot world;
};

constexpr Bounds yard{{0, 0, 0}, {80, 24, 24}};
constexpr Vec3 in_first_rock{15, 10, 10};
constexpr Vec3 in_second_rock{64, 10, 10};
constexpr Vec3 in_the_open{2, 2, 2};

/// The second box lies across a tile boundary.
Triangles two_rocks() {
    Triangles scene;
    add_box(scene, {{10, 5, 5}, {20, 15, 15}});
    add_box(scene, {{58, 5, 5}, {70, 15, 15}});
    return scene;
}

TEST_CASE("seeds drop exactly the space that a flood fill from them does not reach") {
    const SeededBake plain(yard, two_rocks(), {});
    const SeededBake seeded(yard, two_rocks(), {in_the_open});
    CHECK(plain.is_free(in_first_rock));
    CHECK(plain.baked.dropped_voxels == 0);
    const Grid before = read_voxels(plain.world, yard);
    const Grid after = read_voxels(seeded.world, yard);
    const std::vector<std::uint32_t> fill = before.flood_fill();
    const std::uint32_t reached = fill[before.index_of(before.cell_at(in_the_open))];
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < fill.size(); ++i) wrong += after.blocked(after.cell(i)) == (fill[i] == reached) ? 1 : 0;
    CHECK(wrong == 0);
    CHECK(seeded.baked.dropped_voxels == after.blocked_count() - before.blocked_count());
}

TEST_CASE("seeds drop a hollow rock that is large enough to hold open nodes") {
    Triangles rock;
    add_box(rock, {{120, 120, 120}, {264, 264, 264}});
    const SeededBake seeded({{100, 100, 100}, {280, 280, 280}}, rock, {{105, 105, 105}});
    CHECK(seeded.baked.dropped_voxels == 142 * 142 * 142);
    CHECK(!seeded.is_free({190, 190, 190}));
    CHECK(!seeded.is_free({124, 190, 190}));
    Query query;
    const Vec3 from{105, 190, 190};
    const Vec3 to{275, 190, 190};
    check_clear_path(path_between(query, seeded.world, from, to), from, to, seeded.world, rock);
}

TEST_CASE("space at the border or in another volume is kept without a seed") {
    const SeededBake inside(yard, two_rocks(), {in_first_rock});
    CHECK(inside.is_free(in_first_rock));
    CHECK(inside.is_free(in_the_open));
    CHECK(!inside.is_free(in_second_rock));
    const SeededBake entered(yard, two_rocks(), {in_the_open}, {{{62, 8, 8}, {66, 12, 12}}});
    CHECK(entered.is_free(in_second_rock));
    CHECK(!entered.is_free(in_first_rock));
}

TEST_CASE("a seed on a floor keeps the space on its own side") {
    const double height = GENERATE(5.01, 5.3, 4.99);
    const SeededBake seeded(yard, two_rocks(), {{15, height, 10}});
    CHECK(seeded.baked.blocked_seeds.empty());
    CHECK(seeded.is_free(in_first_rock) == (height > 5));
    CHECK(!seeded.is_free(in_second_rock));
}

TEST_CASE("a blocked seed is reported, and alone it drops nothing") {
    Triangles scene = two_rocks();
    add_box(scene, {{39.6, 9.6, 9.6}, {40.4, 10.4, 10.4}});
    const SeededBake alone(yard, scene, {{40, 10, 10}, {500, 0, 0}});
    CHECK(alone.baked.blocked_seeds == std::vector<std::size_t>{0, 1});
    CHECK(alone.is_free(in_first_rock));
    const SeededBake with_another(yard, scene, {in_the_open, {40, 10, 10}});
    CHECK(with_another.baked.blocked_seeds == std::vector<std::size_t>{1});
    CHECK(!with_another.is_free(in_first_rock));
}

TEST_CASE("a seed exactly on a surface keeps both sides, whichever way it faces") {
    const Vec3 seed = GENERATE(Vec3{15, 5, 10}, Vec3{15, 15, 10}, Vec3{10, 10, 10}, Vec3{10, 5, 5});
    const SeededBake seeded(yard, two_rocks(), {seed});
    CHECK(seeded.is_free(in_first_rock));
    CHECK(!seeded.is_free(in_second_rock));
}

}  // namespace
}  // namespace nav::test

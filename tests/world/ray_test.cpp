#include "world/graph/ray.h"

#include "authoring/bake/chunk_baker.h"
#include "base/failure.h"
#include "inspect/verify/verify.h"
#include "support/catch.h"
#include "support/scenes.h"
#include "world/graph/world_state.h"

namespace nav::detail {
namespace {

Snapshot voxel_world(const std::vector<Bounds>& volumes, const std::vector<Voxel>& blocked) {
    const ChunkSettings settings{"map", {.voxel_size = 1}, volumes};
    Workers workers(1);
    World world = unwrap(World::create(settings.agent));
    unwrap(world.load_chunk(bake_voxels(settings, blocked, workers).baked.chunk));
    return world.snapshot();
}

std::optional<double> cast(const Snapshot& world, const Vec3& from, const Vec3& to) {
    return first_obstruction(Access::state(world).cells, from, to);
}

}  // namespace

TEST_CASE("rays stop where they first meet a blocked voxel") {
    test::Random random(GENERATE(12, 13));
    const Bounds volume{{-150, -70, -30}, {290, 100, 75}};
    const Bounds clutter{{-20, -20, -20}, {70, 20, 20}};
    std::vector<Voxel> blocked(2000);
    for (Voxel& voxel : blocked) voxel = voxel_at(random.point_in(clutter));
    const Snapshot world = voxel_world({volume}, blocked);
    int hits = 0;
    for (int i = 0; i < 200; ++i) {
        const Vec3 from = random.point_in(volume);
        const Vec3 to = lerp(from, random.point_in(clutter), random.between(0.8, 1.6));
        double expected = clip_segment(from, to, volume)->to;
        for (const Voxel& voxel : blocked) {
            if (const auto in = clip_segment(from, to, bounds_of(VoxelBox::cube(voxel, 1)))) {
                expected = std::min(expected, in->from);
            }
        }
        hits += expected < 1 ? 1 : 0;
        REQUIRE(cast(world, from, to).value_or(1) == Approx(expected).margin(1e-9));
    }
    CHECK((hits > 30 && hits < 170));
}

TEST_CASE("rays along faces and through corners end with the right answer") {
    const int far = GENERATE(0, 63, -1'000'000);
    const auto at = [&](double x, double y, double z) { return Vec3{x + far, y + far, z + far}; };
    // These two meet along an edge.
    const Snapshot world = voxel_world({{at(-9, -9, -9), at(9, 9, 9)}}, {{far + 1, far, far}, {far, far + 1, far}});
    CHECK(cast(world, at(0.5, 0.5, 0.5), at(1.5, 1.5, 0.5)) == 0.5);
    CHECK(cast(world, at(1.5, 1.5, 0.5), at(0.5, 0.5, 0.5)) == 0.5);
    CHECK(cast(world, at(-8, 0, 0), at(8, 0, 0)) == 9.0 / 16);
    CHECK(!cast(world, at(-8, 2, 0), at(8, 2, 0)));
    CHECK(!cast(world, at(8, 8, 8), at(2, 2, 2)));
    CHECK(!cast(world, at(3, 3, 3), at(3, 3, 3)));
    CHECK(cast(world, at(1, 0, 0), at(1, 0, 0)) == 0);
    CHECK(cast(world, at(5, 5, 5), at(13, 5, 5)) == 0.5);
}

TEST_CASE("verification finds a path that is too near or leaves free space") {
    test::Triangles scene;
    test::add_wall(scene, {{10, 0, 0}, {10, 10, 20}});
    const ChunkSettings settings{"wall", {.radius = 0.5}, {{{0, 0, 0}, {20, 20, 20}}}};
    const BakedChunk baked = unwrap(bake_chunk(settings, scene, 1));
    World world = unwrap(World::create(settings.agent));
    unwrap(world.load_chunk(baked.chunk, baked.collision));
    const auto over_at = [&](double y) {
        return verify_path(world.snapshot(), std::vector<Vec3>{{2, 2, 5}, {2, y, 5}, {18, y, 5}});
    };
    CHECK(!over_at(11));
    CHECK(over_at(10.4).value().kind == Violation::Kind::clearance);
    CHECK(over_at(10.4).value().segment == 1);
    CHECK(over_at(10.4).value().distance == Approx(0.4));
    CHECK(over_at(10.9).value().kind == Violation::Kind::voxel);
    CHECK(over_at(21).value().segment == 0);

    unwrap(world.load_chunk(baked.chunk));
    CHECK_THROWS_AS(over_at(11), Failure);
}

}  // namespace nav::detail

#include "format/chunk.h"

#include <numeric>

#include "base/failure.h"
#include "format/collision.h"
#include "nav/bake.h"
#include "support/catch.h"
#include "support/scenes.h"

namespace nav::detail {
namespace {

const ChunkSettings small_settings{"crate", {.radius = 0.5}, {{{-8, 0, 0}, {8, 8, 8}}}};

BakedChunk small_bake() {
    test::Triangles scene;
    test::add_box(scene, {{-3, 0, 2}, {3, 5, 6}});
    return unwrap(bake_chunk(small_settings, scene, 1));
}

}  // namespace

TEST_CASE("a chunk encodes again to the bytes it was decoded from") {
    const BakedChunk baked = small_bake();
    const Chunk chunk = decode_chunk(baked.chunk, "test");
    CHECK(chunk.sublevel == "crate");
    CHECK(chunk.agent.voxel_size == 1);
    CHECK(chunk.blocks.size() == 2);
    CHECK(encode_chunk(chunk) == baked.chunk);
}

TEST_CASE("a collision file gives back exactly the triangles near a segment") {
    test::Random random(10);
    const Bounds room{{1e6, 0, 0}, {1e6 + 100, 100, 100}};
    const test::Triangles soup = test::random_soup(random, room, 2000, 8);
    Workers workers(3);
    std::vector<std::uint32_t> all(soup.size());
    std::iota(all.begin(), all.end(), 0U);
    const Bytes file = encode_collision(soup, all, {{0, {"a.glb", "rock"}}, {1500, {"b.obj", ""}}}, 5, workers);
    const Collision collision({file}, 5, "test");
    CHECK(collision.triangle_count() == soup.size());
    int from_b = 0;
    collision.for_each_sourced({}, room.grown(100), [&](const Triangle& triangle, const TriangleSource& source) {
        from_b += source.file == "b.obj" && std::find(soup.begin() + 1500, soup.end(), triangle) != soup.end() ? 1 : 0;
    });
    CHECK(from_b == 500);
    for (int round = 0; round < 10; ++round) {
        const Vec3 a = random.point_in(room);
        const Vec3 b = random.point_in(room);
        test::Triangles found;
        collision.find_along({}, a, b, 3, [&](const Triangle& triangle) {
            found.push_back(triangle);
            return false;
        });
        CHECK(found.size() < soup.size());
        for (const Triangle& triangle : soup) {
            if (closest_approach(a, b, triangle).distance <= 3) REQUIRE(std::ranges::count(found, triangle) > 0);
        }
    }
}

TEST_CASE("a bake that would eat the machine is refused with its estimate and likely cause") {
    // A kilometre of ground in centimetres, flat or sloping, and a radius in metres.
    const double rise = GENERATE(0.0, 2e4);
    test::Triangles ground;
    test::add_quad(ground, {0, 0, 0}, {1e5, rise, 0}, {0, rise, 1e5});
    const auto baked = bake_chunk({"ground", {.radius = 0.5}, {{{0, -10, 0}, {1e5, 5e4, 1e5}}}}, ground);
    REQUIRE(!baked);
    CHECK(baked.error().message.find("GB") != std::string::npos);
    CHECK(baked.error().message.find("other units") != std::string::npos);
}

}  // namespace nav::detail

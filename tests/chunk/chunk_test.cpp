#include "chunk/chunk.h"

#include <numeric>

#include "chunk/collision.h"
#include "chunk/container.h"
#include "core/failure.h"
#include "nav/bake.h"
#include "nav/query.h"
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

bool chunk_is_refused(ByteView file) {
    return !guarded([&] { decode_chunk(file, "test"); });
}

bool collision_is_refused(ByteView file, const BakedChunk& baked) {
    return !guarded([&] { Collision({file}, hash_bytes(baked.chunk), "test").check(); });
}

/// How many cuts, one-bit flips and extensions of `file` are accepted.
int accepted_damage(Bytes file, const std::function<bool(ByteView)>& refused) {
    int accepted = 0;
    for (std::size_t i = 0; i < file.size(); ++i) {
        accepted += refused(ByteView(file).first(i)) ? 0 : 1;
        for (int bit = 0; bit < 8; ++bit) {
            file[i] ^= std::byte{1} << bit;
            accepted += refused(file) ? 0 : 1;
            file[i] ^= std::byte{1} << bit;
        }
    }
    file.push_back({});
    return accepted + (refused(file) ? 0 : 1);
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

TEST_CASE("any damage to a chunk or a collision file is an error") {
    const BakedChunk baked = small_bake();
    REQUIRE(!chunk_is_refused(baked.chunk));
    REQUIRE(!collision_is_refused(baked.collision, baked));
    CHECK(accepted_damage(baked.chunk, chunk_is_refused) == 0);
    CHECK(accepted_damage(baked.collision, [&](ByteView file) { return collision_is_refused(file, baked); }) == 0);
}

TEST_CASE("foreign and newer files are refused by name") {
    BakedChunk baked = small_bake();
    CHECK_THROWS_WITH(decode_chunk(baked.collision, "a.navchunk"), "a.navchunk: byte 0: not a chunk from navbake");
    CHECK_THROWS_WITH(Collision({baked.collision}, 1, "a.navcollision"),
                      "a.navcollision: belongs to another chunk; bake again");
    baked.chunk[8] = std::byte{200};
    CHECK(guarded([&] { decode_chunk(baked.chunk, "a"); }).error().message.find("version 200 is newer") !=
          std::string::npos);
}

TEST_CASE("a well-formed chunk with wrong contents is refused or answers queries") {
    const Bytes payload = unpack_container(FileKind::chunk, small_bake().chunk, "test");
    test::Random random(9);
    Query query;
    int refused = 0;
    int answered = 0;
    for (int round = 0; round < 1500; ++round) {
        Bytes changed = payload;
        changed[random.below(changed.size())] ^= std::byte{1} << random.below(8);
        World world = unwrap(World::create(small_settings.agent));
        if (!world.load_chunk(pack_container(FileKind::chunk, changed))) {
            ++refused;
        } else if (query.find_path(world.snapshot(), {-7, 1, 4}, {7, 1, 4}, {.snap = 3})) {
            ++answered;
        }
    }
    CHECK(refused > 100);
    CHECK(refused + answered == 1500);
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
    collision.for_each_sourced(room.grown(100), [&](const Triangle& triangle, const TriangleSource& source) {
        from_b += source.file == "b.obj" && std::find(soup.begin() + 1500, soup.end(), triangle) != soup.end() ? 1 : 0;
    });
    CHECK(from_b == 500);
    for (int round = 0; round < 10; ++round) {
        const Vec3 a = random.point_in(room);
        const Vec3 b = random.point_in(room);
        test::Triangles found;
        collision.find_along(a, b, 3, [&](const Triangle& triangle) {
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

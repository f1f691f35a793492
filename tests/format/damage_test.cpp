// Files that were damaged after they were written, and sound files with wrong contents.

#include "format/container.h"
#include "format/format_one.h"
#include "fuzz/exercise.h"
#include "nav/agents.h"
#include "nav/async.h"
#include "nav/stepped_search.h"
#include "query/path/staleness.h"
#include "support/catch.h"

namespace nav::detail {
namespace {

using Catch::Matchers::StartsWith;

/// How many cuts, one-bit flips and extensions of `file` fail to give an error that starts with its name.
int unnoticed_damage(Bytes file, const std::function<void(ByteView)>& read) {
    read(file);
    int unnoticed = 0;
    const auto attempt = [&](ByteView bytes) {
        const Result<> result = guarded([&] { read(bytes); });
        unnoticed += !result && result.error().message.starts_with("file: ") ? 0 : 1;
    };
    for (std::size_t i = 0; i < file.size(); ++i) {
        attempt(ByteView(file).first(i));
        for (int bit = 0; bit < 8; ++bit) {
            if (test::sanitized() && i >= container_header_bytes && i % 8 != static_cast<std::size_t>(bit)) continue;
            file[i] ^= std::byte{1} << bit;
            attempt(file);
            file[i] ^= std::byte{1} << bit;
        }
    }
    file.push_back({});
    attempt(file);
    return unnoticed;
}

TEST_CASE("every cut and every flipped bit of a baked file is an error") {
    const FormatOneFiles hall("hall");
    CHECK(unnoticed_damage(hall.chunk, [](ByteView file) { decode_chunk(file, "file"); }) == 0);
    CHECK(unnoticed_damage(encode_index(hall.index), [](ByteView file) { decode_index(file, "file"); }) == 0);
    // It has a page of each kind.
    CHECK(unnoticed_damage(read_file(format_one_dir() / "copies.navcollision"),
                           [&](ByteView file) { Collision({file}, hall.entry.chunk.hash, "file").check(); }) == 0);
}

TEST_CASE("foreign and newer files are refused by name") {
    FormatOneFiles hall("hall");
    CHECK_THROWS_WITH(decode_chunk(hall.collision, "a.navchunk"), "a.navchunk: byte 0: not a chunk from navbake");
    CHECK_THROWS_WITH(Collision({hall.collision}, 1, "a.navcollision"),
                      "a.navcollision: belongs to another chunk; bake again");
    // Nothing after the version need mean what it does now.
    Bytes index = encode_index(hall.index);
    index[8] = hall.chunk[8] = hall.collision[8] = std::byte{200};
    const auto newer = StartsWith("a: byte 8: format version 200 is newer");
    CHECK_THROWS_WITH(decode_chunk(hall.chunk, "a"), newer);
    CHECK_THROWS_WITH(decode_index(index, "a"), newer);
    CHECK_THROWS_WITH(Collision({hall.collision}, 1, "a"), newer);
}

TEST_CASE("a damaged page of triangles is an error from each query that reads it") {
    FormatOneFiles hall("hall");
    World world = unwrap(World::create(hall.index.agents[0]));
    unwrap(world.load_chunk(hall.chunk, hall.collision));
    const Vec3 free{10, 10, 8};
    const Vec3 on_floor{10, 10, 1.7};
    Query query;
    // Through blocked voxels, so that only the triangles can vouch for it.
    Path skimming = unwrap(query.find_path(world.snapshot(), free, {20, 10, 8}, {.sight = Sight::ray}));
    skimming.points.back() = on_floor;
    REQUIRE(!first_break(Access::state(world.snapshot()), skimming, 0));

    hall.collision.back() ^= std::byte{1};
    unwrap(world.load_chunk(hall.chunk, hall.collision));
    const EntityId entity = unwrap(world.edit([&](Edit& edit) { return edit.add_entity({.at = on_floor}); }));
    const Snapshot damaged = world.snapshot();
    const WorldState& state = Access::state(damaged);
    const auto is_error = [](const auto& result) {
        return !result && result.error().message.find("a page of triangles is damaged") != std::string::npos;
    };
    CHECK(unwrap(query.find_path(damaged, free, {40, 4, 12})).status == PathStatus::found);
    CHECK(is_error(query.find_path(damaged, on_floor, free)));
    CHECK(is_error(query.find_path(damaged, free, {40, 4, 12}, {.sight = Sight::sphere})));
    CHECK(is_error(query.find_abstract_path(damaged, free, on_floor)));
    CHECK(is_error(SteppedSearch().begin(damaged, on_floor, free)));
    PathService service(1);
    CHECK(is_error(service.find_path(damaged, on_floor, free).path.get()));
    CHECK(is_error(raycast(damaged, free, on_floor, Sight::ray)));
    CHECK(is_error(project(damaged, on_floor)));
    CHECK(is_error(reachable(damaged, free, std::array{on_floor})));
    CHECK(is_error(random_points(damaged, {.from = on_floor})));
    CHECK(is_error(FlowField::create(damaged, on_floor)));
    CHECK(is_error(FlowCache().acquire(damaged, on_floor)));
    CHECK(is_error(EntityQuery().nearest(damaged, free)));
    CHECK(is_error(EntityQuery().approach(damaged, free, entity)));
    CHECK(is_error(guarded([&] { return verify_path(damaged, skimming); })));
    CHECK(is_error(guarded([&] { return first_break(state, skimming, 0); })));
    CHECK(skimming.stale(damaged));

    Crowd crowd = unwrap(Crowd::create(damaged));
    unwrap(crowd.go(unwrap(crowd.add({.position = free})), {.target = on_floor}));
    CHECK(is_error(crowd.tick(damaged, 0.1)));
}

/// Changes one field, mostly in a way that keeps the counts right.
void spoil_chunk(Chunk& chunk, fuzz::Exercise& random) {
    const auto any_of = [&](auto& all) -> auto& { return all[random.below(all.size())]; };
    const auto byte_below = [&](std::size_t count) { return static_cast<std::uint8_t>(random.below(count)); };
    ChunkBlock& block = any_of(chunk.blocks);
    if (!block.tile) return;
    const auto tile = std::make_shared<Tile>(Tile{block.tile->extent, block.tile->octree, block.tile->core});
    TileRoutes routes = block.tile->routes();
    block.tile = tile;
    TileBox& box = any_of(tile->core);
    const std::size_t axis = random.below(3);
    const std::uint64_t bit = std::uint64_t{1} << random.below(64);
    switch (random.below(10)) {
        case 0:
            box.hi[axis] = static_cast<std::uint8_t>(box.lo[axis] + 1 + random.below(box.hi[axis] - box.lo[axis]));
            break;
        case 1:
            box.lo[axis] = byte_below(box.hi[axis]);
            break;
        case 2:
            std::swap(box, any_of(tile->core));
            break;
        case 3:
            any_of(tile->octree.leaves) = bit * 0x9e3779b97f4a7c15;
            break;
        case 4:
            tile->octree = random.below(2) == 0 ? TileOctree{.root = {0, ~bit}} : TileOctree{};
            tile->octree.root = {bit, tile->octree.root.solid};
            tile->octree.bricks = {{1, 0}};
            tile->octree.leaves = {bit};
            break;
        case 5:
            if (!routes.gates.empty()) any_of(routes.gates).lo[axis] = byte_below(256);
            if (!routes.detours.empty()) any_of(routes.detours) = 65535;
            break;
        case 6:
            block = {block.code, tile_shift + byte_below(3), nullptr};
            break;
        case 7:
            block.code ^= bit % 64;
            break;
        case 8:
            any_of(chunk.volumes).max[static_cast<int>(axis)] += std::ldexp(1, byte_below(28));
            break;
        default:
            any_of(chunk.volumes).min[static_cast<int>(axis)] += byte_below(9) - 6;
    }
    tile->made_routes.get([&] { return routes; });
}

TEST_CASE("a well-formed chunk with wrong contents is refused or answers queries") {
    const FormatOneFiles hall("hall");
    const FormatOneFiles gate("gate-shut");
    const Chunk good = decode_chunk(hall.chunk, "hall");
    fuzz::Exercise random(9);
    const int rounds = test::sanitized() ? 60 : 600;
    int answered = 0;
    for (int round = 0; round < rounds; ++round) {
        CAPTURE(round);
        Chunk chunk = good;
        for (int change = 0; change <= round % 3; ++change) spoil_chunk(chunk, random);
        std::ranges::sort(chunk.blocks, {}, &ChunkBlock::code);
        World world = unwrap(World::create(good.agent, round % 2 == 0 ? hall.index.annotations : Annotations{}));
        unwrap(world.load_chunk(gate.chunk));
        if (!world.load_chunk(encode_chunk(chunk))) continue;
        const Result<> asked = guarded([&] { random.all(world); });
        if (!asked) REQUIRE(asked.error().message == "a chunk is damaged: its boxes contradict its octree");
        answered += asked ? 1 : 0;
    }
    CHECK(answered > rounds / 3);
    CHECK(answered < rounds);
}

}  // namespace
}  // namespace nav::detail

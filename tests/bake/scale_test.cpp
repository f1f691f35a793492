#include "format/index.h"
#include "project.h"

namespace nav::detail {

TEST_CASE("a rev_voxel map bakes to the chunk of the same map with its blocked voxels listed") {
    test::Random random(1);
    std::string blocked = "voxel 70 5 130\n";
    std::string free = "rev_voxel 70 5 130\n";
    for (int i = 0; i < 70 * 5 * 130; ++i) {
        // Some tiles have no free voxel at all.
        const bool is_free = i / 350 < 100 && random.below(3) == 0;
        (is_free ? free : blocked) += fmt::format("{} {} {}\n", i % 70, i / 70 % 5, i / 350);
    }
    const auto chunk_of = [](const std::string& map) {
        const test::TempDir folder;
        WorldSpec spec{.agents = {{.voxel_size = 1}}};
        spec.sublevels.push_back({"map", {{folder.write("a.3dmap", map)}}, {{{0, 0, 0}, {70, 5, 130}}}});
        bake_world(spec, folder / "out", {.threads = 2});
        return read_index(folder / "out").chunks.at(0).chunk.hash;
    };
    CHECK(chunk_of(free + free.substr(free.find('\n'))) == chunk_of(blocked));
}

TEST_CASE("a sparse rev_voxel map bakes in little memory") {
    const test::TempDir folder;
    WorldSpec spec{.agents = {{.voxel_size = 1}}};
    const std::filesystem::path map = folder.write("a.3dmap", "rev_voxel 500 500 500\n63 9 9\n64 9 9\n66 9 9\n");
    spec.sublevels.push_back({"map", {{map}}, {{{0, 0, 0}, {500, 500, 500}}}});
    bake_world(spec, folder / "out", {.threads = 2, .max_memory = 64 << 20});
    const Snapshot world = unwrap(World::open(folder / "out")).snapshot();
    CHECK(status_between(world, {63.5, 9.5, 9.5}, {64.5, 9.5, 9.5}) == PathStatus::found);
    CHECK(status_between(world, {63.5, 9.5, 9.5}, {66.5, 9.5, 9.5}) == PathStatus::unreachable);
    CHECK(status_between(world, {63.5, 9.5, 9.5}, {400.5, 9.5, 9.5}) == PathStatus::goal_blocked);
}

TEST_CASE("a stray vertex is refused before any tile is built") {
    const std::array<Triangle, 1> needle{{{{0, 5, 0}, {5e7, 5, 0}, {0, 5, 10}}}};
    const Result<BakedChunk> baked = bake_chunk({"level", test::unit_agent(), {{{0, 0, 0}, {5e7, 8, 12}}}}, needle);
    REQUIRE(!baked);
    check_mentions(baked.error().message, "strayed");
}

}  // namespace nav::detail

#include "authoring/bake/world_baker.h"

#include "authoring/bake/chunk_baker.h"
#include "authoring/bake/plan/plan.h"
#include "base/failure.h"
#include "platform/files.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/levels.h"
#include "support/scenes.h"

namespace nav::detail {
namespace {

/// Four sublevels in a row, each of random triangles that spill into the next, for two agents.
WorldSpec row_of_soups(const test::TempDir& folder, test::Triangles& all) {
    test::Random random(7);
    WorldSpec spec{.agents = {{"small", 0.25}, {"large", 0.6, 0.2}}};
    for (int i = 0; i < 4; ++i) {
        const Bounds volume{{20.3 * i, 0, 0}, {20.3 * (i + 1), 40, 10}};
        const Vec3 shift{20.25 * i, 0, 0};
        const test::Triangles soup = test::random_soup(random, {{0, 0, 0}, {20, 40, 10}}, 80, 5);
        const test::Triangles placed = test::moved(soup, shift);
        all.insert(all.end(), placed.begin(), placed.end());
        const std::string name = "part" + std::to_string(i);
        spec.sublevels.push_back(
            {name, {{folder.write(name + ".obj", test::obj_text(soup)), {.origin = shift}}}, {volume}});
    }
    return spec;
}

TEST_CASE("each chunk of a world is that of a bake against all its triangles") {
    const test::TempDir folder;
    test::Triangles all;
    const BakeReport report = bake_world(row_of_soups(folder, all), folder / "out");
    const Index index = read_index(folder / "out");
    REQUIRE(index.chunks.size() == 8);
    CHECK(report.triangles == all.size());
    TriangleSources sources;
    for (std::size_t i = 0; i < 4; ++i) sources.push_back({i * all.size() / 4, {fmt::format("part{}.obj", i)}});
    Workers workers(2);
    for (const IndexedChunk& chunk : index.chunks) {
        const IndexedSublevel& sublevel = index.sublevels[chunk.sublevel];
        const ChunkSettings settings{sublevel.name, index.agents[chunk.agent], sublevel.volumes};
        const BakedChunk alone = bake_triangles(settings, all, workers, {}, sources).baked;
        CHECK((read_file(folder / "out" / chunk.chunk.name) == alone.chunk));
        CHECK((read_file(folder / "out" / chunk.collision.name) == alone.collision));
        CHECK(chunk.chunk.hash == hash_bytes(alone.chunk));
        CHECK(chunk.collision.bytes == alone.collision.size());
    }
    const BakeSeconds& seconds = report.seconds;
    CHECK(seconds.import + seconds.voxelise + seconds.build + seconds.write <= seconds.total);
}

TEST_CASE("a world's bytes do not depend on threads, memory, order or place") {
    const test::TempDir here;
    const test::TempDir there;
    test::Triangles all;
    bake_world(row_of_soups(here, all), here / "out", {.threads = 1});
    WorldSpec reversed = row_of_soups(there, all);
    std::ranges::reverse(reversed.sublevels);
    std::vector<BakeProgress> steps;
    bake_world(reversed, there / "a/b",
               {.threads = 8,
                .max_memory = 130'000'000,
                .on_progress = [&](const BakeProgress& step) { steps.push_back(step); }},
               /*keep_bytes=*/0);

    CHECK((test::folder_contents(here / "out") == test::folder_contents(there / "a/b")));
    CHECK(std::ranges::is_sorted(steps, {}, [](const BakeProgress& s) { return std::pair(s.stage, s.done); }));
    CHECK(steps.back().done == 8);
}

TEST_CASE("a chunk reads only the files near it") {
    const test::TempDir folder;
    const std::vector<std::filesystem::path> levels{
        folder.write("a.obj", test::box_obj_text({{0, 0, 0}, {10, 10, 10}})),
        folder.write("b.obj", test::box_obj_text({{10.25, 0, 0}, {20, 10, 10}})),
        folder.write("c.obj", test::box_obj_text({{30, 0, 0}, {40, 10, 10}}))};
    const WorldSpec spec = checked(spec_of_levels(levels, {.radius = 0.5}));
    Workers workers(1);
    LevelStore store(spec, workers, 0);
    const BakePlan plan = plan_bake(spec, store, store.scan({{}, 1}, {}), {});
    REQUIRE(plan.jobs.size() == 3);
    CHECK(plan.jobs[0].inputs.size() == 2);
    CHECK(plan.jobs[1].inputs.size() == 2);
    REQUIRE(plan.jobs[2].inputs.size() == 1);
    CHECK(store.path(plan.jobs[2].inputs[0].file) == levels[2]);
}

TEST_CASE("an import is shared, and released after its last use") {
    const test::TempDir folder;
    const std::vector<std::filesystem::path> levels{folder.write("a.obj", test::box_obj_text({{}, {9, 9, 9}}))};
    const WorldSpec spec = spec_of_levels(levels, {.radius = 0.5});
    const bool keep = GENERATE(true, false);
    Workers workers(1);
    LevelStore store(spec, workers, keep ? 1 : 0);
    store.scan({{}, 1}, {});
    store.expect(std::vector<std::size_t>{2});

    SECTION("as it was scanned") {
        if (keep) remove_file(levels[0]);
        const std::weak_ptr<const LevelFile> first = store.take(0);
        REQUIRE(!first.expired());
        const LevelFile* address = first.lock().get();
        CHECK(store.take(0).get() == address);
        CHECK(first.expired());
    }
    SECTION("and a change after its scan is noticed, even one that keeps its measures") {
        test::Triangles walls;
        test::add_box(walls, {{}, {9, 9, 9}});
        std::swap(walls.front(), walls.back());
        folder.write("a.obj", test::obj_text(walls));
        CHECK(static_cast<bool>(guarded([&] { return store.take(0); })) == keep);
    }
}

TEST_CASE("a reused chunk reports its seeds as the bake did") {
    const test::TempDir folder;
    const std::vector<std::filesystem::path> levels{folder.write("rock.obj", test::box_obj_text({{}, {10, 10, 10}}))};
    WorldSpec spec = spec_of_levels(levels, {.radius = 0.5}, Bounds{{-5, -5, -5}, {15, 15, 15}});
    const bool lost = GENERATE(false, true);
    spec.sublevels[0].seeds = {lost ? Vec3{5, 5, 5} : Vec3{-3, -3, -3}};
    // Nothing within the rock is free for this one.
    if (lost) spec.agents[0] = {.radius = 5, .voxel_size = 0.5};
    for (const bool first : {true, false}) {
        std::string warnings;
        const BakeReport report =
            bake_world(spec, folder / "out", {.on_warning = [&](const std::string& text) { warnings += text; }});
        CHECK(report.chunks.at(0).rebuilt == first);
        CHECK(report.chunks.at(0).dropped_voxels == (lost ? 0 : 8 * 8 * 8));
        CHECK((warnings.find("the seed at 5,5,5 has no free space") != std::string::npos) == lost);
    }
}

TEST_CASE("a bake that fails half way keeps the old world") {
    const test::TempDir folder;
    test::Triangles all;
    WorldSpec spec = row_of_soups(folder, all);
    bake_world(spec, folder / "out");
    const auto before = test::folder_contents(folder / "out");

    spec.agents[0].radius = 0.3;
    spec.sublevels.back().volumes[0].max.x = 1e15;
    CHECK_THROWS_AS(bake_world(spec, folder / "out", {.threads = 1}), Failure);
    CHECK((test::folder_contents(folder / "out") == before));
    CHECK_THROWS_AS(bake_world(spec, folder / "new/out"), Failure);
    CHECK(path_kind(folder / "new") == PathKind::missing);
}

}  // namespace
}  // namespace nav::detail

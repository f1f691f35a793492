#include <fmt/format.h>
#include <fmt/ranges.h>

#include <thread>

#include "authoring/bake/chunk_baker.h"
#include "authoring/bake/memory/chunk_estimate.h"
#include "bake/project.h"
#include "format/collision.h"
#include "inspect/verify/verify.h"

namespace nav::detail {
namespace {

constexpr std::uint64_t megabyte = 1'000'000;

struct Planting {
    std::array<float, 3> translation;
    std::array<float, 4> rotation;
    std::array<float, 3> scale;
};

/// Writes forest.gltf: copies of a tree, by EXT_mesh_gpu_instancing or as a named node each.
void write_forest(const test::TempDir& folder, const test::Triangles& tree, std::span<const Planting> plantings,
                  bool as_nodes) {
    std::vector<float> corners;
    for (const auto& [a, b, c] : tree) {
        for (const Vec3& p : {a, b, c}) {
            for (int axis = 0; axis < 3; ++axis) corners.push_back(static_cast<float>(p[axis]));
        }
    }
    folder.write("tree.bin", as_text(std::as_bytes(std::span(corners))));
    folder.write("plantings.bin", as_text(std::as_bytes(plantings)));
    std::string nodes = R"({"name": "Trees", "mesh": 0, "extensions": {"EXT_mesh_gpu_instancing":
                            {"attributes": {"TRANSLATION": 1, "ROTATION": 2, "SCALE": 3}}}})";
    for (std::size_t i = 0; as_nodes && i < plantings.size(); ++i) {
        const auto& [translation, rotation, scale] = plantings[i];
        if (i == 0) nodes.clear();
        nodes += fmt::format(
            R"({}{{"name": "Tree.{}", "mesh": 0, "translation": [{}], "rotation": [{}], "scale": [{}]}})",
            i == 0 ? "" : ",", i, fmt::join(translation, ","), fmt::join(rotation, ","), fmt::join(scale, ","));
    }
    folder.write("forest.gltf",
                 fmt::format(R"({{"asset": {{"version": "2.0"}}, "nodes": [{0}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "buffers": [{{"uri": "tree.bin", "byteLength": {1}}}, {{"uri": "plantings.bin", "byteLength": {2}}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {1}}}, {{"buffer": 1, "byteLength": {2}, "byteStride": 40}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {3}, "type": "VEC3"}},
            {{"bufferView": 1, "componentType": 5126, "count": {4}, "type": "VEC3"}},
            {{"bufferView": 1, "byteOffset": 12, "componentType": 5126, "count": {4}, "type": "VEC4"}},
            {{"bufferView": 1, "byteOffset": 28, "componentType": 5126, "count": {4}, "type": "VEC3"}}]}})",
                             nodes, 4 * corners.size(), plantings.size_bytes(), corners.size() / 3, plantings.size()));
}

/// In rows of 8 that are 12 apart, each turned and stretched, and every third mirrored.
std::vector<Planting> plantings_in_rows(std::size_t count) {
    std::vector<Planting> plantings;
    for (std::size_t i = 0; i < count; ++i) {
        const std::size_t row = i / 8;
        const auto turn = static_cast<float>(i);
        plantings.push_back({{12.0F * static_cast<float>(i % 8), 0, 12.0F * static_cast<float>(row)},
                             {0, std::sin(turn), 0, std::cos(turn)},
                             {i % 3 == 0 ? -1.0F : 1.0F, 1 + std::sin(turn) / 4, 1}});
    }
    return plantings;
}

test::Triangles random_tree(int triangles) {
    test::Random random(3);
    return test::random_soup(random, {{-2, 0, -2}, {2, 8, 2}}, triangles, 1);
}

TEST_CASE("a forest bakes to the voxels and the triangles of its expansion, whole or cut up, with any budget") {
    const bool as_nodes = GENERATE(false, true);
    const Project project;
    std::vector<Planting> plantings = plantings_in_rows(64);
    // Larger than a tile, and a tree has more triangles than one shape.
    plantings.push_back({{70, 14, 70}, {0, 0, 0.6F, 0.8F}, {2, 6, 2}});
    write_forest(project, random_tree(520), plantings, as_nodes);
    const test::Triangles all = test::read_level(project / "forest.gltf");
    // The two volumes cut through every tree.
    const std::string volumes =
        as_nodes ? "[[sublevel]]\nname = 'west'\nvolumes = [{ min = [-9, 1, -9], max = [36, 6, 99] }]\n"
                   "[[sublevel]]\nname = 'east'\nvolumes = [{ min = [36, 1, -9], max = [99, 6, 99] }]\n"
                 : "volumes = [{ min = [-9, -2, -9], max = [99, 40, 99] }]\n";
    const WorldSpec spec = project.read("[[sublevel]]\nname = 'trees'\ngeometry = ['forest.gltf']\n" + volumes).spec;
    bake_world(spec, project / "out", {.threads = 3});
    const Index index = read_index(project / "out");
    bake_world(spec, project / "tight", {.threads = 1, .max_memory = 40 * megabyte});
    CHECK((test::folder_contents(project / "out") == test::folder_contents(project / "tight")));

    const auto sorted = [](test::Triangles triangles) {
        std::ranges::sort(triangles, {}, [](const Triangle& t) { return std::array{t.a.x, t.b.y, t.c.z, t.a.z}; });
        return triangles;
    };
    Workers workers(2);
    for (const IndexedChunk& chunk : index.chunks) {
        const IndexedSublevel& sublevel = index.sublevels[chunk.sublevel];
        const BakedChunk expanded =
            bake_triangles({sublevel.name, index.agents[0], sublevel.volumes}, all, workers).baked;
        CHECK(chunk.chunk.hash == hash_bytes(expanded.chunk));
        CHECK(chunk.collision.bytes < expanded.collision.size() / 4);
        const auto within_volume = [&](const Bytes& file, std::string_view part) {
            test::Triangles found;
            Collision({file}, chunk.chunk.hash, "test")
                .for_each_sourced({}, sublevel.volumes[0], [&](const Triangle& triangle, const TriangleSource& source) {
                    if (source.part.starts_with(part)) found.push_back(triangle);
                });
            return sorted(found);
        };
        const test::Triangles stored = within_volume(read_file(project / "out" / chunk.collision.name), "Tree");
        CHECK(stored.size() > 5000);
        CHECK((stored == within_volume(expanded.collision, "")));
    }

    const Snapshot world = unwrap(World::open(project / "out")).snapshot();
    Query query;
    const Path path = test::path_between(query, world, {-6, 3, -6}, {90, 3, 90});
    test::check_clear_path(path, {-6, 3, -6}, {90, 3, 90}, world, all);
    CHECK(!verify_path(world, path));
}

TEST_CASE("what cannot fit is refused with an estimate, and the earlier bake stands") {
    Project project;
    project.report(room_sublevel);
    const auto before = test::folder_contents(project / "out");
    const auto refusal = [&](const std::string& tables, std::optional<std::uint64_t> budget) {
        const WorldSpec spec = project.read(room_sublevel + tables).spec;
        const auto baked = guarded([&] { return bake_world(spec, project / "out", {.max_memory = budget}); });
        REQUIRE(!baked);
        CHECK((test::folder_contents(project / "out") == before));
        check_mentions(baked.error().message, "an estimated ");
        return baked.error().message;
    };
    const std::string forest = "[[sublevel]]\nname = 'trees'\ngeometry = ['forest.gltf']\nvolumes = { fit = true }\n";

    SECTION("a file, by what its JSON declares") {
        write_forest(project, random_tree(2), plantings_in_rows(test::sanitized() ? 6000 : 20000), true);
        const std::string message = refusal(forest, 20 * megabyte);
        check_mentions(message, "forest.gltf: reading it would take");
        check_mentions(message, "above the --max-memory of 20 MB, and baking it perhaps more; raise --max-memory");
    }
    SECTION("a chunk, by its voxels") {
        test::Triangles slope;
        test::add_quad(slope, {0, 0, 0}, {2000, 300, 0}, {0, 500, 2000});
        project.write("slope.obj", test::obj_text(slope));
        const std::string message = refusal(
            "[[sublevel]]\nname = 'slope'\ngeometry = ['slope.obj']\nvolumes = { fit = true }\n", 50 * megabyte);
        check_mentions(message, "sublevel \"slope\"");
        check_mentions(message, "above the --max-memory of 50 MB; raise --max-memory, or use larger voxels");
    }
    SECTION("a chunk, by its triangles after instancing") {
        // The scan visits the vertices of turned copies, up to a limit that takes minutes when instrumented.
        const Planting planting =
            test::sanitized() ? Planting{{24, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}} : plantings_in_rows(3)[2];
        write_forest(project, random_tree(50'000), std::vector(30'000, planting), false);
        check_mentions(refusal(forest, std::nullopt), "sublevel \"trees\": its 15000000");
    }
}

TEST_CASE("a bake whose upper bound is over the budget is tried, and passes when it fits") {
    Project project;
    write_forest(project, random_tree(300), plantings_in_rows(256), false);
    const std::string tables = "[[sublevel]]\nname = 'trees'\ngeometry = ['forest.gltf']\nvolumes = { fit = true }\n";
    const BakeOptions tight{.threads = 1, .max_memory = 22 * megabyte};
    const ChunkJob job = project.plan(tables).jobs.at(0);
    REQUIRE(upper_bound_for(job.settings, job.max_counts, job.max_surface_voxels, false).peak >
            MemoryBudget(tight.max_memory, 1).room());
    const WorldSpec spec = project.read(tables).spec;
    CHECK(bake_world(spec, project / "out", tight).chunks.at(0).rebuilt);
    CHECK(bake_world(spec, project / "out").was_up_to_date);
}

TEST_CASE("work is admitted only as far as its costs fit") {
    const MemoryBudget budget(1000 * megabyte, 4);
    Workers workers(budget.threads());
    std::vector<double> costs;
    costs.reserve(60);
    for (int i = 0; i < 60; ++i) costs.push_back(budget.room() * std::array{0.1, 0.3, 0.45, 0.9}[i / 5 % 4]);
    std::mutex mutex;
    double under_way = 0;
    double most = 0;
    std::size_t done = 0;
    budget.for_each(workers, costs, [&](std::size_t i) {
        std::unique_lock lock(mutex);
        most = std::max(most, under_way += costs[i]);
        lock.unlock();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        lock.lock();
        under_way -= costs[i];
        ++done;
    });
    CHECK(done == costs.size());
    CHECK(most <= budget.room());
}

}  // namespace
}  // namespace nav::detail

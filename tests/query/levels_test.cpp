#include <cstdio>
#include <fstream>

#include "authoring/import/voxel_map.h"
#include "base/failure.h"
#include "finders.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

/// What the first line of a scenario file says.
struct LevelSettings {
    AgentProfile agent;
    Bounds volume;
    std::size_t blocked_by_exact_rule = 0;
};

LevelSettings read_level_settings(const std::filesystem::path& file) {
    std::ifstream stream(file);
    std::string line;
    std::getline(stream, line);
    LevelSettings s;
    auto& [low, high] = s.volume;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the count is checked.
    REQUIRE(std::sscanf(line.c_str(), "# radius %lf voxel %lf bounds %lf,%lf,%lf,%lf,%lf,%lf blocked %zu",
                        &s.agent.radius, &s.agent.voxel_size, &low.x, &low.y, &low.z, &high.x, &high.y, &high.z,
                        &s.blocked_by_exact_rule) == 9);
    return s;
}

/// Sanitizers take every `sample_stride`th scenario.
constexpr std::size_t sample_stride = 20;

/// Each option takes a different sample of the scenarios.
void check_every_option(const Snapshot& world, const std::vector<Scenario>& scenarios) {
    Query query;
    std::size_t next = 0;
    for (const PathOptions& options : every_clear_option()) {
        for (int round = 0; round < (sanitized() ? 1 : 3); ++round) {
            const Scenario& scenario = scenarios[next++ % scenarios.size()];
            CAPTURE(next, scenario.from, scenario.to);
            const Path path = ask_path(query, world, scenario.from, scenario.to, options);
            CHECK(path.status == PathStatus::found);
            CHECK(verifies(world, path));
        }
    }
}

void check_real_level(const std::string& name) {
    const auto data = data_dir();
    if (!data) return;
    const std::filesystem::path file = *data / "scenarios" / (name + ".scen");
    const auto [agent, volume, exact_count] = read_level_settings(file);
    const Triangles triangles = read_level(*data / "levels" / (name + ".obj"));
    const std::vector<BakedChunk> chunks = bake_parts(agent, {volume}, triangles);
    const Snapshot world = load_world(agent, chunks).snapshot();
    CHECK(chunks[0].blocked_voxels >= exact_count);
    CHECK(chunks[0].blocked_voxels * 100 <= exact_count * 102);

    if (!sanitized()) {
        Grid exact(volume, agent.voxel_size);
        exact.block_near(triangles, agent.keep_out());
        // This checks the reference. The recorded count has rounding of its own where a slope makes a tie.
        CHECK(static_cast<double>(exact.blocked_count()) == Approx(exact_count).epsilon(1e-5));
        const Grid baked = read_voxels(world, volume);
        CHECK(baked.blocked_count() == chunks[0].blocked_voxels);
        for (std::size_t index = 0; index < exact.size(); ++index) {
            const Cell cell = exact.cell(index);
            if (exact.blocked(cell) && !baked.blocked(cell)) FAIL("free, but too near: " << exact.centre(cell));
        }
    }

    const std::vector<Scenario> scenarios = read_scenarios(file);
    REQUIRE(scenarios.size() == 300);
    check_every_option(world, scenarios);
    Query query;
    double ratios = 0;
    for (std::size_t i = 0; i < scenarios.size(); i += sanitized() ? sample_stride : 1) {
        const auto& [from, to, reference_length] = scenarios[i];
        CAPTURE(from, to);
        // An end may be among the 2% that only the baker blocks. It is then snapped, and the move counts as length.
        const Path path = detail::unwrap(query.find_path(world, from, to));
        REQUIRE(path.status == PathStatus::found);
        check_clear_path(path, path.points.front(), path.points.back(), world, triangles);
        const double moved = distance(from, path.points.front()) + distance(to, path.points.back());
        CHECK(moved <= agent.voxel_size);
        ratios += (path.length + moved) / reference_length;
    }
    if (!sanitized()) CHECK(ratios / 300 <= 0.95);
}

void check_voxel_map(const std::string& name, double most_mean_ratio = 0.95) {
    const auto data = data_dir();
    if (!data) return;
    const detail::VoxelMap map = detail::import_voxel_map(*data / "voxel" / (name + ".3dmap"));
    const Bounds volume{{}, detail::corner_of(map.size)};
    const Snapshot world = bake_voxel_world(volume, map.listed);
    Grid grid(volume, 1);
    for (const Cell& cell : map.listed) grid.block(cell);

    const std::vector<Scenario> scenarios = read_scenarios(*data / "voxel" / (name + ".3dmap.3dscen"));
    REQUIRE(scenarios.size() == 10'000);
    Query query;
    double ratios = 0;
    for (std::size_t i = 0; i < scenarios.size(); i += sanitized() ? 2 * sample_stride : 1) {
        const Vec3 from = scenarios[i].from + Vec3{0.5, 0.5, 0.5};
        const Vec3 to = scenarios[i].to + Vec3{0.5, 0.5, 0.5};
        const Path path = path_between(query, world, from, to);
        check_clear_path(path, from, to, world, {});
        if (!grid.admits(path.points)) FAIL("through a blocked voxel, from " << from << " to " << to);
        ratios += path.length / scenarios[i].reference_length;
    }
    if (!sanitized()) CHECK(ratios / 10'000 <= most_mean_ratio);
}

}  // namespace

TEST_CASE("dungeon bakes close to the exact rule, with short, clear paths", "[data]") {
    check_real_level("dungeon");
}
TEST_CASE("zdm2 bakes close to the exact rule, with short, clear paths", "[data]") {
    check_real_level("zdm2");
}
TEST_CASE("pandora bakes close to the exact rule, with short, clear paths", "[data]") {
    check_real_level("pandora");
}

TEST_CASE("voxel map A1 has a short, free path for every scenario", "[data]") {
    check_voxel_map("A1");
}
TEST_CASE("voxel map BC1 has a short, free path for every scenario", "[data]") {
    check_voxel_map("BC1");
}
TEST_CASE("voxel map Complex has a short, free path for every scenario", "[data]") {
    check_voxel_map("Complex");
}
TEST_CASE("voxel map DA1 has a short, free path for every scenario", "[data]") {
    check_voxel_map("DA1");
}
TEST_CASE("voxel map Simple has a free path for every scenario", "[data]") {
    check_voxel_map("Simple", 1);
}

TEST_CASE("the sample station is open to small and large agents, but for its vault") {
    const AgentProfile agent{.radius = GENERATE(0.25, 0.75)};
    CAPTURE(agent.radius);
    const std::filesystem::path sample = source_dir() / "testdata" / "sample";
    Triangles triangles;
    std::vector<Bounds> volumes;
    for (const char* name : {"hangar.glb", "habitat.glb", "asteroids.glb"}) {
        Bounds& volume = volumes.emplace_back();
        for (const Triangle& triangle : read_level(sample / name)) {
            triangles.push_back(triangle);
            for (const Vec3& corner : {triangle.a, triangle.b, triangle.c}) volume.add(corner);
        }
    }
    const Snapshot world = bake_world(agent, volumes, triangles);
    Query query;
    const Vec3 bridge{-50, 27, 0};
    std::vector<Scenario> routes{{bridge, {84, 10, -14}}};
    if (agent.radius == 0.25) routes = read_scenarios(sample / "routes.scen");
    REQUIRE_FALSE(routes.empty());
    for (const Scenario& route : routes) {
        check_clear_path(path_between(query, world, route.from, route.to), route.from, route.to, world, triangles);
    }
    CHECK(path_between(query, world, bridge, {-50, 4, 20}).status == PathStatus::unreachable);
}

}  // namespace nav::test

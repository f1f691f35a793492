#include "support/worlds.h"

#include <fstream>
#include <sstream>

#include "authoring/bake/chunk_baker.h"
#include "authoring/import/scene.h"
#include "base/failure.h"
#include "support/catch.h"

namespace nav {

std::ostream& operator<<(std::ostream& stream, PathStatus status) {
    return stream << to_string(status);
}

}  // namespace nav

namespace nav::test {

World load_world(const AgentProfile& agent, std::span<const BakedChunk> chunks, const Annotations& annotations) {
    World world = detail::unwrap(World::create(agent, annotations));
    for (const BakedChunk& baked : chunks) detail::unwrap(world.load_chunk(baked.chunk, baked.collision));
    return world;
}

std::vector<BakedChunk> bake_parts(const AgentProfile& agent, const std::vector<Bounds>& volumes,
                                   std::span<const Triangle> triangles, unsigned threads) {
    std::vector<BakedChunk> chunks;
    for (const Bounds& volume : volumes) {
        const ChunkSettings settings{fmt::format("part{}", chunks.size()), agent, {volume}};
        chunks.push_back(detail::unwrap(bake_chunk(settings, triangles, threads)));
    }
    return chunks;
}

Snapshot bake_world(const AgentProfile& agent, const std::vector<Bounds>& volumes,
                    std::span<const Triangle> triangles) {
    return load_world(agent, bake_parts(agent, volumes, triangles)).snapshot();
}

World bake_living_world(const AgentProfile& agent, const std::vector<Bounds>& volumes,
                        std::span<const Triangle> triangles, const Annotations& annotations) {
    return load_world(agent, bake_parts(agent, volumes, triangles), annotations);
}

Snapshot bake_voxel_world(const Bounds& volume, std::span<const Cell> blocked) {
    const AgentProfile agent{.voxel_size = 1};
    detail::Workers workers(2);
    const BakedChunk baked = detail::bake_voxels({"map", agent, {volume}}, blocked, workers).baked;
    return load_world(agent, {&baked, 1}).snapshot();
}

Triangles read_level(const std::filesystem::path& file) {
    const detail::Scene scene = detail::import_scene(file);
    Triangles triangles;
    for (const detail::MeshInstance& instance : scene.instances) append_triangles(scene, instance, {}, triangles);
    return triangles;
}

std::vector<Scenario> read_scenarios(const std::filesystem::path& file) {
    std::vector<Scenario> scenarios;
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
        std::istringstream row(line);
        Scenario s;
        if (!(row >> s.from.x >> s.from.y >> s.from.z >> s.to.x >> s.to.y >> s.to.z)) continue;
        row >> s.reference_length;
        scenarios.push_back(s);
    }
    return scenarios;
}

Path path_between(Query& query, const Snapshot& world, const Vec3& from, const Vec3& to) {
    return detail::unwrap(query.find_path(world, from, to, {.snap = 0}));
}

Grid read_voxels(const Snapshot& world, const Bounds& volume) {
    Grid grid(volume, world.agent().voxel_size);
    Query query;
    for (std::size_t index = 0; index < grid.size(); ++index) {
        const Vec3 centre = grid.centre(grid.cell(index));
        const PathStatus status = path_between(query, world, centre, centre).status;
        if (status == PathStatus::found) continue;
        if (status != PathStatus::start_blocked) FAIL("the voxel at " << centre << " is " << status);
        grid.block(grid.cell(index));
    }
    return grid;
}

void check_clear_path(const Path& path, const Vec3& from, const Vec3& to, const Snapshot& world,
                      std::span<const Triangle> triangles) {
    CAPTURE(from, to, path.points);
    REQUIRE(path.status == PathStatus::found);
    REQUIRE(path.points.size() >= 2);
    CHECK(path.points.front() == from);
    CHECK(path.points.back() == to);
    double sum = 0;
    for (std::size_t i = 1; i < path.points.size(); ++i) sum += distance(path.points[i - 1], path.points[i]);
    CHECK(path.length == Approx(sum).epsilon(1e-9));
    const AgentProfile& agent = world.agent();
    CHECK(clearance_of(path.points, triangles, agent.keep_out()) >= agent.keep_out() - 1e-4 * agent.voxel_size);
}

}  // namespace nav::test

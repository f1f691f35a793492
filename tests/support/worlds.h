#pragma once

#include <filesystem>
#include <ostream>
#include <span>
#include <vector>

#include "nav/bake.h"
#include "nav/query.h"
#include "nav/world.h"
#include "support/reference.h"
#include "support/scenes.h"

// Bakes in memory and queries. An error from the library throws, and so fails the test with its message.

namespace nav {

std::ostream& operator<<(std::ostream& stream, PathStatus status);

}  // namespace nav

namespace nav::test {

/// Voxels of size 1, which makes a scene easy to reason about.
inline AgentProfile unit_agent() {
    return {.radius = 0.5, .voxel_size = 1};
}

/// A world of these chunks, loaded in order with their collision triangles.
World load_world(const AgentProfile& agent, std::span<const BakedChunk> chunks, const Annotations& annotations = {});
/// One chunk for each volume, named "part0", "part1" and so on.
std::vector<BakedChunk> bake_parts(const AgentProfile& agent, const std::vector<Bounds>& volumes,
                                   std::span<const Triangle> triangles, unsigned threads = 2);
Snapshot bake_world(const AgentProfile& agent, const std::vector<Bounds>& volumes, std::span<const Triangle> triangles);
/// The same, as a world to edit, with areas and transitions.
World bake_living_world(const AgentProfile& agent, const std::vector<Bounds>& volumes,
                        std::span<const Triangle> triangles, const Annotations& annotations = {});
/// Voxels of size 1, with nothing inflated.
Snapshot bake_voxel_world(const Bounds& volume, std::span<const Cell> blocked);

/// The triangles of a level file, as placed in it.
Triangles read_level(const std::filesystem::path& file);

struct Scenario {
    Vec3 from;
    Vec3 to;
    double reference_length = 0;
};

/// The rows of a scenario file that begin with six numbers, as they are written.
std::vector<Scenario> read_scenarios(const std::filesystem::path& file);

/// With snapping off.
Path path_between(Query& query, const Snapshot& world, const Vec3& from, const Vec3& to);

/// The voxels of `volume` as the world has them, read by starting a path in each.
Grid read_voxels(const Snapshot& world, const Bounds& volume);

/// Checks that a path was found, has these ends and the length it states, and keeps the agent's distance.
void check_clear_path(const Path& path, const Vec3& from, const Vec3& to, const Snapshot& world,
                      std::span<const Triangle> triangles);

}  // namespace nav::test

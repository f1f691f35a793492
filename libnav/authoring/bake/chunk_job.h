#pragma once

#include <string>
#include <vector>

#include "geometry/transform.h"
#include "nav/bake.h"

namespace nav::detail {

/// What one placed file gives to one chunk.
struct ChunkInput {
    std::size_t file = 0;  ///< Its number in the `LevelStore`.
    std::string name;      ///< As in `PlacedFile`.
    Transform placement;
    /// The parts that pass the collision filters and are within reach, as ascending positions in the file's scan.
    std::vector<std::uint32_t> parts;
    /// Of those parts' digests. An edit to the rest of the file leaves it as it is.
    std::uint64_t digest = 0;
};

/// How much geometry a chunk takes.
struct ChunkLoad {
    double triangles = 0;  ///< Those that are expanded.
    double copies = 0;
    double copied_triangles = 0;
    double shape_triangles = 0;
    double sources = 0;
    double map_voxels = 0;
};

struct ChunkJob {
    /// Positions in the index's `sublevels` and `agents`.
    std::uint32_t sublevel = 0;
    std::uint32_t agent = 0;
    /// With `inputs`, everything that the chunk's bytes depend on, apart from the baker's version.
    ChunkSettings settings;
    /// The placed files, of any sublevel, with a part that obstructs the agent and meets `regions_of(settings)`.
    std::vector<ChunkInput> inputs;
    /// The digests, ascending, of the meshes that those parts place so often that they are not expanded.
    std::vector<std::uint64_t> copied_meshes;
    /// Ceilings, which take those parts whole.
    ChunkLoad most;
    double most_surface_voxels = 0;
    /// Whether the bake will search the chunk, for seeds or the ends of links, which takes more memory.
    bool searched = false;
};

/// One thing that a chunk depends on. The value is exact, and holds no absolute path and no time.
struct JobFact {
    std::string label;
    std::string value;

    friend bool operator==(const JobFact&, const JobFact&) = default;
};

/// Labelled "sublevel", "agent", "radius", "clearance", "voxel size", "volumes", "seeds", "neighbouring volumes" and
/// "link ends".
std::vector<JobFact> describe(const ChunkSettings& settings);

/// Labelled "file" (its name), "placement" and "geometry". The last is a hash of the parts that the chunk takes, so
/// it covers the file's contents, its companions' and the filters. Jobs that are described alike, with their inputs
/// in the same order, bake to the same bytes.
std::vector<JobFact> describe(const ChunkInput& input);

/// Boxes outside which no triangle matters to a chunk.
std::vector<Bounds> regions_of(const ChunkSettings& settings);

}  // namespace nav::detail

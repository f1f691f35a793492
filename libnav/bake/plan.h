#pragma once

#include <span>
#include <vector>

#include "bake/level_store.h"
#include "bake/listener.h"
#include "bake/world_spec.h"
#include "chunk/index.h"
#include "core/workers.h"
#include "nav/bake.h"

namespace nav::detail {

/// Everything that one chunk's bytes depend on, apart from the baker's version.
struct ChunkJob {
    /// Positions in the index's `sublevels` and `agents`.
    std::uint32_t sublevel = 0;
    std::uint32_t agent = 0;
    ChunkSettings settings;
    /// The placed files, of any sublevel, with a part that obstructs the agent and meets `regions_of(settings)`.
    std::vector<ChunkInput> inputs;
};

struct BakePlan {
    /// Whole, but for its chunks.
    Index index;
    /// By sublevel and then by agent, so that the chunks that share files are baked close together.
    std::vector<ChunkJob> jobs;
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

/// Measures every file of the store, in parallel, and passes on its warnings. Throws `Failure`.
std::vector<FileScan> scan_files(LevelStore& store, Workers& workers, const BakeListener& listener);

/// Settles the volumes and finds what each chunk is baked against. It reads no file. `spec` is `checked`, and `scans`
/// follow the store's numbers. Throws `Failure` when there is nothing to navigate.
BakePlan plan_bake(const WorldSpec& spec, const LevelStore& store, std::span<const FileScan> scans,
                   const BakeListener& listener);

/// Boxes outside which no triangle matters to a chunk.
std::vector<Bounds> regions_of(const ChunkSettings& settings);

}  // namespace nav::detail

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

struct ChunkInput {
    std::size_t file = 0;  ///< Its number in the `LevelStore`.
    Transform placement;
};

/// Everything that one chunk's bytes depend on, apart from the files' contents and the baker's version.
struct ChunkJob {
    /// Positions in the plan's `sublevels` and `agents`.
    std::uint32_t sublevel = 0;
    std::uint32_t agent = 0;
    ChunkSettings settings;
    /// The placed files, of any sublevel, whose bounds meet `regions_of(settings)`.
    std::vector<ChunkInput> inputs;
};

struct BakePlan {
    std::vector<AgentProfile> agents;
    std::vector<IndexedSublevel> sublevels;
    /// By sublevel and then by agent, so that the chunks that share files are baked close together.
    std::vector<ChunkJob> jobs;
};

/// Measures every file of the store, in parallel, and passes on its warnings. Throws `Failure`.
std::vector<FileScan> scan_files(LevelStore& store, Workers& workers, const BakeListener& listener);

/// Settles the volumes and finds what each chunk is baked against. It reads no file. `spec` is `checked`, and `scans`
/// follow the store's numbers. Throws `Failure` when there is nothing to navigate.
BakePlan plan_bake(const WorldSpec& spec, const LevelStore& store, std::span<const FileScan> scans,
                   const BakeListener& listener);

/// Boxes outside which no triangle matters to a chunk.
std::vector<Bounds> regions_of(const ChunkSettings& settings);

}  // namespace nav::detail

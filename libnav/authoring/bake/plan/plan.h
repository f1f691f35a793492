#pragma once

#include <span>
#include <vector>

#include "authoring/bake/chunk_job.h"
#include "authoring/bake/level_store.h"
#include "authoring/bake/listener.h"
#include "authoring/manifest/world_spec.h"
#include "format/index.h"

namespace nav::detail {

struct BakePlan {
    /// Whole, but for its chunks.
    Index index;
    /// By sublevel and then by agent, so that the chunks that share files are baked close together.
    std::vector<ChunkJob> jobs;
};

/// Settles the volumes and finds what each chunk is baked against. It reads no file. `spec` is `checked`, and `scans`
/// follow the store's numbers. Throws `Failure` when there is nothing to navigate.
BakePlan plan_bake(const WorldSpec& spec, const LevelStore& store, std::span<const FileScan> scans,
                   const BakeListener& listener);

}  // namespace nav::detail

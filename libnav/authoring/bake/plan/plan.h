#pragma once

#include <span>
#include <vector>

#include "authoring/bake/listener.h"
#include "authoring/bake/plan/chunk_job.h"
#include "authoring/bake/scan/level_store.h"
#include "authoring/manifest/world_spec.h"
#include "format/index.h"

namespace nav::detail {

struct BakePlan {
    /// The index is complete except for its chunks.
    Index index;
    /// Jobs are ordered by sublevel and then by agent, so that chunks that share files are baked close together.
    std::vector<ChunkJob> jobs;
};

/// Settles the volumes and finds what each chunk is baked against, reading only the files with collidable meshes.
/// `spec` must come from `checked`, and `scans` must follow the store's numbers. Throws `Failure` when there is nothing
/// to navigate.
BakePlan plan_bake(const WorldSpec& spec, LevelStore& store, std::span<const FileScan> scans,
                   const BakeListener& listener);

}  // namespace nav::detail

#pragma once

#include <map>
#include <set>

#include "authoring/bake/plan/chunk_job.h"
#include "authoring/bake/plan/planned_volumes.h"

namespace nav::detail {

struct PlannedJobs {
    /// Jobs are ordered by sublevel and then by agent.
    std::vector<ChunkJob> jobs;
    /// For each sublevel, whether any chunk is baked against it.
    std::vector<bool> obstructs;
    /// For each sublevel without `occluders`, the others that it is baked against.
    std::map<std::uint32_t, std::set<std::uint32_t>> unlisted_occluders;
};

/// Finds what each chunk is baked against, and notes in `index` which sublevels are incompatible. `index` must have its
/// sublevels and links.
PlannedJobs plan_jobs(const WorldSpec& spec, std::span<const FileScan> scans,
                      std::span<const ScannedPlacement> placements, std::span<const PlannedSublevel> sublevels,
                      Index& index);

}  // namespace nav::detail

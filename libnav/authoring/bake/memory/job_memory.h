#pragma once

#include <span>
#include <vector>

#include "authoring/bake/scan/level_store.h"

namespace nav::detail {

struct JobCosts {
    /// The most memory that each job takes.
    std::vector<double> bytes;
    /// The budget that is left for jobs after the imports that the store may keep.
    MemoryBudget budget;
};

/// Estimates all jobs before any is baked, and tells the store how much it may keep. A job whose upper bound from the
/// scans does not fit has its geometry counted and a sample of its tiles baked. Throws `Failure` on a file or a job
/// that cannot fit even alone.
JobCosts estimate_jobs(std::span<const ChunkJob* const> jobs, LevelStore& store, Workers& workers,
                       const MemoryBudget& budget, const BakeListener& listener);

}  // namespace nav::detail

#pragma once

#include <span>
#include <vector>

#include "authoring/bake/level_store.h"

namespace nav::detail {

struct JobCosts {
    /// The most memory that each job takes.
    std::vector<double> bytes;
    /// What is left for jobs beside the imports that the store may keep.
    MemoryBudget budget;
};

/// Estimates all jobs before any is baked, and tells the store how much it may keep. A job whose ceiling from the scans
/// does not fit has its geometry counted and a sample of its tiles baked. Throws `Failure` on a file or a job that
/// cannot fit even alone.
JobCosts estimate_jobs(std::span<const ChunkJob* const> jobs, LevelStore& store, Workers& workers,
                       const MemoryBudget& budget);

}  // namespace nav::detail

#pragma once

#include <span>

#include "authoring/bake/cache/reuse.h"

namespace nav::detail {

/// Bakes the jobs that are out of date, completes their records, and adds the files and records to `output`. The result
/// has no `total`. Throws `Failure`; a job that cannot fit the budget fails before any job is baked.
BakeSeconds run_jobs(std::span<const ChunkJob> jobs, std::span<ChunkRecord> records, LevelStore& store,
                     Workers& workers, const MemoryBudget& budget, OutputFolder& output, const BakeListener& listener);

}  // namespace nav::detail

#pragma once

#include <span>

#include "authoring/bake/cache/reuse.h"
#include "authoring/bake/stage_seconds.h"

namespace nav::detail {

/// Bakes the jobs whose holding has a reason, completes their records, and adds files and records to `output`. The
/// result has no `total`. Throws `Failure`, before any is baked when one cannot fit the budget.
StageSeconds run_jobs(std::span<const ChunkJob> jobs, std::span<Holding> holdings, LevelStore& store, Workers& workers,
                      const MemoryBudget& budget, OutputFolder& output, const BakeListener& listener);

}  // namespace nav::detail

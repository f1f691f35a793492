#pragma once

#include <span>
#include <string>
#include <vector>

#include "authoring/bake/cache/chunk_record.h"
#include "authoring/bake/output_folder.h"
#include "authoring/bake/plan/plan.h"

namespace nav::detail {

/// What a folder has for one job.
struct Holding {
    /// Why the chunk must be baked. Empty when the folder has both its files, whole.
    std::string reason;
    /// With a reason, only its names and its recipe are filled in.
    ChunkRecord record;
};

/// One for each job. It reads every file that it vouches for. With `force` it vouches for none.
std::vector<Holding> find_holdings(std::span<const ChunkJob> jobs, const OutputFolder& folder, bool force,
                                   Workers& workers, const MemoryBudget& budget);

}  // namespace nav::detail

#pragma once

#include <span>
#include <string>
#include <vector>

#include "authoring/bake/cache/chunk_record.h"
#include "authoring/bake/output/output_folder.h"
#include "authoring/bake/plan/plan.h"

namespace nav::detail {

/// The result of looking up one job's chunk in a folder.
struct CacheLookup {
    /// Says why the chunk must be baked. It is empty when the folder holds the chunk's files intact.
    std::string reason;
    /// When there is a reason, the record has only its names and its recipe.
    ChunkRecord record;
};

/// Returns one result for each job. It hashes every file that it would reuse. With `force` it reuses none.
std::vector<CacheLookup> look_up_chunks(std::span<const ChunkJob> jobs, const OutputFolder& folder, bool force,
                                        Workers& workers, const MemoryBudget& budget);

}  // namespace nav::detail

#pragma once

#include <span>
#include <vector>

#include "authoring/bake/cache/chunk_record.h"
#include "authoring/bake/output/output_folder.h"
#include "authoring/bake/plan/plan.h"

namespace nav::detail {

/// Returns one record for each job, whose `reason` is empty if the folder holds the chunk's files intact. It hashes
/// every file that it would reuse. With `force` it reuses none.
std::vector<ChunkRecord> look_up_chunks(std::span<const ChunkJob> jobs, const OutputFolder& folder, bool force,
                                        Workers& workers, const MemoryBudget& budget);

}  // namespace nav::detail

#pragma once

#include <string>
#include <vector>

#include "common/entities/entity_file.h"
#include "common/world/world_options.h"
#include "nav/inspect.h"

namespace nav::tools {

struct AgentMemory {
    std::string agent;
    MemoryReport report;
};

struct SetMemory {
    std::string name;
    MemoryUse use;  ///< This is the sum over the agents that were measured.
};

struct WorldMemory {
    OpenOptions selection;
    std::vector<AgentMemory> agents;
    std::vector<SetMemory> sets;
    /// Some sublevels cannot be loaded together. Each chunk counts once, with the largest shared part that was seen.
    bool has_variants = false;
};

/// Loads what `source` selects, with `entities`, for each agent unless it names one. Load sets are measured too, unless
/// sublevels are listed or one set is named. Throws `Failure`.
WorldMemory measure_memory(const WorldSource& source, const std::vector<FileEntity>& entities);

MemoryUse total_memory(const std::vector<AgentMemory>& agents);

}  // namespace nav::tools

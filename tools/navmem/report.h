#pragma once

#include <string>
#include <vector>

#include "common/json.h"
#include "world/memory_report.h"

namespace nav::tools {

struct AgentMemory {
    std::string agent;
    detail::MemoryReport report;
};

/// The sum over all agents, with structures matched by name.
detail::MemoryUse total_memory(const std::vector<AgentMemory>& agents);

Json memory_json(const std::vector<AgentMemory>& agents);
void print_memory(const std::vector<AgentMemory>& agents);

}  // namespace nav::tools

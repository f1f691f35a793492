#pragma once

#include "common/json/json.h"
#include "navmem/measure.h"

namespace nav::tools {

Json memory_json(const WorldMemory& memory);
void print_memory(const WorldMemory& memory);

}  // namespace nav::tools

#pragma once

#include "common/arguments/command_line.h"

namespace nav::tools {

// To add a benchmark, define it in a file of its own, declare it here and list it in main.cpp.
Command paths_benchmark();
Command generate_command();
Command flights_benchmark();
Command preferences_benchmark();
Command pick_benchmark();
Command rays_benchmark();
Command load_benchmark();
Command streaming_benchmark();
Command obstacles_benchmark();
Command flow_benchmark();
Command entities_benchmark();
Command agents_benchmark();

}  // namespace nav::tools

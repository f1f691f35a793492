#pragma once

#include "common/arguments/command_line.h"

namespace nav::tools {

Command export_command();

}  // namespace nav::tools

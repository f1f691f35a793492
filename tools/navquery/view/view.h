#pragma once

#include "common/arguments/command_line.h"

namespace nav::tools {

Command view_command();

}  // namespace nav::tools

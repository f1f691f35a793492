#pragma once

#include "common/command_line.h"

namespace nav::tools {

Command validate_command();

}  // namespace nav::tools

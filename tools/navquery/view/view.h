#pragma once

#include "common/command_line.h"

namespace nav::tools {

Command view_command();

}  // namespace nav::tools

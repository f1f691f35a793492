#pragma once

#include "common/command_line.h"

namespace nav::tools {

Command export_command();

}  // namespace nav::tools

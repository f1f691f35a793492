#pragma once

#include "common/arguments/options.h"

namespace nav::tools {

/// Throws `Failure` if the options of these names were both given, and name one file.
void refuse_overwriting(const Arguments& arguments, std::string_view output, std::string_view input);

}  // namespace nav::tools

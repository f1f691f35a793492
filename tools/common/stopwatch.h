#pragma once

#include "base/stopwatch.h"

namespace nav::tools {

using detail::Stopwatch;

}  // namespace nav::tools

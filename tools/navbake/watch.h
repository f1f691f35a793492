#pragma once

#include <functional>

#include "nav/bake_world.h"

namespace nav::tools {

/// Calls `bake`, and calls it again whenever one of its inputs has been saved, until the process is ended. `bake` fills
/// in its inputs, and with `must_report` it prints a report even if it had nothing to do. If it throws `Failure`, the
/// error is printed and watching goes on.
[[noreturn]] void watch(const std::function<void(BakeInputs&, bool must_report)>& bake);

}  // namespace nav::tools

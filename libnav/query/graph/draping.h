#pragma once

#include "query/graph/route.h"

namespace nav::detail {

/// Returns the route with its walked legs laid on the ground. Its ends, and those of its links, stay where they are.
Route draped(const Travel& travel, const Route& route);

}  // namespace nav::detail

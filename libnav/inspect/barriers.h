#pragma once

#include "inspect/missing_sublevels.h"
#include "nav/explain.h"

namespace nav::detail {

/// Returns `Explanation::barriers` for ends that are not joined. Throws `Failure` on a damaged file.
std::vector<Barrier> find_barriers(const WorldState& world, const Ends& ends);

}  // namespace nav::detail

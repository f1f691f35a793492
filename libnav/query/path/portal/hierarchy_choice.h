#pragma once

#include "query/graph/finder.h"

namespace nav::detail {

/// Returns after how many expansions a search over boxes first asks `hierarchy_pays`. It asks again each time that they
/// have doubled.
std::uint64_t first_hierarchy_check(const SearchTask& task);

/// Tells whether a search over boxes should give way to one over regions. `progress` is the share of the distance
/// between the ends that it has covered.
bool hierarchy_pays(const SearchTask& task, double progress);

}  // namespace nav::detail

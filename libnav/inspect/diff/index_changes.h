#pragma once

#include <set>

#include "format/index.h"
#include "nav/diff.h"

namespace nav::detail {

/// Returns the agents to compare. Throws `Failure` unless each is the same in both bakes.
std::vector<AgentProfile> agents_to_compare(const Index& before, const Index& after, const std::string& only);

/// Fills in the members of `diff` that need no chunk. Only these agents' files and these sublevels count.
void compare_indexes(const Index& before, const Index& after, std::span<const AgentProfile> agents,
                     const std::set<std::string>& sublevels, BakeDiff& diff);

}  // namespace nav::detail

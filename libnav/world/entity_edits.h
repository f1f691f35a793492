#pragma once

#include <string>
#include <vector>

#include "world/draft.h"

namespace nav::detail {

/// Adds the baked entities of sublevels that were not loaded before. `sublevels` is sorted.
void bring_entities(Draft& draft, const std::vector<std::string>& sublevels);

/// Removes every entity of a sublevel.
void drop_entities(Draft& draft, const std::string& sublevel);

}  // namespace nav::detail

#pragma once

#include "common/json/json.h"
#include "nav/explain.h"

namespace nav::tools {

Json blockers_json(const std::vector<Blocker>& blockers);

/// Returns an object with `cause` and `blockers`, and with what was measured for a walker.
Json blockage_json(const Blockage& blockage);

Json::Array gaps_json(const std::vector<Gap>& gaps);

}  // namespace nav::tools

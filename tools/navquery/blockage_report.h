#pragma once

#include <string>

#include "common/json.h"
#include "nav/explain.h"

// The parts of an explanation, as JSON and in words.

namespace nav::tools {

/// Returns an object with `cause` and `blockers`.
Json blockage_json(const Blockage& blockage);

// These three phrases follow "it is", as in "blocked by 'Door' in hangar.glb (0.2 away)".
std::string describe_blockage(const Blockage& blockage);
std::string describe_point(const PointReport& point);
std::string describe_restriction(const Restriction& restriction, const Traveller& traveller);

/// Returns a clause in lower case, such as "the way needs the ability 'swim'".
std::string describe_barrier(const Barrier& barrier);

}  // namespace nav::tools

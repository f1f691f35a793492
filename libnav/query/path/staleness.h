#pragma once

#include "nav/query.h"
#include "world/graph/world_state.h"

namespace nav::detail {

/// Whether a link is switched on and has both ends free or, for a rule, whether the border is open at that point.
bool still_works(const WorldState& world, const Transition& transition);

/// Returns the first point, from number `first` on, whose segment or transition can no longer be taken, or has
/// been made worse by a modifier since the path's revision.
/// A segment that
/// cannot be checked, for lack of collision triangles, cannot be taken. Throws `Failure` on a damaged collision file.
std::optional<std::size_t> first_break(const WorldState& world, const Path& path, std::size_t first,
                                       const Traveller& traveller = {});

}  // namespace nav::detail

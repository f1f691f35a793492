#pragma once

#include "navquery/view/json_place.h"

namespace nav::tools {

/// Throws `Failure` unless all that the page reads of a simulation's trace is sound, and it names only these sublevels
/// and pieces.
void check_simulation_trace(const JsonPlace& trace, const std::vector<std::string>& sublevels,
                            const std::vector<std::string>& pieces);

/// Packs a checked trace for tools/pages/viewer/simulation/recording.ts. It keeps the first frames, up to about
/// `max_bytes`, and warns if there are more.
Json pack_simulation_trace(const JsonPlace& trace, std::size_t max_bytes);

}  // namespace nav::tools

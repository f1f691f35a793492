#pragma once

#include "navquery/view/json_place.h"
#include "navquery/view/path_requests.h"

// Searches, packed for tools/pages/viewer/search/trace.ts. Each keeps its first steps, up to about `max_bytes`, and
// warns if there are more. Each throws `Failure`.

namespace nav::tools {

Json record_search(const RequestedPath& wanted, std::size_t max_bytes);

/// `trace` is what `navquery path --trace` wrote.
Json pack_search_trace(const std::string& name, const JsonPlace& trace, std::size_t max_bytes);

}  // namespace nav::tools

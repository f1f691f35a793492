#pragma once

#include <string>

#include "nav/query.h"

namespace nav::tools {

struct TracedPath {
    Path path;
    /// The trace is one JSON object, in the manual's `search-trace` format.
    std::string trace;
};

/// Finds a path and records every step. Throws `Failure`.
TracedPath trace_search(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options);

}  // namespace nav::tools

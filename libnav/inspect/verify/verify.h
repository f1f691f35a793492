#pragma once

#include <optional>
#include <span>

#include "nav/inspect.h"
#include "world/graph/free_segment.h"

namespace nav::detail {

// These do the work of `nav::verify`, and throw its errors as `Failure`.
std::optional<Violation> verify_path(const Snapshot& world, std::span<const Vec3> points, Sight sight = Sight::octree,
                                     const VerifyOptions& options = {});
std::optional<Violation> verify_path(const Snapshot& world, const Path& path, const VerifyOptions& options = {});

}  // namespace nav::detail

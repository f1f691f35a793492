#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nav/query.h"

// Why a query failed, for people. `subject` is such as "the start".

namespace nav::tools {

constexpr std::string_view bare_ray_note = "A bare ray keeps no clearance from the geometry.";
constexpr std::string_view unchecked_snap_note =
    "Its side is unchecked: without collision triangles, a moved end may have crossed a surface.";

/// For `outside` and `not_loaded`.
std::string describe_absence(PathStatus status, const Snapshot& world, std::string_view subject);
/// `start` is that of the query, whose volume may force a filter. No advice names a flag which that overrides.
std::string describe_blocked_end(const Snapshot& world, std::string_view subject, const Vec3& point, const Vec3& start,
                                 std::optional<double> snap);
/// For a free point that the traveller may not use, such as "in the excluded area 'lava'".
std::optional<std::string> describe_forbidden(const Snapshot& world, const Vec3& point, const Traveller& traveller,
                                              bool is_start);
/// `options`, after any filter that is forced at `start`.
PathOptions options_at(const Snapshot& world, const Vec3& start, PathOptions options);
std::string describe_over_budget(const Snapshot& world, const Vec3& start);
std::string describe_unreachable(const Snapshot& world);

}  // namespace nav::tools

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "nav/explain.h"
#include "nav/query.h"

// Sentences that say why a query failed. A `subject` names the point, such as "the start".

namespace nav::tools {

constexpr std::string_view bare_ray_note = "A bare ray keeps no clearance from the geometry.";
constexpr std::string_view unchecked_snap_note =
    "Its side is unchecked: without collision triangles, a moved end may have crossed a surface.";

/// Describes the statuses `outside` and `not_loaded`.
std::string describe_absence(PathStatus status, const Snapshot& world, std::string_view subject);
/// `start` is the query's start. A filter that is forced there overrides flags, so the advice never names those.
std::string describe_blocked_end(const Snapshot& world, std::string_view subject, const Vec3& point, const Vec3& start,
                                 std::optional<double> snap);
std::string describe_over_budget(const Snapshot& world, const Vec3& start);
std::string describe_unreachable(const Snapshot& world);
/// Says why a path query gave no path. It is empty for a status that comes with one.
std::string describe_path_failure(PathStatus status, const Snapshot& world, const Vec3& from, const Vec3& to,
                                  std::optional<double> snap);

// These three phrases follow "it is", as in "blocked by 'Door' in hangar.glb (0.2 away)".
std::string describe_blockage(const Blockage& blockage);
std::string describe_point(const PointReport& point);
std::string describe_restriction(const Restriction& restriction, const Traveller& traveller);

/// Returns a clause in lower case, such as "the way needs the ability 'swim'".
std::string describe_barrier(const Barrier& barrier);

/// Returns `options` with any filter that is forced at `start` put over them.
PathOptions options_at(const Snapshot& world, const Vec3& start, const PathOptions& options);

}  // namespace nav::tools

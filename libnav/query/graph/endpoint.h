#pragma once

#include "nav/query.h"
#include "query/graph/travel.h"

namespace nav::detail {

/// Checks `options`, applies to them any filter that is forced at `from`, and begins `travel` for their traveller.
/// Returns that filter or null. Throws `Failure` on a point that is not finite or an invalid option.
const Filter* begin_query(const WorldState& world, const Vec3& from, PathOptions& options, Travel& travel);

/// Returns the status of a query with an end that has no place. `blocked` is the status within the loaded volumes.
PathStatus status_without_place(Whereabouts where, PathStatus blocked = PathStatus::start_blocked);

/// The start or the goal of a query.
struct Endpoint {
    Endpoint() = default;
    /// Locates a point that is given in world units, and moves it only to put it on a walker's ground.
    Endpoint(const WorldState& world, const Vec3& wanted);

    /// Snaps the point, unless it is free and in an allowed area. Returns whether it then has a place.
    bool settle(const WorldState& world, Snapper& snapper, std::optional<double> snap, AreaMask allowed);

    /// Puts the point on the ground, if that is within a step of it.
    void put_on_ground(const WorldState& world, AreaMask allowed = {});

    /// The point after snapping, and how far that moved it, in world units.
    Vec3 point;
    double moved = 0;
    /// Snapping had no collision triangles, so the move may have crossed a surface.
    bool unchecked = false;
    std::optional<Place> place;
    Whereabouts where = Whereabouts::loaded;
};

}  // namespace nav::detail

#pragma once

#include "nav/query.h"
#include "query/graph/travel.h"

namespace nav::detail {

/// Why a point that has no place cannot start a path.
PathStatus status_of_start(Whereabouts where);

/// The start of a query, treated as that of a path.
struct QueryStart {
    /// Throws `Failure` on a point that is not finite or an invalid distance.
    QueryStart(const WorldState& world, const Vec3& from, std::optional<double> snap_distance, Snapper& snapper,
               const Traveller& traveller = {});

    Whereabouts where = Whereabouts::loaded;
    /// After any filter that the start's volume forces.
    std::optional<double> snap;
    Travel travel;
    std::optional<Place> place;
};

}  // namespace nav::detail

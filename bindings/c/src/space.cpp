#include <algorithm>

#include "handles.h"
#include "nav/spatial.h"
#include "values.h"

namespace nav::c {
namespace {

static_assert(static_cast<int>(Sight::sphere) == NAV_SIGHT_SPHERE &&
              static_cast<int>(RayCast::Stop::not_loaded) == NAV_STOP_NOT_LOADED);

constexpr NavRandomOptions default_random_options{.radius = Bounds::infinity, .reachable = true};
constexpr NavPickOptions default_pick_options{.spacing = -1};

}  // namespace
}  // namespace nav::c

using namespace nav::c;

NavResult nav_raycast(NavQuery query, const NavVec3* from, const NavVec3* to, NavSight sight, NavRayHit* hit) {
    return guarded(__func__, [&] {
        if (sight < 0 || sight > NAV_SIGHT_SPHERE) refuse(NAV_INVALID_ARGUMENT, "'sight' is no NavSight");
        const nav::RayCast cast = unwrap(nav::raycast(object_of<QueryObject>(query)->snapshot(), from_c(from, "from"),
                                                      from_c(to, "to"), static_cast<nav::Sight>(sight)));
        required(hit, "hit") = {static_cast<NavRayStop>(cast.stop), to_c(cast.point), cast.distance};
    });
}

NavResult nav_project(NavQuery query, const NavVec3* point, double within, NavVec3* projected, NavPathStatus* status) {
    return guarded(__func__, [&] {
        const nav::Projection found =
            unwrap(nav::project(object_of<QueryObject>(query)->snapshot(), from_c(point, "point"), within));
        required(projected, "projected") = to_c(found.point);
        required(status, "status") = to_c(found.status);
    });
}

NavResult nav_reachable(NavQuery query, const NavVec3* from, const NavVec3* targets, size_t count, NavFilter filter,
                        NavPathStatus* statuses) {
    return guarded(__func__, [&] {
        const auto rules = filter_of(filter);
        const std::vector<nav::PathStatus> found =
            unwrap(nav::reachable(object_of<QueryObject>(query)->snapshot(), from_c(from, "from"),
                                  from_c(targets, count, "targets"), rules->options.snap, rules->options.traveller));
        std::ranges::transform(found, array_of(statuses, count, "statuses").begin(),
                               [](nav::PathStatus status) { return to_c(status); });
    });
}

NavResult nav_default_random_options(NavRandomOptions* options) {
    return give_defaults(__func__, options, default_random_options);
}

NavResult nav_random_points(NavQuery query, const NavRandomOptions* options, NavFilter filter, NavVec3* points,
                            uint32_t count, NavPathStatus* status) {
    return guarded(__func__, [&] {
        const NavRandomOptions given = options_of(options, default_random_options);
        const auto rules = filter_of(filter);
        const nav::RandomOptions draw{count,
                                      given.seed,
                                      given.from != nullptr ? std::optional(from_c(*given.from)) : std::nullopt,
                                      given.radius,
                                      given.reachable,
                                      rules->options.snap,
                                      rules->options.traveller};
        const nav::RandomPoints found = unwrap(nav::random_points(object_of<QueryObject>(query)->snapshot(), draw));
        required(status, "status") = to_c(found.status);
        std::ranges::transform(found.points, array_of(points, count, "points").begin(),
                               [](const nav::Vec3& point) { return to_c(point); });
    });
}

NavResult nav_default_pick_options(NavPickOptions* options) {
    return give_defaults(__func__, options, default_pick_options);
}

NavResult nav_pick(NavQuery query, const NavVec3* from, const NavPickOptions* options, NavFilter filter,
                   NavPlace* places, size_t capacity, size_t* count, NavPathStatus* status) {
    return guarded(__func__, [&] {
        const NavPickOptions given = options_of(options, default_pick_options);
        const nav::PickOptions wanted{given.within,
                                      from_c(given.hidden_from, given.hidden_from_count, "hidden_from"),
                                      from_c(given.visible_from, given.visible_from_count, "visible_from"),
                                      capacity,
                                      unless_negative(given.spacing),
                                      filter_of(filter)->options};
        const auto asker = object_of<QueryObject>(query);
        ListWriter list(places, capacity, count);
        const nav::PickedPlaces found =
            unwrap(nav::pick(asker->paths, asker->snapshot(), from_c(from, "from"), wanted));
        required(status, "status") = to_c(found.status);
        for (const nav::PickedPlace& place : found.places) list.add({to_c(place.at), place.length, 0});
    });
}

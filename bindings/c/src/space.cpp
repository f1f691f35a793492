#include <algorithm>

#include "handles.h"
#include "nav/spatial.h"
#include "values.h"

namespace nav::c {
namespace {

static_assert(static_cast<int>(Sight::sphere) == NAV_SIGHT_SPHERE &&
              static_cast<int>(RayCast::Stop::not_loaded) == NAV_STOP_NOT_LOADED);

constexpr LibnavRandomOptions default_random_options{.radius = Bounds::infinity, .reachable = true};
constexpr LibnavPickOptions default_pick_options{.spacing = -1};

}  // namespace
}  // namespace nav::c

using namespace nav::c;

LibnavResult nav_raycast(LibnavQuery query, const LibnavVec3* from, const LibnavVec3* to, LibnavSight sight,
                         LibnavRayHit* hit) {
    return guarded(__func__, [&] {
        if (sight < 0 || sight > NAV_SIGHT_SPHERE) refuse(NAV_INVALID_ARGUMENT, "'sight' is no LibnavSight");
        const nav::RayCast cast = unwrap(nav::raycast(object_of<QueryObject>(query)->snapshot(), from_c(from, "from"),
                                                      from_c(to, "to"), static_cast<nav::Sight>(sight)));
        required(hit, "hit") = {static_cast<LibnavRayStop>(cast.stop), to_c(cast.point), cast.distance};
    });
}

LibnavResult nav_project(LibnavQuery query, const LibnavVec3* point, double within, LibnavVec3* projected,
                         LibnavPathStatus* status) {
    return guarded(__func__, [&] {
        const nav::Projection found =
            unwrap(nav::project(object_of<QueryObject>(query)->snapshot(), from_c(point, "point"), within));
        required(projected, "projected") = to_c(found.point);
        required(status, "status") = to_c(found.status);
    });
}

LibnavResult nav_reachable(LibnavQuery query, const LibnavVec3* from, const LibnavVec3* targets, size_t count,
                           LibnavFilter filter, LibnavPathStatus* statuses) {
    return guarded(__func__, [&] {
        const auto rules = filter_of(filter);
        const std::vector<nav::PathStatus> found =
            unwrap(nav::reachable(object_of<QueryObject>(query)->snapshot(), from_c(from, "from"),
                                  from_c(targets, count, "targets"), rules->options.snap, rules->options.traveller));
        std::ranges::transform(found, array_of(statuses, count, "statuses").begin(),
                               [](nav::PathStatus status) { return to_c(status); });
    });
}

LibnavResult nav_default_random_options(LibnavRandomOptions* options) {
    return give_defaults(__func__, options, default_random_options);
}

LibnavResult nav_random_points(LibnavQuery query, const LibnavRandomOptions* options, LibnavFilter filter,
                               LibnavVec3* points, uint32_t count, LibnavPathStatus* status) {
    return guarded(__func__, [&] {
        const LibnavRandomOptions given = options_of(options, default_random_options);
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

LibnavResult nav_default_pick_options(LibnavPickOptions* options) {
    return give_defaults(__func__, options, default_pick_options);
}

LibnavResult nav_pick(LibnavQuery query, const LibnavVec3* from, const LibnavPickOptions* options, LibnavFilter filter,
                      LibnavPlace* places, size_t capacity, size_t* count, LibnavPathStatus* status) {
    return guarded(__func__, [&] {
        const LibnavPickOptions given = options_of(options, default_pick_options);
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
        for (const nav::PickedPlace& place : found.places) list.add({to_c(place.at), place.length, 0, 0});
    });
}

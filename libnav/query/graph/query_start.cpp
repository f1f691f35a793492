#include "query/graph/query_start.h"

#include "base/failure.h"
#include "query/graph/forced_filter.h"

namespace nav::detail {

PathStatus status_of_start(Whereabouts where) {
    if (where == Whereabouts::loaded) return PathStatus::start_blocked;
    return where == Whereabouts::outside ? PathStatus::outside : PathStatus::not_loaded;
}

QueryStart::QueryStart(const WorldState& world, const Vec3& from, std::optional<double> snap_distance, Snapper& snapper,
                       const Traveller& traveller) {
    if (!is_finite(from)) fail_argument("the start must be finite");
    PathOptions options{.snap = snap_distance, .traveller = traveller};
    validate(options);
    if (const Filter* filter = filter_forced_at(world, from)) filter->apply_to(options);
    snap = options.snap;

    travel.begin(world, options.traveller);
    place = locate(world, from);
    if (place && travel.start_areas()[world.area_of(place->box)] != 0) return;
    if (!place) where = whereabouts(world, from);
    place.reset();
    if (where != Whereabouts::loaded) return;
    if (const auto snapped = snapper.snap(world, from, snap, travel.start_areas())) place = snapped->place;
}

}  // namespace nav::detail

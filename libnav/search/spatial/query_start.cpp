#include "search/spatial/query_start.h"

#include "core/failure.h"
#include "search/forced_filter.h"

namespace nav::detail {

PathStatus status_of_start(Whereabouts where) {
    if (where == Whereabouts::loaded) return PathStatus::start_blocked;
    return where == Whereabouts::outside ? PathStatus::outside : PathStatus::not_loaded;
}

QueryStart::QueryStart(const WorldState& world, const Vec3& from, std::optional<double> snap_distance,
                       Snapper& snapper) {
    if (!is_finite(from)) fail("the start must be finite");
    PathOptions options{.snap = snap_distance};
    validate(options);
    if (const Filter* filter = filter_forced_at(world, from)) filter->apply_to(options);
    snap = options.snap;

    place = locate(world, from);
    if (place) return;
    where = whereabouts(world, from);
    if (where != Whereabouts::loaded) return;
    if (const auto snapped = snapper.snap(world, from, snap)) place = snapped->place;
}

}  // namespace nav::detail

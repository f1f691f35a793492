#include "query/graph/endpoint.h"

#include "base/failure.h"
#include "query/graph/forced_filter.h"

namespace nav::detail {

const Filter* begin_query(const WorldState& world, const Vec3& from, PathOptions& options, Travel& travel) {
    if (!is_finite(from)) fail_argument("the start must be finite");
    validate(options);
    const Filter* forced = filter_forced_at(world, from);
    if (forced != nullptr) forced->apply_to(options);
    travel.begin(world, options.traveller);
    return forced;
}

PathStatus status_without_place(Whereabouts where, PathStatus blocked) {
    if (where == Whereabouts::loaded) return blocked;
    return where == Whereabouts::outside ? PathStatus::outside : PathStatus::not_loaded;
}

Endpoint::Endpoint(const WorldState& world, const Vec3& wanted)
    : point(wanted), place(locate(world, wanted)), where(place ? Whereabouts::loaded : whereabouts(world, wanted)) {}

bool Endpoint::settle(const WorldState& world, Snapper& snapper, std::optional<double> snap, AreaMask allowed) {
    if (place && (allowed.empty() || allowed[world.area_of(place->box)] != 0)) return true;
    place.reset();
    const auto snapped = where == Whereabouts::loaded ? snapper.snap(world, point, snap, allowed) : std::nullopt;
    if (!snapped) return false;
    place = snapped->place;
    moved = distance(point, place->at * world.agent.voxel_size);
    point = place->at * world.agent.voxel_size;
    unchecked = snapped->unchecked;
    return true;
}

}  // namespace nav::detail

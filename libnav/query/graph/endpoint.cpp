#include "query/graph/endpoint.h"

#include "base/failure.h"
#include "query/graph/forced_filter.h"
#include "world/graph/ground/ground.h"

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

Endpoint::Endpoint(const WorldState& world, const Vec3& wanted) : point(wanted) {
    if (world.agent.walk) put_on_ground(world);
    if (!place) place = locate(world, wanted);
    where = place ? Whereabouts::loaded : whereabouts(world, wanted);
}

void Endpoint::put_on_ground(const WorldState& world, AreaMask allowed) {
    const double size = world.agent.voxel_size;
    const Ground ground(world);
    const std::optional<Vec3> foothold = ground.foothold(point / size);
    if (!foothold) return;
    // Heights are stored less exactly than this, so a point that is this near to the surface is on it already.
    constexpr double on_surface = 1.0 / 32;
    const double rise = (*foothold)[ground.up()] * size - point[ground.up()];
    const bool stays = std::abs(rise) < on_surface * size && ground.holds(voxel_at(point / size));
    const std::optional<Place> standing = place_at(world.cells, stays ? point / size : *foothold);
    if (!standing || (!allowed.empty() && allowed[world.area_of(standing->box)] == 0)) return;
    place = standing;
    if (stays) return;
    point[ground.up()] = (*foothold)[ground.up()] * size;
    moved += std::abs(rise);
}

bool Endpoint::settle(const WorldState& world, Snapper& snapper, std::optional<double> snap, AreaMask allowed) {
    if (place && (allowed.empty() || allowed[world.area_of(place->box)] != 0)) return true;
    place.reset();
    const auto snapped = where == Whereabouts::loaded ? snapper.snap(world, point, snap, allowed) : std::nullopt;
    if (!snapped) return false;
    place = snapped->place;
    const Vec3 before = std::exchange(point, place->at * world.agent.voxel_size);
    const double moved_before = moved;
    if (world.agent.walk) put_on_ground(world, allowed);
    moved = moved_before + distance(before, point);
    unchecked = snapped->unchecked;
    return true;
}

}  // namespace nav::detail

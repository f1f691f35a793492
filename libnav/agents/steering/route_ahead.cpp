#include "agents/steering/route_ahead.h"

#include "agents/steering/free_space.h"
#include "agents/steering/sides.h"
#include "geometry/distance.h"

namespace nav::detail {

template <class Visit>
void RouteAhead::for_each_run(double until, const Visit& visit) const {
    Run run{agent_->view.position, agent_->view.facing};
    for (std::size_t number = 0; run.end <= until; ++number) {
        const WaypointLeg& leg = agent_->waypoints.leg_ahead(number);
        const double length = distance(run.start, leg.to);
        if (length > 0) run.direction = (leg.to - run.start) / length;
        run.end = leg.end == WaypointLeg::End::bend ? run.begin + length : Bounds::infinity;
        visit(run);
        run.start = leg.to;
        run.begin = run.end;
    }
}

Vec3 RouteAhead::point_at(double along) const {
    Vec3 point;
    for_each_run(along, [&](const Run& run) { point = run.point_at(along); });
    return point;
}

double RouteAhead::nearest_to(const Vec3& point, double from, double to) const {
    double nearest = from;
    double least = Bounds::infinity;
    for_each_run(to, [&](const Run& run) {
        if (run.end < from) return;
        const double along = std::clamp(run.begin + dot(point - run.start, run.direction), std::max(run.begin, from),
                                        std::min(run.end, to));
        if (const double apart = distance(point, run.point_at(along)); apart < least) {
            least = apart;
            nearest = along;
        }
    });
    return nearest;
}

std::optional<Vec3> RouteAhead::farthest_open_to(const Agent& other, double from, double to) const {
    const FreeSpace& space = *other.space;
    if (const Vec3 last = point_at(to); space.can_head_for(other, last)) return last;
    const Vec3 up = space.upright(other);
    std::optional<Vec3> farthest;
    Vec3 before;
    for_each_run(to, [&](const Run& run) {
        const Vec3 after = direction_of(across(run.direction, up));
        const Vec3 outward = direction_of(std::exchange(before, after) - after);
        if (run.begin < from || run.begin == 0) return;
        for (const Vec3& bend : {run.start + outward * (0.3 * space.voxel_size()), run.start}) {
            if (!space.can_head_for(other, bend)) continue;
            farthest = bend;
            break;
        }
    });
    return farthest;
}

}  // namespace nav::detail

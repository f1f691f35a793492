#include "agents/steering/moving_obstacles.h"

#include "agents/steering/sides.h"
#include "geometry/distance.h"

namespace nav::detail {

void MovingObstacles::note(const Obstacles& before, const Obstacles& now, double seconds) {
    moves_.clear();
    seconds_ = seconds;
    if (&before == &now) return;
    for (const PlacedObstacle& obstacle : now) {
        const auto old = std::ranges::lower_bound(before, obstacle.key(), {}, &PlacedObstacle::key);
        if (old != before.end() && old->key() == obstacle.key() && old->given() != obstacle.given())
            moves_.push_back({Solid(old->given()), Solid(obstacle.given())});
    }
}

Vec3 MovingObstacles::avoided(const Agent& agent, Vec3 wish) const {
    const Vec3 at = agent.view.position + body_axis_of(*agent.view.profile).low;
    const double size = agent.space->voxel_size();
    // An obstacle blocks whole voxels, so it reaches this far beyond its surface.
    const double margin = agent.space->profile().keep_out() + 2 * size;
    const double warning = 0.7 + agent.top_speed / agent.body->acceleration;
    for (const auto& [before, now] : moves_) {
        const Bounds& box = now.bounds();
        const double step = std::max(distance(box.min, before.bounds().min), distance(box.max, before.bounds().max));
        const double range = margin + warning * (step / seconds_ + agent.top_speed);
        const auto gap_at = [&](const Solid& solid, const Vec3& point) {
            return solid.approach(point, point, 2 * range).value_or(Approach{2 * range}).distance;
        };
        const double gap = gap_at(now, at);
        if (gap > range) continue;
        // The change of distance tells the speed of the nearest surface, whether the obstacle slides or turns.
        const double coming = (gap_at(before, at) - gap) / seconds_;
        const double nudge = size / 16;
        const Vec3 away =
            direction_of({gap_at(now, at + Vec3{nudge, 0, 0}) - gap, gap_at(now, at + Vec3{0, nudge, 0}) - gap,
                          gap_at(now, at + Vec3{0, 0, nudge}) - gap});
        const double lacking = coming - dot(wish, away) - (gap - margin) / warning;
        if (coming <= 0 || lacking <= 0) continue;
        const Vec3 motion = direction_of(centre_of(box) - centre_of(before.bounds()));
        Vec3 aside = direction_of(across(across(at - centre_of(box), motion), away));
        if (aside == Vec3{} && away != Vec3{}) aside = direction_of(across(at - centre_of(box), motion));
        if (aside == Vec3{} && motion != Vec3{}) aside = side_of(motion);
        wish = wish + away * std::min(lacking, 0.7 * agent.top_speed - dot(wish, away)) +
               aside * std::min(2 * lacking, agent.top_speed);
    }
    return length(wish) > agent.top_speed ? wish * (agent.top_speed / length(wish)) : wish;
}

}  // namespace nav::detail

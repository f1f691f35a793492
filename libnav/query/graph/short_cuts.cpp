#include "query/graph/short_cuts.h"

namespace nav::detail {

void ShortCuts::begin(const Travel& travel, const Vec3& origin, const Place& target, Reach::Direction direction) {
    travel_ = &travel;
    flying_.begin(travel, target, origin, direction);
    const WorldState& world = travel.world();
    const bool onwards = direction == Reach::Direction::onwards;
    const auto flying = [&](const Place& place) { return flying_(place.at, world.area_of(place.box)); };
    waiting_.clear();
    for (const std::uint32_t number : travel.jumps()) {
        const Jump& jump = world.jumps.all()[number];
        const Place& in = onwards ? jump.from : jump.to;
        const Place& out = onwards ? jump.to : jump.from;
        waiting_.push_back({{in.at, jump.cost + flying(out)}, out.at, jump.cost, flying(in)});
    }
    settle();
}

/// Lowers `bound` to that of the way from `point` to `by`, from where `remaining` is left. Most calls end early.
inline void ShortCuts::lower(double& bound, const Vec3& point, const Vec3& by, double remaining) const {
    const Vec3 away = (by - point) * travel_->least_rate();
    const double reach = bound - remaining;
    if (dot(away, away) < reach * std::abs(reach)) bound = std::min(bound, travel_->least_price(point, by) + remaining);
}

/// Dijkstra's algorithm. A jump that is no gain at its own entrance is none from further away, and is dropped.
void ShortCuts::settle() {
    // Rounding must not make a gain of a link that costs its length.
    const auto gain_below = [](const Candidate& candidate) { return candidate.otherwise * (1 - 1e-12); };
    useful_.clear();
    while (true) {
        Candidate* next = nullptr;
        double least = Bounds::infinity;
        for (Candidate& candidate : waiting_) {
            if (candidate.aim.remaining >= std::min(least, gain_below(candidate))) continue;
            least = candidate.aim.remaining;
            next = &candidate;
        }
        if (next == nullptr) return;
        const Aim aim = next->aim;
        useful_.push_back(aim);
        *next = waiting_.back();
        waiting_.pop_back();
        for (std::size_t i = waiting_.size(); i-- > 0;) {
            Candidate& other = waiting_[i];
            lower(other.aim.remaining, other.out, aim.at, other.cost + aim.remaining);
            lower(other.otherwise, other.aim.at, aim.at, aim.remaining);
            // No later jump leaves less than this one does.
            if (std::min(other.aim.remaining, other.cost + aim.remaining) < other.otherwise) continue;
            other = waiting_.back();
            waiting_.pop_back();
        }
    }
}

double ShortCuts::by_short_cut(const Vec3& point) const {
    double bound = flying_.by_cheap_areas(point);
    for (const Aim& aim : useful_) lower(bound, point, aim.at, aim.remaining);
    return bound;
}

ShortCuts::Aim ShortCuts::best(const Vec3& point, AreaId area) const {
    Aim best{flying_.aim(point), flying_(point, area)};
    for (const Aim& aim : useful_) {
        const double before = best.remaining;
        if (aim.remaining >= before) break;
        lower(best.remaining, point, aim.at, aim.remaining);
        if (best.remaining < before) best.at = aim.at;
    }
    return best;
}

}  // namespace nav::detail

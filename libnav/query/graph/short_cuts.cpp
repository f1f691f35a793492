#include "query/graph/short_cuts.h"

namespace nav::detail {

void ShortCuts::begin(const Travel& travel, const Vec3& origin, const Place& target, SearchDirection direction) {
    travel_ = &travel;
    flying_.begin(travel, target, origin, direction);
    const WorldState& world = travel.world();
    const bool forwards = direction == SearchDirection::forwards;
    const auto flying = [&](const Place& place) { return flying_(place.at, world.area_of(place.box)); };
    waiting_.clear();
    for (const std::uint32_t number : travel.links()) {
        const LinkEdge& edge = travel.link(number);
        const Place& in = forwards ? edge.from : edge.to;
        const Place& out = forwards ? edge.to : edge.from;
        waiting_.push_back({{in.at, edge.cost + flying(out)}, out.at, edge.cost, flying(in)});
    }
    settle();
}

/// Lowers `bound` to that of a route from `point` to `by`, from where `remaining` is left. The squared test spares most
/// calls the square root.
inline void ShortCuts::lower(double& bound, const Vec3& point, const Vec3& by, double remaining) const {
    const Vec3 away = (by - point) * travel_->least_multiplier();
    const double reach = bound - remaining;
    if (dot(away, away) < reach * std::abs(reach)) bound = std::min(bound, travel_->least_cost(point, by) + remaining);
}

/// Runs Dijkstra's algorithm over the links. A link that saves nothing at its own entrance saves nothing from further
/// away, and is dropped.
void ShortCuts::settle() {
    // Rounding must not turn a link that costs its own length into a saving.
    const auto gain_below = [](const Candidate& candidate) { return candidate.otherwise * (1 - 1e-12); };
    // Each link that is settled takes a pass over the others, so many links would take quadratic time.
    constexpr std::size_t most_steps = 400'000;
    const std::size_t most_useful = std::max<std::size_t>(8, most_steps / (waiting_.size() + 1));
    useful_.clear();
    by_other_links_ = Bounds::infinity;
    while (true) {
        Candidate* next = nullptr;
        double least = Bounds::infinity;
        for (Candidate& candidate : waiting_) {
            if (candidate.aim.remaining >= std::min(least, gain_below(candidate))) continue;
            least = candidate.aim.remaining;
            next = &candidate;
        }
        if (next == nullptr) return;
        if (useful_.size() == most_useful) {
            by_other_links_ = least;
            return;
        }
        const Aim aim = next->aim;
        useful_.push_back(aim);
        *next = waiting_.back();
        waiting_.pop_back();
        for (std::size_t i = waiting_.size(); i-- > 0;) {
            Candidate& other = waiting_[i];
            lower(other.aim.remaining, other.out, aim.at, other.cost + aim.remaining);
            lower(other.otherwise, other.aim.at, aim.at, aim.remaining);
            // No link that is settled later has a lower bound than this one, so a candidate that saves nothing now
            // never will.
            if (std::min(other.aim.remaining, other.cost + aim.remaining) < other.otherwise) continue;
            other = waiting_.back();
            waiting_.pop_back();
        }
    }
}

double ShortCuts::by_short_cut(const Vec3& point) const {
    double bound = std::min(by_other_links_, flying_.by_cheap_areas(point));
    for (const Aim& aim : useful_) lower(bound, point, aim.at, aim.remaining);
    return bound;
}

ShortCuts::Aim ShortCuts::best(const Vec3& point, AreaId area) const {
    Aim best{flying_.aim(point), std::min(by_other_links_, flying_(point, area))};
    for (const Aim& aim : useful_) {
        const double before = best.remaining;
        if (aim.remaining >= before) break;
        lower(best.remaining, point, aim.at, aim.remaining);
        if (best.remaining < before) best.at = aim.at;
    }
    return best;
}

}  // namespace nav::detail

#include "query/graph/short_cuts.h"

namespace nav::detail {

void ShortCuts::begin(const Travel& travel, const Vec3& origin, const Place& target, std::uint64_t budget,
                      SearchDirection direction) {
    travel_ = &travel;
    flying_.begin(travel, target, origin, direction);
    useful_.clear();
    // Each link that is settled takes a pass over the others, so many links would take quadratic time.
    constexpr std::uint64_t most_steps = 400'000;
    constexpr std::uint64_t steps_for_a_node = 256;
    const std::uint64_t pass = travel.links().size() + 1;
    std::uint64_t passes = std::max<std::uint64_t>(8, most_steps / pass);
    if (budget != 0) passes = std::min(passes, std::min(budget, most_steps) * steps_for_a_node / pass);
    by_other_links_ = passes == 0 ? 0 : Bounds::infinity;
    if (passes == 0) return;

    const bool forwards = direction == SearchDirection::forwards;

    waiting_.clear();
    for (const std::uint32_t number : travel.links()) {
        const LinkEdge& edge = travel.link(number);
        // A leap costs more than its length, so it never lowers the bound.
        if (edge.leap != nullptr) continue;
        const Place& in = forwards ? edge.from : edge.to;
        const Place& out = forwards ? edge.to : edge.from;
        const double from_out = flying_(out.at, forwards ? edge.to_area : edge.from_area);
        const double from_in = flying_(in.at, forwards ? edge.from_area : edge.to_area);
        waiting_.push_back({{in.at, edge.cost + from_out}, out.at, edge.cost, from_in});
    }
    settle(passes);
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
void ShortCuts::settle(std::size_t most_useful) {
    // Rounding must not turn a link that costs its own length into a saving.
    const auto gain_below = [](const Candidate& candidate) { return candidate.otherwise * (1 - 1e-12); };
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

#include "search/short_cuts.h"

namespace nav::detail {

/// Dijkstra's algorithm. A jump that is no gain at its own entrance is none from further away, and is dropped.
void ShortCuts::settle() {
    useful_.clear();
    while (true) {
        Candidate* next = nullptr;
        for (Candidate& candidate : waiting_) {
            if (candidate.aim.remaining >= candidate.otherwise) continue;
            if (next == nullptr || candidate.aim.remaining < next->aim.remaining) next = &candidate;
        }
        if (next == nullptr) return;
        const Aim aim = next->aim;
        useful_.push_back(aim);
        *next = waiting_.back();
        waiting_.pop_back();
        for (Candidate& other : waiting_) {
            const double onwards = other.cost + travel_->least_price(other.out, aim.at) + aim.remaining;
            other.aim.remaining = std::min(other.aim.remaining, onwards);
            other.otherwise = std::min(other.otherwise, travel_->least_price(other.aim.at, aim.at) + aim.remaining);
        }
    }
}

ShortCuts::Aim ShortCuts::best(const Vec3& point, double flying) const {
    Aim best{no_jump, point, flying};
    for (const Aim& aim : useful_) {
        if (aim.remaining >= best.remaining) break;
        const Vec3 away = aim.at - point;
        const double reach = (best.remaining - aim.remaining) / travel_->least_rate();
        if (dot(away, away) >= reach * reach) continue;
        const double remaining = travel_->least_price(point, aim.at) + aim.remaining;
        if (remaining < best.remaining) best = {aim.jump, aim.at, remaining};
    }
    return best;
}

}  // namespace nav::detail

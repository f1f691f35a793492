#include "agents/steering/course.h"

#include "agents/steering/airspace.h"
#include "query/path/staleness.h"

namespace nav::detail {

void Course::clear() {
    active_ = false;
    next_ = transition_ = 0;
    resumed_.reset();
    legs_.clear();
    transitions_.clear();
}

void Course::fly_straight(const Vec3& from, const Vec3& to) {
    clear();
    active_ = true;
    leg_ = {to};
    origin_ = from;
    goal_ = to;
}

void Course::follow(std::vector<CourseLeg> legs, std::vector<Transition> transitions, const Vec3& goal) {
    clear();
    active_ = true;
    legs_ = std::move(legs);
    transitions_ = std::move(transitions);
    leg_ = legs_[next_++];
    origin_ = leg_.to;
    goal_ = goal;
}

void Course::advance() {
    origin_ = leg_.end == CourseLeg::End::transition ? transitions_[transition_++].to : leg_.to;
    leg_ = next();
    if (!resumed_) ++next_;
    resumed_.reset();
}

void Course::take_detour(const Vec3& by, double cost) {
    resumed_ = leg_;
    leg_ = {by, CourseLeg::End::bend, leg_.rest + cost};
}

bool Course::holds(const Airspace& space, Vec3 from, std::uint64_t& work) const {
    std::size_t transition = transition_;
    const auto open = [&](const CourseLeg& leg) {
        ++work;
        if (!space.still_clear(std::exchange(from, leg.to), leg.to)) return false;
        if (leg.end != CourseLeg::End::transition) return true;
        from = transitions_[transition].to;
        return still_works(space.state(), transitions_[transition++]);
    };
    return open(leg_) && (!resumed_ || open(*resumed_)) && std::ranges::all_of(std::span(legs_).subspan(next_), open);
}

std::vector<Vec3> Course::points(const Vec3& from) const {
    if (!active_) return {};
    std::vector<Vec3> points{from, leg_.to};
    if (resumed_) points.push_back(resumed_->to);
    for (const CourseLeg& leg : std::span(legs_).subspan(next_)) points.push_back(leg.to);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    return points;
}

}  // namespace nav::detail

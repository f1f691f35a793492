#pragma once

#include <optional>
#include <vector>

#include "nav/query.h"

namespace nav::detail {

class Airspace;

/// One straight flight, in world units.
struct CourseLeg {
    enum class End : std::uint8_t { bend, transition, finish };

    Vec3 to;
    End end = End::finish;
    /// The cost of all that comes after it.
    double rest = 0;
};

/// What an agent means to fly: a straight line, a path, or its way through a flow field.
class Course {
public:
    void clear();
    /// One leg. It allocates nothing.
    void fly_straight(const Vec3& from, const Vec3& to);
    /// `legs` end with a finish, and `transitions` are those that they end in, in order. The first leg leads to the
    /// start, and the one after each transition to where that comes out.
    void follow(std::vector<CourseLeg> legs, std::vector<Transition> transitions, const Vec3& goal);

    [[nodiscard]] bool active() const { return active_; }
    /// What it was planned for. A partial one finishes elsewhere.
    [[nodiscard]] const Vec3& goal() const { return goal_; }
    [[nodiscard]] const CourseLeg& leg() const { return leg_; }
    /// The one after `leg`, which must not be the finish.
    [[nodiscard]] const CourseLeg& next() const { return resumed_ ? *resumed_ : legs_[next_]; }
    /// The first that is still to come.
    [[nodiscard]] const Transition& transition() const { return transitions_[transition_]; }
    /// A point from which `leg` can be flown.
    [[nodiscard]] const Vec3& origin() const { return origin_; }
    void advance();

    /// Goes by way of a point from which `leg` can be flown. There must be no detour yet.
    void take_detour(const Vec3& by, double cost);
    [[nodiscard]] bool on_detour() const { return resumed_.has_value(); }

    /// Whether it can still be flown from `from`. Adds the legs that it looked at to `work`.
    [[nodiscard]] bool holds(const Airspace& space, Vec3 from, std::uint64_t& work) const;
    [[nodiscard]] std::vector<Vec3> points(const Vec3& from) const;

private:
    CourseLeg leg_;
    bool active_ = false;
    std::size_t next_ = 0;
    std::size_t transition_ = 0;
    Vec3 origin_;
    Vec3 goal_;
    std::optional<CourseLeg> resumed_;
    std::vector<CourseLeg> legs_;
    std::vector<Transition> transitions_;
};

}  // namespace nav::detail

#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <span>
#include "nav/query.h"

namespace nav::detail {

class Archive;
struct WorldState;

/// One straight move to a waypoint, in world units.
struct WaypointLeg {
    enum class End : std::uint8_t { bend, transition, finish };

    Vec3 to;
    End end = End::finish;
    /// The cost of all the legs and transitions after this leg.
    double cost_after = 0;

    void transfer(Archive& archive);
};

/// Whether `transitions` is the number of legs that end in one, and none of those is the last leg.
bool has_transition_for_each(std::span<const WaypointLeg> legs, std::size_t transitions);

/// A planned leg may graze a blocked voxel, so this test is more tolerant than a ray.
bool leg_is_clear(const WorldState& world, const Vec3& from, const Vec3& to);

/// The waypoints that one body has yet to pass. They come from a straight line, a path or a flow field.
class Waypoints {
public:
    void clear();
    /// Replaces the waypoints with a single leg. It allocates nothing.
    void fly_straight(const Vec3& from, const Vec3& to);
    /// Replaces the waypoints. The last of `legs` is the finish, and `transitions` are those that legs end in, in
    /// order. The first leg leads to the start, and the leg after each transition leads to that transition's exit.
    void follow(std::vector<WaypointLeg> legs, std::vector<Transition> transitions, const Vec3& goal);

    [[nodiscard]] bool active() const { return active_; }
    /// The goal that the waypoints were planned for. Those of a partial path finish elsewhere.
    [[nodiscard]] const Vec3& goal() const { return goal_; }
    [[nodiscard]] const WaypointLeg& leg() const { return leg_; }
    /// The leg after `leg`, which must not be the finish.
    [[nodiscard]] const WaypointLeg& next() const { return resumed_ ? *resumed_ : legs_[next_]; }
    /// Counts from `leg`, which is number 0. The number must be below `legs_left`.
    [[nodiscard]] const WaypointLeg& leg_ahead(std::size_t number) const {
        return number < 2 ? (number == 0 ? leg_ : next()) : legs_[next_ + number - (resumed_ ? 2 : 1)];
    }
    [[nodiscard]] bool has_transitions() const { return transition_ < transitions_.size(); }
    /// The first transition that is still to come.
    [[nodiscard]] const Transition& transition() const { return transitions_[transition_]; }
    /// A point from which `leg` can be flown.
    [[nodiscard]] const Vec3& origin() const { return origin_; }
    void advance();

    /// Inserts a waypoint from which `leg` can be flown, at `cost` from that leg's end. There must be no detour yet.
    void take_detour(const Vec3& by, double cost);
    [[nodiscard]] bool on_detour() const { return resumed_.has_value(); }

    [[nodiscard]] std::size_t legs_left() const { return active_ ? legs_.size() - next_ + (resumed_ ? 2 : 1) : 0; }

    /// Whether all remaining legs and transitions are usable, starting at `from`. Each must also pass its test.
    [[nodiscard]] bool still_open(const WorldState& world, Vec3 from,
                                  const std::function<bool(const Vec3&, const Vec3&)>& accepts_leg,
                                  const std::function<bool(const Transition&)>& accepts_transition) const;

    [[nodiscard]] std::vector<Vec3> points(const Vec3& from) const;
    /// Returns the points and the transitions that are left, from `from` on.
    [[nodiscard]] Path as_path(const Vec3& from) const;

    void transfer(Archive& archive);

private:
    WaypointLeg leg_;
    bool active_ = false;
    std::size_t next_ = 0;
    std::size_t transition_ = 0;
    Vec3 origin_;
    Vec3 goal_;
    std::optional<WaypointLeg> resumed_;
    std::vector<WaypointLeg> legs_;
    std::vector<Transition> transitions_;
};

}  // namespace nav::detail

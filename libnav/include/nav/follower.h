#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "nav/agents.h"
#include "nav/query.h"

namespace nav {

/// Lengths are in world units and times in seconds.
struct FollowerOptions {
    double speed = 1;
    /// The offset from the game's object to the point that follows the path, such as from its feet to its centre.
    Vec3 offset{};
    /// The follower stops this far before the end of its path, measured along the path, but never before a transition.
    double arrival_distance = 0;
    /// The follower plans again once the target has moved farther than this. Unset means one voxel size.
    std::optional<double> replan_distance{};
    /// Both ends are projected into free space, as far as it takes unless `snap` is set. With `budget` and `partial`,
    /// the follower flies each partial path to its end, and plans on from there.
    PathOptions path{};
};

/// Moves one object along a path, in `nav::agents`. It knows nothing of other agents, and passes through transitions at
/// once; a `Crowd` does more. For one thread at a time.
///
///     Follower follower(position, {.speed = 4});
///     follower.set_target(EntityTarget{player, {0, 2, 0}});
///     if (const auto moved = follower.advance(world.snapshot(), query, seconds)) position = *moved;
class Follower {
public:
    explicit Follower(const Vec3& position, FollowerOptions options = {});

    /// This is cheap to call every frame, because only a target that has moved causes a search.
    void set_target(const Target& target) { target_ = target; }
    void set_speed(double speed) { options_.speed = speed; }
    /// Tells the follower that the game has moved its object. It plans again from there.
    void place(const Vec3& position);
    /// Plans if the target has moved or the path is stale, and then moves. With no path it stays where it is. Returns
    /// the object's position. An error is one of `Query`, or a time or option that is negative or not finite; the
    /// object has then not moved.
    Result<Vec3> advance(const Snapshot& world, Query& query, double seconds);

    [[nodiscard]] Vec3 position() const { return centre_ - options_.offset; }
    /// Whether the last `advance` ended at the place to stop. The end of a partial path is not arrival.
    [[nodiscard]] bool arrived() const { return path_.status == PathStatus::found && next_ == waypoints_.size(); }
    /// Returns the most recently planned path. Its status says why the follower does not move, and is `unreachable`
    /// also when there is no target or the target entity is gone.
    [[nodiscard]] const Path& path() const { return path_; }

private:
    void forget_path();
    [[nodiscard]] bool must_plan(const Snapshot& world, const Vec3& goal) const;
    void plan(const Snapshot& world, Query& query, const Vec3& goal);
    void fly(double length);

    FollowerOptions options_;
    Vec3 centre_;
    std::optional<Target> target_;
    Path path_;
    /// Where the target was when `path_` was planned.
    std::optional<Vec3> planned_goal_;
    /// The latest revision of the world in which `path_` was valid.
    std::uint64_t revision_ = 0;
    /// The points of `path_`, cut short by the arrival distance, and the index of the next one to reach.
    std::vector<Vec3> waypoints_;
    std::size_t next_ = 0;
};

}  // namespace nav

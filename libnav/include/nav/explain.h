#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nav/contents.h"
#include "nav/query.h"

// Why a point is blocked, why no path joins two points, and whether a level passes its checks. The answers are plain
// data for an editor to word and draw, with points and distances in world units. Any number of threads may ask at
// once. Errors are those of `Query` and, with `thorough`, of `World::load`. A later release may add members and
// enumerators at the end.

namespace nav {

/// A part of a level whose triangles block some space.
struct Blocker {
    /// The level file. It is empty for triangles that were given to `bake_chunk`.
    std::string file{};
    /// The glTF node, or the OBJ object or group. It is empty when the triangles have no name.
    std::string node{};
    /// The distance to the part's nearest blocking triangle, from the point or from the middle of the gap.
    double distance = 0;
    /// The piece that the part belongs to, or empty.
    std::string piece{};
};

/// What was measured where the level is beyond one of a walker's limits. A slope is in degrees.
struct Measurement {
    /// This is unset when there is no ground at all below the place.
    std::optional<double> value{};
    double limit = 0;
    /// Where the walker's feet would be.
    Vec3 at{};
    /// This is set when the value is within the limit, and only the voxels close the way. A bake with this voxel size
    /// opens it.
    std::optional<double> voxel_size{};
};

/// Why some voxels are not free.
struct Blockage {
    /// When several causes apply, the first of this list is given, but a walker's come before `unseeded`.
    enum class Cause : std::uint8_t {
        geometry,    ///< The voxel is too near the triangles of `blockers`.
        obstacle,    ///< The voxel is too near an obstacle.
        not_loaded,  ///< The voxel is in a sublevel that is not loaded.
        outside,     ///< No volume holds the voxel's centre.
        unseeded,    ///< The voxel is clear of all triangles, but the bake dropped it because no seed reaches it.
        unknown,     ///< There are no collision triangles to tell what blocks the voxel.
        // The rest are for walkers.
        too_steep,      ///< The ground is steeper than the walker's slope.
        too_low,        ///< The headroom is less than its height and clearance.
        too_narrow,     ///< The way is narrower than its body and clearance, or than the voxels need.
        step_too_high,  ///< The ground rises or falls by more than its step.
        drop_too_deep,  ///< A ledge is higher than its drop, and than its step.
        gap_too_wide,   ///< A gap in the ground is wider than its jump.
        no_ground,      ///< The ground is more than a step away, or ends within a voxel or two.
    };

    Cause cause = Cause::unknown;
    /// The nearest blocker comes first.
    std::vector<Blocker> blockers{};
    /// Whether an obstacle blocks, which it may do as well as geometry.
    bool by_obstacle = false;
    /// A walker's causes have this, except at the edge of the ground.
    std::optional<Measurement> measurement{};
};

/// What is at a point, whoever travels there.
struct PointReport {
    enum class State : std::uint8_t { free, blocked, outside, not_loaded };

    State state = State::free;
    /// The sublevels, loaded or not, whose volumes hold the point.
    std::vector<std::string> sublevels{};
    /// This is set exactly when the state is `blocked`.
    std::optional<Blockage> blockage{};
    /// A loaded sublevel near the point has no collision triangles, so by default a query does not snap the point.
    bool lacks_collision = false;
};

/// Why a traveller may not use a point that is free.
struct Restriction {
    enum class Kind : std::uint8_t {
        area,          ///< The point is in an excluded area.
        medium,        ///< The point's medium is not one of the traveller's mediums.
        start_medium,  ///< The point is the start, and is not in `Traveller::medium`.
    };

    Kind kind = Kind::area;
    /// The area or the medium that holds the point.
    std::string name{};
};

/// What is at one end of a path, and what a query does with that end.
struct EndReport : PointReport {
    std::optional<Restriction> restriction{};
    /// Where a query moves the end. It is unset when the end need not move, or cannot.
    std::optional<Vec3> snapped_to{};
};

/// Something other than fixed geometry that keeps a traveller from its goal.
struct Barrier {
    /// When lifting either of two barriers would join the ends, the one whose kind is later in this list is given.
    enum class Kind : std::uint8_t {
        no_rule,    ///< No rule leads between two mediums that touch. The name is such as "air to water".
        one_way,    ///< The named link leads only in the other direction.
        obstacle,   ///< An obstacle blocks. The name is its id.
        entity,     ///< A collidable entity blocks. The name is its id.
        link_off,   ///< The named link is switched off.
        area,       ///< The traveller excludes the named area.
        medium,     ///< The traveller may not use the named medium.
        ability,    ///< The traveller lacks the named ability.
        piece,      ///< The named piece is present.
        piece_off,  ///< The named piece, which would carry a walker, is switched off.
    };

    Kind kind = Kind::no_rule;
    std::string name{};
};

/// A place where opening the geometry would join the free space around the start to that around the goal.
struct Gap {
    /// The centres of two free voxels, one on the start's side and one on the goal's. Where the bake dropped the goal
    /// as unseeded, `to` is the goal.
    Vec3 from{};
    Vec3 to{};
    /// What lies between the two voxels.
    Blockage blockage{};
    /// The length of the route from the start to the goal through the gap, if it were open. It is unset when the
    /// traveller could not use the gap.
    std::optional<double> route_length{};
    /// What else is beyond a walker's limits between the two voxels, in the order in which it would be met.
    std::vector<Blockage> further{};
};

struct ExplainOptions {
    /// These two mean what they do in `PathOptions`, and a filter that is forced at the start overrides them.
    std::optional<double> snap{};
    Traveller traveller{};
    /// Whether to look for `gaps` and `joined_by`. That visits all loaded free space, and may read every chunk that is
    /// not loaded from the world's folder or source.
    bool thorough = true;
};

struct Explanation {
    /// The status of a path query between the ends.
    PathStatus status = PathStatus::found;
    /// The traveller that the explanation holds for, after any forced filter.
    Traveller traveller{};
    EndReport from{};
    EndReport to{};
    /// Both ends have a place in free space, but the traveller cannot get from the start to the goal.
    bool separated = false;
    /// Lifting all of these barriers would join the ends, and none can be left out. The list is empty when no choice
    /// of barriers is enough.
    std::vector<Barrier> barriers{};
    /// Where geometry separates the ends: at most five gaps, each with other blockers. The one that would open the
    /// shortest route comes first. They are listed beside any `barriers`, as other ways to join the ends. For a walker,
    /// the places that are beyond its limits come before all those, with the nearest miss first.
    std::vector<Gap> gaps{};
    /// Loading all of these sublevels would join the ends, and none can be left out. They are sorted, and none
    /// conflicts with a loaded sublevel. Among variants, up to 64 combinations are tried at a time.
    std::vector<std::string> joined_by{};
};

// Each returns the enumerator's own name, as the programs print it.
std::string_view to_string(Blockage::Cause cause);
std::string_view to_string(PointReport::State state);
std::string_view to_string(Barrier::Kind kind);

/// Says whether a point is free, and what blocks it when it is not.
Result<PointReport> explain_point(const Snapshot& world, const Vec3& point);

/// Says whether a path joins two points, and why not when none does. It is meant for tools, and is too slow to call
/// in every frame.
Result<Explanation> explain_path(const Snapshot& world, const Vec3& from, const Vec3& to,
                                 const ExplainOptions& options = {});

struct CheckOptions {
    /// How far a blocked end may move. Unset means the distance in the check's filter, or else 0, so that a point that
    /// a new wall has buried fails.
    std::optional<double> snap{};
    /// This means what it does in `ExplainOptions`, except that a check that fails always gets its `gaps`.
    bool thorough = false;
};

struct CheckOutcome {
    /// A check fails when an end is blocked, outside or not loaded, whether the ends must connect or must not.
    bool passed = false;
    /// The path between the ends, if there is one. When the ends must not connect, it shows the leak.
    Path path{};
    Explanation explanation{};
};

/// Runs a check on `world` as it is, less the check's `pieces_off`. To get the answer of `navquery check`, open the
/// world for one of the check's `agents` and with its `load_set`. The search uses the check's filter, but has no
/// budget.
Result<CheckOutcome> run_check(const Snapshot& world, const WorldContents::Check& check,
                               const CheckOptions& options = {});

}  // namespace nav

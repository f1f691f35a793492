#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nav/query.h"

// Questions about space. Only `pick` needs a search. Any number of threads may ask at once, and no answer depends on
// the order of loading. An error means a point that is not finite, a negative distance, or collision triangles that are
// damaged, or needed and absent. Distances are in world units.

namespace nav {

struct RayCast {
    enum class Stop : std::uint8_t {
        none,        ///< The cast reached its end.
        geometry,    ///< A blocked voxel or, for a ray or a sphere, a triangle or an obstacle.
        outside,     ///< The cast left the volumes.
        not_loaded,  ///< The cast came to a sublevel that is not loaded.
    };

    Stop stop = Stop::none;
    /// Where the ray, or the centre of the sphere, stopped or ended. A cast that cannot leave its start stops there.
    Vec3 point{};
    double distance = 0;

    [[nodiscard]] bool hit() const { return stop != Stop::none; }
};

/// Follows a segment, however long, to the first thing in its way. `Sight::ray` keeps no clearance.
Result<RayCast> raycast(const Snapshot& world, const Vec3& from, const Vec3& to, Sight sight = Sight::octree);

struct Projection {
    /// `found`; or why not: `start_blocked`, `outside` or `not_loaded`.
    PathStatus status = PathStatus::found;
    Vec3 point{};
    double distance = 0;
    /// The point moved without collision triangles, so it may have passed through a thin surface.
    bool unchecked = false;
};

/// Returns the nearest free point that `point` sees past the triangles, or `point` itself when it is free. Triangles
/// are known only within the bake's reach of the loaded volumes, so a point farther out has no projection. A flier's
/// reach is radius + clearance + voxel size.
Result<Projection> project(const Snapshot& world, const Vec3& point, double within = Bounds::infinity);

/// Returns, for each target, the status of a path to it that has no budget and is not partial. `snap` is as in
/// `PathOptions`.
Result<std::vector<PathStatus>> reachable(const Snapshot& world, const Vec3& from, std::span<const Vec3> targets,
                                          std::optional<double> snap = {}, const Traveller& traveller = {});

struct RandomOptions {
    std::uint32_t count = 1;
    /// The same seed gives the same points on every platform, and a higher count only adds to them.
    std::uint64_t seed = 0;
    /// The point to draw around. Unset means anywhere in the loaded world. `radius`, `reachable` and `snap` need it.
    std::optional<Vec3> from{};
    /// The greatest straight distance from `from`, before any snapping.
    double radius = Bounds::infinity;
    /// Draw only points that a path from `from` can reach.
    bool reachable = true;
    /// How far a blocked `from` may move to reach free space; see `PathOptions::snap`.
    std::optional<double> snap{};
    /// Points lie only in areas that this traveller may enter.
    Traveller traveller{};
};

struct RandomPoints {
    /// `found`; `unreachable` when no free space qualifies; or what is wrong with `from` as the start of a path.
    PathStatus status = PathStatus::found;
    /// There are as many points as were asked for, or none. Each is a valid start with no snapping.
    std::vector<Vec3> points{};
};

/// Draws free points, uniformly by volume.
Result<RandomPoints> random_points(const Snapshot& world, const RandomOptions& options);

struct PickOptions {
    /// The greatest length of the path to a place; finite, and 0 or more.
    double within = 0;
    /// A place is hidden from all of the first points, and in sight of all of the second. There must be at least one
    /// point. Triangles and obstacles block sight, except for an obstacle that holds the point itself.
    std::vector<Vec3> hidden_from{};
    std::vector<Vec3> visible_from{};
    /// The most places to give; at least 1.
    std::size_t count = 1;
    /// The least straight distance between two places. Unset means the default of `PathOptions::snap`.
    std::optional<double> spacing{};
    /// The options of the path to each place. `budget` limits the whole query, and `partial` has no effect.
    PathOptions path{};
};

struct PickedPlace {
    /// The point is a valid goal with no snapping.
    Vec3 at{};
    /// The length of the path that `Query::find_path` gives to it.
    double length = 0;
};

struct PickedPlaces {
    /// The status is `found` with at least one place, and `unreachable` with none. After `over_budget` there may be
    /// some places. Any other status concerns the start.
    PathStatus status = PathStatus::unreachable;
    /// The nearest place comes first.
    std::vector<PickedPlace> places{};
    /// How far snapping moved the start.
    double start_moved = 0;
    PathStats stats{};
};

/// Finds the nearest places by path that are hidden from, or in sight of, given points: cover, and firing positions.
/// It needs the collision triangles, and measures its paths with `query`.
Result<PickedPlaces> pick(Query& query, const Snapshot& world, const Vec3& from, const PickOptions& options);

/// Where a point is in the world's structures.
struct Location {
    /// `found` in free space, and else `start_blocked`, `outside` or `not_loaded`.
    PathStatus status = PathStatus::found;
    /// The sorted names of the sublevels whose volumes hold the point or its voxel, loaded or not.
    std::vector<std::string> sublevels{};

    // The next five are set when the status is `found` or `start_blocked`. The node is the largest octree node around
    // the point that has no geometry, or else the blocked voxel.
    std::array<std::int32_t, 3> voxel{};
    /// The node has 2^layer voxels a side: 0 is a voxel, 2 a leaf and 6 a tile.
    int layer = 0;
    Bounds node{};
    /// The child taken at each layer from the root down, a digit each: the node's whole Morton code, in octal.
    std::string address{};
    /// The code of the voxel within its tile, with x in the lowest bit.
    std::uint32_t morton_code = 0;

    // The rest are set when the status is `found`. The numbers hold while the same sublevels and obstacles are there.
    std::string medium{};
    std::vector<std::string> areas{};
    /// The cost multiplier at the point.
    double cost = 1;
    std::uint32_t region = 0;
    /// Two points share a component when free space joins them without leaving their medium and named areas.
    std::uint32_t component = 0;
};

Result<Location> locate(const Snapshot& world, const Vec3& point);

}  // namespace nav

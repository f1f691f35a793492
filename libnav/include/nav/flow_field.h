#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "nav/query.h"

namespace nav {

namespace detail {
struct SharedFlow;
}

struct FlowOptions {
    /// How far a blocked goal may move, as `PathOptions::snap`.
    std::optional<double> snap{};
    /// A field serves agents in every medium that the traveller may use, whichever medium it names as its start.
    Traveller traveller{};
    /// Keeps the field to the tiles along the paths from these points, so that its cost follows their lengths and not
    /// the size of the world. Samples elsewhere are `over_budget`. Empty means everywhere. The paths are found by
    /// `create` and by `stale`, with no budget.
    std::vector<Vec3> only_from{};

    friend bool operator==(const FlowOptions&, const FlowOptions&) = default;
};

/// What a waypoint is, and so what to do on reaching it.
enum class FlowTarget : std::uint8_t {
    bend,        ///< Sample again.
    transition,  ///< Perform the transition, and sample again at its destination.
    goal,
};

/// Where to go from one point. The other members mean nothing unless the status is `found`.
struct FlowSample {
    /// The status is `over_budget` where the field has not grown yet. A blocked point is never snapped, and gives
    /// `start_blocked`.
    PathStatus status = PathStatus::unreachable;
    FlowTarget target = FlowTarget::bend;
    /// The straight line to the waypoint is in free space and in one medium. The waypoint may be very near, just round
    /// a corner. Flying to each waypoint in turn always arrives. Sampling again before reaching one is safe, but not
    /// sure to make progress.
    Vec3 waypoint{};
    /// The unit vector towards the waypoint, or zero when the point is the goal or the transition's source.
    Vec3 heading{};
    /// An estimate of the remaining `Path::cost`. It falls from each waypoint to the next.
    double cost = 0;
    /// The next transition on the route, or null. It lives as long as the field. All uses of a rule share one
    /// `Transition`, so take the ends from the two members below. For a rule, those are provisional until it is the
    /// target.
    const Transition* transition = nullptr;
    Vec3 transition_from{};
    Vec3 transition_to{};

    friend bool operator==(const FlowSample&, const FlowSample&) = default;
};

/// The routes to one goal from everywhere, grown back from it in order of cost. A `found` sample is final: it is the
/// same however far and in whatever steps the field has grown.
///
/// A copy is a handle to the same field, which keeps a snapshot alive. Every member may be called from any thread.
/// Samples run side by side, and wait while the field grows or meets a new revision.
class FlowField {
public:
    /// Places the goal, and grows nothing. It fails as `Query::find_path` does.
    static Result<FlowField> create(const Snapshot& world, const Vec3& goal, const FlowOptions& options = {});

    /// `found`, or why the goal has no place: `goal_blocked`, `outside` or `not_loaded`. Samples then say the same.
    [[nodiscard]] PathStatus status() const;
    /// The goal after snapping.
    [[nodiscard]] Vec3 goal() const;
    /// As `PathOutcome::snap_unchecked`.
    [[nodiscard]] bool snap_unchecked() const;

    /// Grows on until no point of `until` is `over_budget` or, without points, until it is complete. It does at most
    /// `budget` units of work, where 0 means no limit, and returns how many it did. A unit is a look at one portal.
    std::uint64_t grow(std::uint64_t budget = 0, std::span<const Vec3> until = {});
    [[nodiscard]] bool complete() const;

    /// Allocates nothing. A point that is not finite is `outside`.
    [[nodiscard]] FlowSample sample(const Vec3& point) const;

    /// Whether `world` differs in or beside a tile that the field has entered, or in a link that leads there and that
    /// the traveller may use. If not, and `world` is newer, the field answers for it and grows in it from now on. A
    /// stale field goes on answering for its old snapshot. Asking again about the same revision takes no lock.
    [[nodiscard]] bool stale(const Snapshot& world);

    /// The field's memory, not counting its snapshot.
    [[nodiscard]] std::size_t heap_bytes() const;

    /// Whether both are handles to one field.
    friend bool operator==(const FlowField&, const FlowField&) = default;

private:
    explicit FlowField(std::shared_ptr<detail::SharedFlow> shared) : shared_(std::move(shared)) {}

    std::shared_ptr<detail::SharedFlow> shared_;
};

/// Shares the fields of one world by goal and options. Every member may be called from any thread. `acquire`
/// waits for a growing field only when it brings a new revision, and other calls then wait with it.
class FlowCache {
public:
    struct Lease {
        FlowField field;
        /// The field was in the cache, and was not stale.
        bool reused = false;
    };

    /// Each `acquire` forgets the fields that were asked for longest ago, until the rest are within both limits. It
    /// keeps the one that it returns, and a forgotten field lives on for those who hold it.
    explicit FlowCache(std::size_t most_fields = 64, std::size_t most_bytes = std::size_t{256} << 20);
    FlowCache(FlowCache&& other) noexcept;
    FlowCache& operator=(FlowCache&& other) noexcept;
    FlowCache(const FlowCache&) = delete;
    FlowCache& operator=(const FlowCache&) = delete;
    ~FlowCache();

    /// Returns a field that is not stale in `world`: the cached one, or else a new one that has yet to grow.
    Result<Lease> acquire(const Snapshot& world, const Vec3& goal, const FlowOptions& options = {});
    [[nodiscard]] std::size_t size() const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace nav

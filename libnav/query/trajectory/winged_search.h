#pragma once

#include <queue>
#include <unordered_set>

#include "query/trajectory/wings.h"

namespace nav::detail {

/// Hybrid A* over a winged body's steps (Dolgov, Thrun, Montemerlo and Diebel, 2008), in lattice units. A course guides
/// it. Besides short steps it tries whole ones to the course's next bends, so most flights take only a few. A step is
/// tested only when its turn comes.
class WingedSearch {
public:
    /// With `ends_circling`, the flight ends at a point from which the body can circle for ever.
    WingedSearch(const Wings& wings, const Airspace& space, const Course& course, bool ends_circling = false);

    /// `add_any_start` leaves the heading to the search.
    void add_start(const Pose& pose);
    void add_any_start();

    /// Tries at most `budget` steps, and returns how many it did.
    std::uint64_t advance(std::uint64_t budget);
    [[nodiscard]] bool done() const { return found() || open_.empty(); }
    [[nodiscard]] bool found() const { return last_ != none; }

    /// Appends the flight that was found and the times at its borders, and returns its last pose.
    Pose append_flight(std::vector<Manoeuvre>& flight, std::vector<double>& border_times) const;

private:
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    struct Bend {
        Vec3 at;
        Vec3 outward;
        /// The medium of the way to it.
        std::uint32_t medium = 0;
        /// Whether the flight must pass through it, as it must at a border and at the end.
        bool is_fixed = false;
        double remaining = 0;
    };
    struct Node {
        Pose pose;
        WingStep step;
        std::uint32_t parent = none;
        /// The bend to make for.
        std::uint32_t bend = 0;
        double length = 0;
        /// The step ends at the fixed bend before `bend`.
        bool at_fixed = false;
    };

    void offer(std::uint32_t parent, const WingStep& step, std::uint32_t bend, bool at_fixed, double penalty = 0);
    void push(const Node& node);
    bool admits(const Node& node);
    void expand(std::uint32_t number);
    [[nodiscard]] std::uint64_t state_of(const Node& node) const;

    Wings wings_;
    Airspace space_;
    bool ends_circling_;
    bool keeps_shape_;
    std::vector<Bend> bends_;
    std::vector<Node> nodes_;
    std::priority_queue<std::pair<double, std::uint32_t>, std::vector<std::pair<double, std::uint32_t>>, std::greater<>>
        open_;
    std::unordered_set<std::uint64_t> closed_;
    std::uint32_t last_ = none;
};

/// Whether all of a step from `pose` is in the airspace.
bool admits_step(const Wings& wings, Pose pose, const WingStep& step, const Mediums& mediums, Airspace& space);

/// Returns a step that levels out and flies one whole circle, on a side where that is clear.
std::optional<WingStep> find_circle(const Wings& wings, const Pose& pose, std::uint32_t medium, Airspace& space);

}  // namespace nav::detail

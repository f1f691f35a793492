#pragma once

#include <deque>
#include <set>
#include <tuple>

#include "base/open_list.h"
#include "query/graph/graph_view.h"
#include "query/graph/slot_numbers.h"
#include "query/nearest/nearest_task.h"
#include "query/path/polyline/route_builder.h"

namespace nav::detail {

/// Finds the entities that are cheapest to reach, with one A* over boxes that heads for whichever target is most
/// promising. Entities become targets in order of straight distance, as the search's estimate rises to theirs
/// (Papadias and others, "Query Processing in Spatial Network Databases", 2003). One in plain sight needs no search.
///
/// The start of a link is a target too. Reaching it sets off a further wave from its other end, which may cross boxes
/// that earlier waves have closed. So the heuristic is always a straight line, however cheap the links are.
///
/// Targets are ranked by their finished routes, not by the search's zigzag through portals. Points and costs are in
/// lattice units. It keeps its memory between searches.
class CostSearch {
public:
    /// Each entry has an entity's cost, its id and its candidate number.
    using Ranking = std::set<std::tuple<double, EntityId, std::uint32_t>>;

    /// The cheapest route that was finished for a candidate, whether or not that is among the answers.
    struct Attempt {
        double cost = Bounds::infinity;
        /// No route is cheaper than this.
        double bound = 0;
    };

    /// Returns false when the budget ran out.
    bool run(const NearestTask& task);
    [[nodiscard]] const Ranking& found() const { return found_; }
    /// The attempts are indexed by candidate number.
    [[nodiscard]] std::span<const Attempt> attempts() const { return attempts_; }
    [[nodiscard]] const Route& route_to(std::uint32_t candidate) const { return routes_[candidate]; }

private:
    /// A route through portal points is assumed to cost at most this factor more than its finished form.
    static constexpr double zigzag = 1.15;
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

    /// What an entry of the open list stands for. At equal estimates, the earlier kinds come first.
    enum class Event : std::uint8_t { arrival, widening, label };

    /// A search that spreads from the start, or from the far end of a link.
    struct Wave {
        Place origin;
        double cost = 0;
        /// The route to the origin, without its last leg.
        Route route;
        Nearby entities;
        /// The links that are not targets yet, with the least cost of taking each. The cheapest comes last.
        std::vector<std::pair<double, std::uint32_t>> links;
        std::vector<std::uint32_t> targets;
        std::vector<std::uint32_t> labels;
    };

    /// A candidate or the start of a link, for one wave.
    struct Target {
        std::uint32_t wave = 0;
        std::uint32_t candidate = none;
        std::uint32_t link = none;
        Place place;
        LocalPoint at{};
        /// The link's own cost, which all the costs below include.
        double link_cost = 0;
        /// No route of this wave to the target is cheaper.
        double bound = 0;
        /// The cost of the best route so far, and its label in the target's box or in the box before.
        float cost = unreached;
        std::uint32_t via = none;
        bool retired = false;
    };

    /// How a wave gets into a box.
    struct Label {
        BoxRef box;
        std::uint32_t wave = 0;
        /// A wave's first label is its own parent.
        std::uint32_t parent = 0;
        /// The label of another wave in the same box.
        std::uint32_t next = none;
        LocalPoint portal_lo{};
        LocalPoint portal_hi{};
        float transition_cost = 0;
        float multiplier = 1;
        // The members below depend on the target that the label heads for.
        std::uint32_t aim = none;
        LocalPoint entry{};
        float cost = 0;
        float estimate = unreached;
        bool closed = false;
    };

    void reset(const NearestTask& task);
    void schedule(Event event, std::size_t number, double estimate);
    [[nodiscard]] double limit() const;

    void start_wave(const Place& origin, double cost, const Route& route);
    [[nodiscard]] double entity_bound(const Wave& wave) const;
    void schedule_widening(std::uint32_t wave);
    void widen(std::uint32_t wave);
    void add_target(Target target);
    [[nodiscard]] double best_cost(const Target& target) const;
    [[nodiscard]] bool is_worthwhile(const Target& target, double estimate) const;
    void retire(std::uint32_t target);
    void arrive(std::uint32_t number);
    void offer(const Target& target, const Route& route);

    std::uint32_t& first_label(const BoxRef& box);
    std::uint32_t find_label(const BoxRef& box, std::uint32_t wave);
    void add_label(Label label);
    bool try_aim(Label& label, std::uint32_t target) const;
    void aim_anew(std::uint32_t label);
    bool is_due(std::uint32_t label, float estimate);
    [[nodiscard]] bool is_outrun(const Label& label);
    void expand(std::uint32_t label);
    void relax(Label next, const VoxelBox& from_box, const VoxelBox& box);
    void touch(std::uint32_t target, Label label);

    const NearestTask* task_ = nullptr;
    ForwardGraph graph_;
    LocalFrame frame_;
    double least_multiplier_ = 1;
    float heuristic_per_voxel_ = 1;
    /// The factor by which an estimate may exceed the cost of the finished route.
    double margin_ = 1;
    double max_cost_ = 0;
    std::size_t wanted_ = 0;

    Ranking found_;
    std::vector<Attempt> attempts_;
    /// The best costs and routes so far, by candidate and by link.
    std::vector<double> costs_;
    std::vector<Route> routes_;
    std::vector<double> link_costs_;

    OpenList open_;
    /// Only the first `wave_count_` are in use.
    std::deque<Wave> waves_;
    std::uint32_t wave_count_ = 0;
    std::vector<Target> targets_;
    std::vector<Label> labels_;
    /// Where each cell's boxes begin in `first_label_`.
    SlotNumbers first_box_;
    std::vector<std::uint32_t> first_label_;
    /// For each target of the wave, the least estimate of any route on from the label that is being expanded.
    std::vector<float> floors_;

    std::vector<Hop> hops_;
    Route section_;
    Route whole_;
    RouteBuilder builder_;
};

}  // namespace nav::detail

#include "nav/explain.h"

#include "base/enum_name.h"
#include "base/failure.h"
#include "inspect/explain/blockage.h"
#include "inspect/explain/separation.h"
#include "query/graph/endpoint.h"
#include "query/graph/forced_filter.h"
#include "query/graph/travel.h"
#include "world/edit/world_change.h"

namespace nav::detail {
namespace {

enum class WhichEnd : std::uint8_t { start, goal };

std::optional<Restriction> restriction_on(const WorldState& world, const BoxRef& box, const Traveller& traveller,
                                          WhichEnd end) {
    const Area& area = (*world.areas)[world.area_of(box)];
    for (const std::uint32_t number : area.names) {
        const std::string& name = world.areas->names()[number];
        if (std::ranges::count(traveller.exclude_areas, name) > 0) return Restriction{Restriction::Kind::area, name};
    }
    const std::string& medium = world.areas->mediums()[area.medium];
    if (medium == traveller.medium) return std::nullopt;
    if (end == WhichEnd::start && !traveller.medium.empty())
        return Restriction{Restriction::Kind::start_medium, medium};
    if (traveller.mediums.empty() || std::ranges::count(traveller.mediums, medium) > 0) return std::nullopt;
    return Restriction{Restriction::Kind::medium, medium};
}

/// Fills in `report`, and returns where a path query would put the end, if anywhere.
std::optional<Place> examine_end(const WorldState& world, const Ends& ends, WhichEnd end, EndReport& report) {
    const Vec3& point = end == WhichEnd::start ? ends.from : ends.to;
    report = {examine_point(world, point)};
    Endpoint endpoint(world, point);
    const std::optional<Place> place = endpoint.place;
    if (place) report.restriction = restriction_on(world, place->box, ends.traveller, end);
    // A query moves a start that is forbidden, but not a goal.
    if (!report.blockage && !(report.restriction && end == WhichEnd::start)) return place;
    if (whereabouts(world, point) != Whereabouts::loaded) return std::nullopt;
    Travel travel;
    travel.begin(world, ends.traveller);
    const AreaMask allowed = end == WhichEnd::start ? travel.start_areas() : travel.open_areas();
    Snapper snapper;
    if (!endpoint.settle(world, snapper, ends.snap, allowed)) return std::nullopt;
    report.snapped_to = endpoint.point;
    return endpoint.place;
}

/// Explains the `status` that a query from `from` to `to` gave with `options`.
Explanation explain_query(const Snapshot& snapshot, const Vec3& from, const Vec3& to, PathOptions options,
                          PathStatus status, bool thorough, bool with_gaps) {
    const WorldState& world = Access::state(snapshot);
    if (const Filter* forced = filter_forced_at(world, from)) forced->apply_to(options);
    const Ends ends{from, to, options.snap, options.traveller};
    Explanation explanation{.status = status, .traveller = options.traveller};
    const std::optional<Place> start = examine_end(world, ends, WhichEnd::start, explanation.from);
    const std::optional<Place> goal = examine_end(world, ends, WhichEnd::goal, explanation.to);
    explanation.separated = status != PathStatus::found && start && goal && !joins(snapshot, ends);
    if (explanation.separated) explanation.barriers = find_barriers(world, ends);
    if (explanation.separated && with_gaps) explanation.gaps = find_gaps(snapshot, ends, *start, *goal);
    const std::optional<Blockage>& at_goal = explanation.to.blockage;
    if (with_gaps && start && !goal && at_goal && at_goal->cause == Blockage::Cause::unseeded)
        explanation.gaps = find_gaps_to_dropped(snapshot, ends, *start);
    if (!thorough) return explanation;
    if (explanation.separated || status == PathStatus::not_loaded) {
        explanation.joined_by = find_missing_sublevels(world, ends);
    }
    return explanation;
}

Snapshot without_pieces(const Snapshot& snapshot, const std::vector<std::string>& pieces) {
    if (pieces.empty()) return snapshot;
    const WorldState& world = Access::state(snapshot);
    const auto absent = std::make_shared<AbsentPieces>(*world.absent_pieces);
    absent->insert(pieces.begin(), pieces.end());
    return Access::snapshot(apply_change(world, {.absent_pieces = absent}));
}

bool passes_check(const WorldContents::Check& check, const Path& path) {
    if (path.status == PathStatus::unreachable) return !check.connect;
    if (path.status != PathStatus::found) return false;
    return check.connect == (!check.max_length || path.length <= *check.max_length);
}

}  // namespace
}  // namespace nav::detail

namespace nav {

std::string_view to_string(Blockage::Cause cause) {
    return detail::enum_name(
        cause, {"geometry", "obstacle", "not_loaded", "outside", "unseeded", "unknown", "too_steep", "too_low",
                "too_narrow", "step_too_high", "drop_too_deep", "gap_too_wide", "no_ground"});
}

std::string_view to_string(PointReport::State state) {
    return detail::enum_name(state, {"free", "blocked", "outside", "not_loaded"});
}

std::string_view to_string(Barrier::Kind kind) {
    return detail::enum_name(kind, {"no_rule", "one_way", "obstacle", "entity", "link_off", "area", "medium", "ability",
                                    "piece", "piece_off"});
}

Result<PointReport> explain_point(const Snapshot& world, const Vec3& point) {
    return detail::guarded([&] {
        if (!detail::is_finite(point)) detail::fail_argument("the point must be finite");
        return detail::examine_point(detail::Access::state(world), point);
    });
}

Result<Explanation> explain_path(const Snapshot& world, const Vec3& from, const Vec3& to,
                                 const ExplainOptions& options) {
    return detail::guarded([&] {
        const PathOptions search{.snap = options.snap, .traveller = options.traveller};
        const PathStatus status = detail::unwrap(Query().find_path(world, from, to, search)).status;
        return detail::explain_query(world, from, to, search, status, options.thorough, options.thorough);
    });
}

Result<CheckOutcome> run_check(const Snapshot& world, const WorldContents::Check& check, const CheckOptions& options) {
    return detail::guarded([&] {
        const Snapshot checked = detail::without_pieces(world, check.pieces_off);
        PathOptions search = check.filter.empty() ? PathOptions() : detail::unwrap(world.filter(check.filter));
        search.snap = options.snap.value_or(search.snap.value_or(0));
        // A search that gave up early would decide nothing.
        search.budget = 0;
        search.partial = false;
        CheckOutcome outcome{.path = detail::unwrap(Query().find_path(checked, check.from, check.to, search))};
        outcome.passed = detail::passes_check(check, outcome.path);
        outcome.explanation = detail::explain_query(checked, check.from, check.to, search, outcome.path.status,
                                                    options.thorough, options.thorough || !outcome.passed);
        return outcome;
    });
}

}  // namespace nav

#include "common/console.h"
#include "common/format.h"
#include "common/world_options.h"
#include "core/failure.h"
#include "diagnose/gap.h"
#include "diagnose/missing_sublevels.h"
#include "navquery/blockage_report.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

/// The same findings as JSON and as sentences.
struct Explanation {
    Json json;
    std::vector<std::string> lines;

    void add_end(std::string_view key, std::string_view subject, const Snapshot& world, const Vec3& point,
                 const std::optional<detail::Place>& place) {
        const EndReport end = examine_end(world, point);
        lines.push_back(fmt::format("{} is {}.", subject, end.describe()));
        std::optional<Vec3> moved;
        if (end.blockage && place) {
            moved = place->at * world.agent().voxel_size;
            lines.push_back(fmt::format("  Snapping moves it to {}.", format_point(*moved)));
        }
        Json member = end.json();
        member.set("snapped_to", moved);
        json.set(key, std::move(member));
    }

    void add_gap(const detail::Gap& gap) {
        Json member = blockage_json(gap.blockage);
        member.set("from", gap.from);
        member.set("to", gap.to);
        member.set("distance", distance(gap.from, gap.to));
        json.set("gap", std::move(member));
        lines.push_back(fmt::format("Their components come closest at {} and {}, which are {:.4g} apart.",
                                    format_point(gap.from), format_point(gap.to), distance(gap.from, gap.to)));
        lines.push_back(fmt::format("  The way between is {}.", describe_blockage(gap.blockage)));
    }
};

Reply answer_explain(QueryContext& context, const Arguments& arguments) {
    const Snapshot world = context.world->snapshot();
    const detail::WorldState& state = detail::Access::state(world);
    const Vec3 from = arguments.get<Vec3>("from");
    const detail::Ends ends{from, arguments.find<Vec3>("to").value_or(from), arguments.find<double>("snap")};
    const PathStatus status =
        detail::unwrap(context.query.find_path(world, ends.from, ends.to, {.snap = ends.snap})).status;

    Explanation explanation{
        Json::Object{{"status", to_string(status)}, {"from", Json()}, {"to", Json()}, {"gap", Json()}}};
    const auto start = detail::settle_end(state, ends.from, ends.snap);
    const auto goal = detail::settle_end(state, ends.to, ends.snap);
    if (arguments.has("to")) {
        explanation.lines.emplace_back(to_string(status));
        explanation.add_end("from", "The start", world, ends.from, start);
        explanation.add_end("to", "The goal", world, ends.to, goal);
    } else {
        explanation.add_end("from", "The point", world, ends.from, start);
    }
    const bool apart = start && goal && state.component_of(start->box) != state.component_of(goal->box);
    if (apart) explanation.add_gap(detail::find_gap(state, *start, *goal));

    std::vector<std::string> missing;
    if (apart || status == PathStatus::not_loaded) {
        missing = detail::find_missing_sublevels(state, context.source.folder, context.source.options.collision, ends);
        if (arguments.has("to")) {
            explanation.lines.push_back(missing.empty() ? "No sublevels were found that would join them if loaded."
                                                        : "Loading " + join(missing) + " would join them.");
        }
    }
    explanation.json.set("joined_by", missing);
    return {std::move(explanation.json), status == PathStatus::found ? Exit::yes : Exit::no,
            [lines = std::move(explanation.lines)] {
                for (const std::string& line : lines) write_line(line);
            }};
}

}  // namespace

Operation explain_operation() {
    return {.name = "explain",
            .summary = "Says why a point is blocked, or why no path joins two.",
            .options = {{.name = "from", .type = Type::point, .help = "The start, or the one point", .required = true},
                        {.name = "to", .type = Type::point, .help = "The goal"},
                        snap_option()},
            .examples = {"navquery explain baked --from 0,1,0 --to 40,8,12", "navquery explain baked --from 4,0.1,2",
                         "navquery explain baked --from 0,1,0 --to 40,8,12 --set docks --json"},
            .answer = answer_explain};
}

}  // namespace nav::tools

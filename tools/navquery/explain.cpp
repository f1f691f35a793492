#include "common/console.h"
#include "common/failure.h"
#include "common/format.h"
#include "common/text.h"
#include "common/world_options.h"
#include "inspect/barriers.h"
#include "inspect/gap.h"
#include "navquery/blockage_report.h"
#include "navquery/operation.h"
#include "navquery/status_text.h"
#include "query/graph/travel.h"

namespace nav::tools {
namespace {

/// The same findings as JSON and as sentences.
struct Explanation {
    Json json;
    std::vector<std::string> lines;

    void add_end(std::string_view key, std::string_view subject, const Snapshot& world, const Vec3& point,
                 const std::optional<detail::Place>& place, const Traveller& traveller) {
        const EndReport end = examine_end(world, point);
        const auto forbidden = describe_forbidden(world, point, traveller, key == "from");
        lines.push_back(fmt::format("{} is {}.", subject, forbidden.value_or(end.describe())));
        std::optional<Vec3> moved;
        if (place && (end.blockage || (forbidden && key == "from"))) {
            moved = place->at * world.agent().voxel_size;
            lines.push_back(fmt::format("  Snapping moves it to {}.", format_point(*moved)));
        }
        Json member = end.json();
        member.set("snapped_to", moved);
        member.set("forbidden", forbidden.has_value());
        json.set(key, std::move(member));
    }

    void add_barriers(const std::vector<detail::Barrier>& barriers) {
        Json::Array members;
        for (const detail::Barrier& barrier : barriers) {
            members.emplace_back(Json::Object{{"kind", to_string(barrier.kind)}, {"name", barrier.name}});
            std::string& line = lines.emplace_back(describe_barrier(barrier) + '.');
            line.front() = static_cast<char>(line.front() - 'a' + 'A');
        }
        json.set("barriers", std::move(members));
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
    const PathOptions options = options_at(world, from, read_reach_options(arguments, world));
    const detail::Ends ends{from, arguments.find<Vec3>("to").value_or(from), options.snap, options.traveller};
    const PathStatus status =
        unwrap(context.query.find_path(world, ends.from, ends.to, {.snap = ends.snap, .traveller = ends.traveller}))
            .status;

    Explanation explanation{
        Json::Object{{"status", to_string(status)}, {"from", Json()}, {"to", Json()}, {"gap", Json()}}};
    detail::Travel travel;
    travel.begin(state, ends.traveller);
    const auto start = detail::settle_end(state, ends.from, ends.snap, travel.start_areas());
    auto goal = detail::locate(state, ends.to);
    if (!goal) goal = detail::settle_end(state, ends.to, ends.snap, travel.open_areas());
    if (arguments.has("to")) {
        explanation.lines.emplace_back(to_string(status));
        explanation.add_end("from", "The start", world, ends.from, start, ends.traveller);
        explanation.add_end("to", "The goal", world, ends.to, goal, ends.traveller);
    } else {
        explanation.add_end("from", "The point", world, ends.from, start, ends.traveller);
    }
    const bool apart = start && goal && !detail::joins(std::make_shared<detail::WorldState>(state), ends);
    const auto barriers = apart ? detail::find_barriers(state, ends) : std::vector<detail::Barrier>();
    explanation.add_barriers(barriers);
    if (apart && barriers.empty()) {
        if (const auto gap = detail::find_gap(state, *start, *goal)) explanation.add_gap(*gap);
    }

    std::vector<std::string> missing;
    if (apart || status == PathStatus::not_loaded) {
        missing = detail::find_missing_sublevels(state, context.source.folder, context.source.options.collision, ends);
        if (arguments.has("to") && (barriers.empty() || !missing.empty())) {
            explanation.lines.push_back(missing.empty() ? "No sublevels were found that would join them if loaded."
                                                        : "Loading " + join(missing) + " would join them.");
        }
    }
    explanation.json.set("joined_by", missing);
    return {std::move(explanation.json), status == PathStatus::found ? Exit::yes : Exit::no,
            [lines = std::move(explanation.lines)] {
                for (const std::string& line : lines) write_line(line);
            },
            unknown_name_warnings(ends.traveller, world)};
}

}  // namespace

Operation explain_operation() {
    return {.name = "explain",
            .summary = "Says why a point is blocked, or why no path joins two.",
            .options =
                Options{{.name = "from", .type = Type::point, .help = "The start, or the one point", .required = true},
                        {.name = "to", .type = Type::point, .help = "The goal"}} +
                reach_options(),
            .examples = {"navquery explain baked --agent drone --from -50,27,0 --to -50,4,20",
                         "navquery explain baked --agent drone --from -18,0,3",
                         "navquery explain baked --agent drone --from -50,27,0 --to 84,10,-14 --set station --json"},
            .answer = answer_explain};
}

}  // namespace nav::tools

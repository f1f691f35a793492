#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "common/world/world_options.h"
#include "navquery/checks/blocker_json.h"
#include "navquery/checks/status_text.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

Json end_json(const EndReport& end) {
    Json json = Json::Object{{"cause", Json()}, {"blockers", Json::Array()}};
    if (end.blockage) json = blockage_json(*end.blockage);
    json.set("state", to_string(end.state));
    json.set("sublevels", end.sublevels);
    json.set("snapped_to", end.snapped_to);
    json.set("forbidden", end.restriction.has_value());
    return json;
}

Json explanation_json(const Explanation& explanation, bool has_goal) {
    const Json::Array gaps = gaps_json(explanation.gaps);
    Json::Array barriers;
    for (const Barrier& barrier : explanation.barriers) {
        barriers.emplace_back(Json::Object{{"kind", to_string(barrier.kind)}, {"name", barrier.name}});
    }
    return Json::Object{{"status", to_string(explanation.status)},
                        {"from", end_json(explanation.from)},
                        {"to", has_goal ? end_json(explanation.to) : Json()},
                        {"gap", gaps.empty() ? Json() : gaps.front()},
                        {"gaps", gaps},
                        {"barriers", barriers},
                        {"joined_by", explanation.joined_by}};
}

void print_end(std::string_view subject, const EndReport& end, const Traveller& traveller) {
    print_line("{} is {}.", subject,
               end.restriction ? describe_restriction(*end.restriction, traveller) : describe_point(end));
    if (end.snapped_to) print_line("  Snapping moves it to {}.", format_point(*end.snapped_to));
}

void print_explanation(const Explanation& explanation, bool has_goal) {
    if (has_goal) write_line(to_string(explanation.status));
    print_end(has_goal ? "The start" : "The point", explanation.from, explanation.traveller);
    if (has_goal) print_end("The goal", explanation.to, explanation.traveller);
    for (const Barrier& barrier : explanation.barriers) {
        std::string clause = describe_barrier(barrier);
        clause.front() = static_cast<char>(clause.front() - 'a' + 'A');
        print_line("{}.", clause);
    }
    if (!explanation.gaps.empty()) {
        print_line("Opening {} would {}join them:", explanation.gaps.size() == 1 ? "this" : "any one of these",
                   explanation.barriers.empty() ? "" : "also ");
    }
    for (const Gap& gap : explanation.gaps) {
        print_line("  The way from {} to {} is {}.", format_rounded_point(gap.from), format_rounded_point(gap.to),
                   describe_blockage(gap.blockage));
        for (const Blockage& further : gap.further) print_line("    It is also {}.", describe_blockage(further));
        if (gap.route_length) print_line("    The route would be {:.4g} long.", *gap.route_length);
    }
    if (!has_goal) return;
    if (!explanation.joined_by.empty()) {
        print_line("Loading {} would join them.", join(explanation.joined_by));
    } else if (explanation.separated ? explanation.barriers.empty() : explanation.status == PathStatus::not_loaded) {
        write_line("No sublevels were found that would join them if loaded.");
    }
}

Reply answer_explain(QueryContext& context, const Arguments& arguments) {
    const Snapshot world = context.snapshot();
    const Vec3 from = arguments.get<Vec3>("from");
    const auto to = arguments.find<Vec3>("to");
    const PathOptions options = read_reach_options(arguments, world);
    const Explanation explanation =
        unwrap(explain_path(world, from, to.value_or(from), {.snap = options.snap, .traveller = options.traveller}));
    return {explanation_json(explanation, to.has_value()), exit_for(explanation.status),
            [explanation, to] { print_explanation(explanation, to.has_value()); },
            unknown_name_warnings(explanation.traveller, world)};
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

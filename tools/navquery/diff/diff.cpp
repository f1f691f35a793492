#include "common/failure.h"
#include "common/output/console.h"
#include "common/platform/files.h"
#include "common/world/world_options.h"
#include "nav/contents.h"
#include "nav/inspect.h"
#include "navquery/diff/report.h"
#include "navquery/operation.h"
#include "navquery/view/view.h"

namespace nav::tools {
namespace {

void add_route_changes(const Snapshot& before, const Snapshot& after, std::span<const Scenario> scenarios,
                       std::vector<RouteChange>& changes) {
    const auto length_of = [](const Path& path) {
        return path.status == PathStatus::found ? std::optional(path.length) : std::nullopt;
    };
    Query query;
    for (const Scenario& scenario : scenarios) {
        const Path old_path = unwrap(query.find_path(before, scenario.start, scenario.goal));
        const Path new_path = unwrap(query.find_path(after, scenario.start, scenario.goal));
        const RouteChange change{after.agent().name, scenario, length_of(old_path), length_of(new_path),
                                 new_path.status};
        // The finder may choose a slightly longer path although the old one is still open, which is no change to the
        // level.
        const bool is_longer =
            change.before && change.after && *change.after > *change.before + 0.1 * after.agent().voxel_size &&
            (before.annotations().modifiers != after.annotations().modifiers || unwrap(find_break(after, old_path)));
        if (is_longer || change.before.has_value() != change.after.has_value()) changes.push_back(change);
    }
}

std::vector<RouteChange> route_changes(const Arguments& arguments, const DiffOptions& options,
                                       std::span<const Scenario> scenarios) {
    std::vector<RouteChange> changes;
    for (const AgentProfile& agent : unwrap(read_contents(*folder_source(arguments.get_path("new")))).agents) {
        if (!options.agent.empty() && agent.name != options.agent) continue;
        const auto open = [&](std::string_view which) {
            return unwrap(World::open(arguments.get_path(which), {.agent = agent.name, .load_set = options.load_set}))
                .snapshot();
        };
        add_route_changes(open("old"), open("new"), scenarios, changes);
    }
    std::ranges::stable_sort(changes, std::greater(), [](const RouteChange& change) {
        return change.after.value_or(Bounds::infinity) - change.before.value_or(Bounds::infinity);
    });
    return changes;
}

Exit run_diff(const Arguments& arguments) {
    if (arguments.flag("json") && arguments.flag("markdown")) fail("give --json or --markdown, not both");
    const DiffOptions options{arguments.find<std::string>("agent").value_or(""),
                              arguments.find<std::string>("set").value_or("")};
    const auto scenario_file = arguments.find_path("scenarios");
    const std::vector<Scenario> scenarios = scenario_file ? read_scenarios(*scenario_file) : std::vector<Scenario>();
    const auto page = arguments.find_path("html");

    DiffReport report{utf8_of(arguments.get_path("old")), utf8_of(arguments.get_path("new")),
                      unwrap(diff_bakes(folder_source(arguments.get_path("old")),
                                        folder_source(arguments.get_path("new")), options))};
    if (scenario_file)
        report.routes = report.diff.same() ? std::vector<RouteChange>() : route_changes(arguments, options, scenarios);
    if (page) {
        const WorldSource source{arguments.get_path("new"), {.agent = options.agent, .load_set = options.load_set}};
        write_output_file(*page, changes_page(source, diff_json(report, true)));
    }

    if (arguments.flag("json")) {
        print_json(diff_json(report));
    } else {
        for (const std::string& line :
             diff_lines(report, arguments.flag("markdown") ? TextStyle::markdown : TextStyle::plain))
            write_line(line);
    }
    const auto fail_on = arguments.find<std::string>("fail-on");
    return (fail_on == "any" && !report.diff.same()) || (fail_on == "lost" && report.has_loss()) ? Exit::no : Exit::yes;
}

}  // namespace

Command diff_command() {
    return {.name = "diff",
            .summary = "Compares two bakes: what closed or opened, what no longer connects, and which object did it.",
            .options = {{.name = "old",
                         .type = Type::text,
                         .value_name = "OLD",
                         .help = "The folder of the earlier bake",
                         .required = true,
                         .positional = true},
                        {.name = "new",
                         .type = Type::text,
                         .value_name = "NEW",
                         .help = "The folder of the later bake",
                         .required = true,
                         .positional = true},
                        {.name = "agent", .type = Type::text, .help = "Compare only this agent (default: all)"},
                        {.name = "set", .type = Type::text, .help = "Compare only this load set of the manifest"},
                        {.name = "scenarios",
                         .type = Type::text,
                         .value_name = "FILE",
                         .help = "Also list those of these routes that got longer or were lost"},
                        {.name = "fail-on",
                         .type = Type::text,
                         .value_name = "WHAT",
                         .help = "Exit with 1 on any change, or only when a connection or a route is lost: any or lost",
                         .choices = {"any", "lost"}},
                        {.name = "html",
                         .type = Type::text,
                         .value_name = "FILE",
                         .help = "Also write a viewer page with the changes in colour"},
                        {.name = "markdown", .help = "Print Markdown, for a pull request"},
                        json_option()},
            .examples = {"navquery diff baked-main baked",
                         "navquery diff baked-main baked --fail-on lost --markdown --html changes.html"},
            .run = run_diff};
}

}  // namespace nav::tools

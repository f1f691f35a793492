#include <filesystem>
#include <map>

#include "common/console.h"
#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "common/files.h"
#include "common/format.h"
#include "common/text.h"
#include "navquery/blockage_report.h"
#include "navquery/check_results.h"
#include "navquery/operation.h"
#include "navquery/status_text.h"

namespace nav::tools {
namespace {

/// Why a query never got as far as asking whether its ends are joined.
std::string describe_ends(const CheckResult& result, const Snapshot& world, const Traveller& traveller) {
    std::vector<std::string> faults;
    if (const auto forbidden = describe_forbidden(world, result.check.from, traveller, true)) {
        faults.push_back(fmt::format("the start {} is {}", format_point(result.check.from), *forbidden));
    }
    for (const auto& [name, point] : {std::pair{"start", result.check.from}, {"goal", result.check.to}}) {
        const EndReport end = examine_end(world, point);
        if (end.state != "free")
            faults.push_back(fmt::format("the {} {} is {}", name, format_point(point), end.describe()));
    }
    return faults.empty() ? std::string(to_string(result.path.status)) : join(faults, "; ");
}

std::string describe_parting(const Snapshot& world, const detail::Ends& ends) {
    std::vector<std::string> causes;
    for (const detail::Barrier& barrier : detail::find_barriers(detail::Access::state(world), ends)) {
        causes.push_back(describe_barrier(barrier));
    }
    return causes.empty() ? "no free space joins the ends" : join(causes, "; ");
}

void judge(CheckResult& result, const Snapshot& world, const PathOptions& options) {
    const detail::LevelCheck& check = result.check;
    const Path& path = result.path;
    if (path.status == PathStatus::unreachable) {
        result.passed = !check.connect;
        result.message = describe_parting(world, {check.from, check.to, options.snap, options.traveller});
    } else if (path.status == PathStatus::found) {
        const bool counts = !check.max_length || path.length <= *check.max_length;
        result.passed = counts == check.connect;
        result.message =
            fmt::format("{} by a path of length {:.7g}", counts && !check.connect ? "leaks" : "joined", path.length);
        if (check.max_length) result.message += fmt::format(", {} {}", counts ? "within" : "over", *check.max_length);
    } else {
        result.message = describe_ends(result, world, options.traveller);
    }
    if (path.start_moved > 0) result.message += fmt::format("; the start moved {:.4g}", path.start_moved);
    if (path.goal_moved > 0) result.message += fmt::format("; the goal moved {:.4g}", path.goal_moved);
}

/// A check's own load set comes before any other choice of sublevels.
Snapshot world_for(const CheckResult& result, WorldSource source, const World* batch,
                   const std::vector<FileEntity>& entities) {
    if (batch != nullptr && result.check.load_set.empty()) return batch->snapshot();
    source.options.agent = result.agent;
    if (!result.check.load_set.empty()) {
        source.options.sublevels.reset();
        source.options.load_set = result.check.load_set;
    }
    Result<World> world = World::open(source.folder, source.options);
    if (!world) fail("check {}: {}", excerpt(result.check.name), world.error().message);
    add_file_entities(*world, source.options, entities);
    return world->snapshot();
}

std::vector<CheckResult> run_checks(const WorldSource& source, const World* batch,
                                    const std::vector<FileEntity>& entities, std::optional<double> snap) {
    const detail::Index index = detail::read_index(source.folder);
    const std::string& only = source.options.agent;
    // A misspelt name is an error even when no check would use it.
    if (!only.empty()) detail::find_agent(index, only);
    selected_sublevels(index, source.options);

    std::vector<CheckResult> results;
    std::map<std::pair<std::uint32_t, std::string>, std::vector<std::size_t>> by_world;
    for (const detail::LevelCheck& check : index.checks) {
        for (const std::uint32_t agent : check.agents) {
            if (!only.empty() && index.agents[agent].name != only) continue;
            by_world[{agent, check.load_set}].push_back(results.size());
            results.push_back({check, index.agents[agent].name});
        }
    }
    Query query;
    for (const auto& [key, members] : by_world) {
        const Snapshot world = world_for(results[members.front()], source, batch, entities);
        for (const std::size_t member : members) {
            CheckResult& result = results[member];
            PathOptions options =
                result.check.filter.empty() ? PathOptions() : unwrap(world.filter(result.check.filter));
            options.snap = snap.value_or(options.snap.value_or(0));
            // A check needs the whole answer.
            options.budget = 0;
            options.partial = false;
            result.path = unwrap(query.find_path(world, result.check.from, result.check.to, options));
            judge(result, world, options_at(world, result.check.from, options));
        }
    }
    return results;
}

/// A run that ends in an error must not leave an earlier report to be taken for its own.
void prepare_report(const Arguments& arguments) {
    const auto file = arguments.find_path("junit");
    if (!file) return;
    remove_if_ordinary_file(*file);
    if (file->has_parent_path()) make_folders(file->parent_path());
}

Reply check_reply(const WorldSource& source, const World* batch, const std::vector<FileEntity>& entities,
                  const Arguments& arguments) {
    const auto results = run_checks(source, batch, entities, arguments.find<double>("snap"));
    if (const auto file = arguments.find_path("junit")) write_output_file(*file, checks_junit(results));
    if (results.empty() && batch == nullptr) print_warning(utf8_of(source.folder) + ": there are no checks to run");
    return {checks_json(results), count_failures(results) == 0 ? Exit::yes : Exit::no,
            [results] { print_checks(results); }};
}

}  // namespace

Operation check_operation() {
    Option snap = snap_option();
    snap.help = "How far a blocked end may move to reach free space. Default: 0, so a blocked end fails";
    return {
        .name = "check",
        .summary = "Runs the manifest's level checks: points that must, or must not, connect.",
        .options = {{.name = "junit", .type = Type::text, .value_name = "FILE", .help = "Also write JUnit XML"}, snap},
        .examples = {"navquery check baked --junit checks.xml", "navquery check baked --agent drone --json"},
        .answer =
            [](QueryContext& context, const Arguments& arguments) {
                prepare_report(arguments);
                return check_reply(context.source, context.world.get(), context.file_entities->all(), arguments);
            },
        .answer_alone =
            [](const Arguments& arguments) {
                prepare_report(arguments);
                return check_reply(read_world_options(arguments), nullptr, read_entities_option(arguments), arguments);
            }};
}

}  // namespace nav::tools

#include <filesystem>
#include <map>

#include "common/console.h"
#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "common/files.h"
#include "common/text.h"
#include "common/world_contents.h"
#include "navquery/check_results.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

/// Returns the world that a check runs in. The check's own load set overrides any other choice of sublevels.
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
    const WorldContents contents = unwrap(read_contents(*folder_source(source.folder)));
    const std::string& only = source.options.agent;
    // A misspelt agent or sublevel is an error even when no check would use it. Opening nothing tests the agent.
    if (!only.empty()) unwrap(World::open(source.folder, {.agent = only, .sublevels = std::vector<std::string>()}));
    selected_sublevels(contents, source.options);

    std::vector<CheckResult> results;
    // The checks that share an agent and a load set also share a world, which is opened once.
    std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> by_world;
    for (const WorldContents::Check& check : contents.checks) {
        for (const std::string& agent : check.agents) {
            if (!only.empty() && agent != only) continue;
            by_world[{agent, check.load_set}].push_back(results.size());
            results.push_back({check, agent});
        }
    }
    for (const auto& [key, members] : by_world) {
        const Snapshot world = world_for(results[members.front()], source, batch, entities);
        for (const std::size_t member : members) {
            CheckResult& result = results[member];
            const CheckOutcome outcome = unwrap(run_check(world, result.check, {.snap = snap}));
            result.path = outcome.path;
            result.passed = outcome.passed;
            result.message = describe_outcome(result.check, outcome);
        }
    }
    return results;
}

/// Removes any earlier JUnit file, so that CI cannot mistake it for the report of a run that ends in an error.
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
    Option snap = setting_option("snap");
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

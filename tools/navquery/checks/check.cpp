#include <filesystem>
#include <map>

#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/console.h"
#include "common/output/escape.h"
#include "common/output/format.h"
#include "common/platform/files.h"
#include "common/world/world_contents.h"
#include "navquery/checks/blocker_json.h"
#include "navquery/checks/status_text.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

/// The result of one level check for one of its agents.
struct CheckResult {
    WorldContents::Check check;
    std::string agent;
    Path path;
    bool passed = false;
    std::string message;
    std::vector<Gap> gaps;
};

/// Says why the query stopped before it could ask whether the ends are joined.
std::string describe_bad_ends(const WorldContents::Check& check, const Explanation& explanation) {
    std::vector<std::string> faults;
    const auto add = [&](std::string_view end, const Vec3& point, const std::string& fault) {
        faults.push_back(fmt::format("the {} {} is {}", end, format_point(point), fault));
    };
    if (const auto& restriction = explanation.from.restriction) {
        add("start", check.from, describe_restriction(*restriction, explanation.traveller));
    }
    if (explanation.from.state != PointReport::State::free) add("start", check.from, describe_point(explanation.from));
    if (explanation.to.state != PointReport::State::free) add("goal", check.to, describe_point(explanation.to));
    return faults.empty() ? std::string(to_string(explanation.status)) : join(faults, "; ");
}

/// Says what a check found.
std::string describe_outcome(const WorldContents::Check& check, const CheckOutcome& outcome) {
    const Path& path = outcome.path;
    std::string message;
    if (path.status == PathStatus::unreachable) {
        std::vector<std::string> causes;
        causes.reserve(outcome.explanation.barriers.size());
        for (const Barrier& barrier : outcome.explanation.barriers) causes.push_back(describe_barrier(barrier));
        message = causes.empty() ? "no free space joins the ends" : join(causes, "; ");
    } else if (path.status == PathStatus::found) {
        const bool within = outcome.passed == check.connect;
        message =
            fmt::format("{} by a path of length {:.7g}", within && !check.connect ? "leaks" : "joined", path.length);
        if (check.max_length) message += fmt::format(", {} {}", within ? "within" : "over", *check.max_length);
    } else {
        message = describe_bad_ends(check, outcome.explanation);
    }
    constexpr std::size_t most_named = 3;
    const std::vector<Gap>& gaps = outcome.explanation.gaps;
    for (std::size_t i = 0; i < std::min(gaps.size(), most_named); ++i) {
        message += fmt::format("; {} at {} is {}", i == 0 ? "the way" : "another", format_rounded_point(gaps[i].from),
                               describe_blockage(gaps[i].blockage));
        for (const Blockage& further : gaps[i].further) message += ", and also " + describe_blockage(further);
    }
    if (path.start_moved > 0) message += fmt::format("; the start moved {:.4g}", path.start_moved);
    if (path.goal_moved > 0) message += fmt::format("; the goal moved {:.4g}", path.goal_moved);
    return message;
}

std::size_t count_failures(const std::vector<CheckResult>& results) {
    return std::ranges::count(results, false, &CheckResult::passed);
}

Json checks_json(const std::vector<CheckResult>& results) {
    Json::Array checks;
    for (const auto& [check, agent, path, passed, message, gaps] : results) {
        checks.emplace_back(Json::Object{{"name", check.name},
                                         {"agent", agent},
                                         {"set", check.load_set.empty() ? Json() : Json(check.load_set)},
                                         {"from", check.from},
                                         {"to", check.to},
                                         {"connect", check.connect},
                                         {"max_length", check.max_length},
                                         {"passed", passed},
                                         {"message", message},
                                         {"status", to_string(path.status)},
                                         {"length", path.points.empty() ? Json() : Json(path.length)},
                                         {"points", path.points},
                                         {"gaps", gaps_json(gaps)}});
    }
    const std::size_t failed = count_failures(results);
    return Json::Object{{"status", failed == 0 ? "passed" : "failed"},
                        {"passed", results.size() - failed},
                        {"failed", failed},
                        {"checks", checks}};
}

std::string checks_junit(const std::vector<CheckResult>& results) {
    std::string xml = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite name=\"navquery check\" {0}>\n",
        fmt::format(R"(tests="{}" failures="{}" errors="0")", results.size(), count_failures(results)));
    for (const auto& [check, agent, path, passed, message, gaps] : results) {
        xml += fmt::format(R"(    <testcase classname="{}" name="{}")", xml_text(agent), xml_text(check.name));
        if (passed) {
            xml += "/>\n";
            continue;
        }
        xml += fmt::format(">\n      <failure type=\"{0}\" message=\"{1}\">{1}\n", to_string(path.status),
                           xml_text(message));
        for (const Vec3& point : path.points) xml += format_point(point) + "\n";
        xml += "</failure>\n    </testcase>\n";
    }
    return xml + "  </testsuite>\n</testsuites>\n";
}

void print_checks(const std::vector<CheckResult>& results) {
    for (const auto& [check, agent, path, passed, message, gaps] : results) {
        print_line("{}  {} ({}{}): {}", passed ? "pass" : "FAIL", check.name, agent,
                   check.load_set.empty() ? "" : ", " + check.load_set, message);
        if (passed) continue;
        for (const Vec3& point : path.points) print_line("        {}", format_point(point));
    }
    const std::size_t failed = count_failures(results);
    print_line("{} passed, {} failed.", results.size() - failed, failed);
}

/// Returns the world that a check runs in. The check's own load set overrides any other choice of sublevels.
Snapshot world_for(const CheckResult& result, WorldSource source, const World* batch,
                   const std::vector<FileEntity>& entities) {
    if (batch != nullptr && result.check.load_set.empty()) {
        if (const Result<Snapshot> own = batch->snapshot().for_agent(result.agent)) return *own;
    }
    source.options.agent = result.agent;
    if (!result.check.load_set.empty()) {
        source.options.sublevels.reset();
        source.options.load_set = result.check.load_set;
    }
    Result<World> world = World::open(source.folder, source.options);
    if (!world) fail("check {}: {}", excerpt(result.check.name), world.error().message);
    unwrap(ExtraEntities::add(*world, source.options, entities));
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
            result.gaps = outcome.explanation.gaps;
            result.message = describe_outcome(result.check, outcome);
        }
    }
    return results;
}

/// A run that ends in an error removes any earlier JUnit file, so that CI cannot mistake that for its report.
Reply check_reply(const QueryContext* batch, const Arguments& arguments) {
    const auto report = arguments.find_path("junit");
    if (report) refuse_baked_file(*report);
    const auto run = guarded([&] {
        const auto snap = arguments.find<double>("snap");
        if (batch != nullptr) return run_checks(batch->source, batch->world.get(), batch->file_entities->all(), snap);
        return run_checks(read_world_options(arguments), nullptr, read_entities_option(arguments), snap);
    });
    if (!run && report) remove_if_ordinary_file(*report);
    const std::vector<CheckResult> results = unwrap(run);
    if (report && report->has_parent_path()) make_folders(report->parent_path());
    if (report) write_output_file(*report, checks_junit(results));
    if (results.empty() && batch == nullptr)
        print_warning(utf8_of(arguments.get_path("world")) + ": there are no checks to run");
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
        .answer = [](QueryContext& context, const Arguments& arguments) { return check_reply(&context, arguments); },
        .answer_alone = [](const Arguments& arguments) { return check_reply(nullptr, arguments); }};
}

}  // namespace nav::tools

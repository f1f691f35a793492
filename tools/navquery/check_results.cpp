#include "navquery/check_results.h"

#include "common/console.h"
#include "common/escape.h"
#include "common/format.h"
#include "navquery/blockage_report.h"

namespace nav::tools {
namespace {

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

}  // namespace

std::string describe_outcome(const WorldContents::Check& check, const CheckOutcome& outcome) {
    const Path& path = outcome.path;
    std::string message;
    if (path.status == PathStatus::unreachable) {
        std::vector<std::string> causes;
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
    if (path.start_moved > 0) message += fmt::format("; the start moved {:.4g}", path.start_moved);
    if (path.goal_moved > 0) message += fmt::format("; the goal moved {:.4g}", path.goal_moved);
    return message;
}

std::size_t count_failures(const std::vector<CheckResult>& results) {
    return std::ranges::count(results, false, &CheckResult::passed);
}

Json checks_json(const std::vector<CheckResult>& results) {
    Json::Array checks;
    for (const auto& [check, agent, path, passed, message] : results) {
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
                                         {"points", path.points}});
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
    for (const auto& [check, agent, path, passed, message] : results) {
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
    for (const auto& [check, agent, path, passed, message] : results) {
        print_line("{}  {} ({}{}): {}", passed ? "pass" : "FAIL", check.name, agent,
                   check.load_set.empty() ? "" : ", " + check.load_set, message);
        if (passed) continue;
        for (const Vec3& point : path.points) print_line("        {}", format_point(point));
    }
    const std::size_t failed = count_failures(results);
    print_line("{} passed, {} failed.", results.size() - failed, failed);
}

}  // namespace nav::tools

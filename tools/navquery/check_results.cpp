#include "navquery/check_results.h"

#include "common/console.h"
#include "common/escape.h"
#include "common/format.h"

namespace nav::tools {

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

#include "navbench/path_run.h"

#include <map>

#include "common/console.h"
#include "common/escape.h"
#include "common/format.h"
#include "navbench/sample.h"

namespace nav::tools {
namespace {

struct RunSummary {
    std::map<PathStatus, std::uint64_t> statuses;
    std::uint64_t found = 0;
    std::uint64_t snapped = 0;
    /// Unset when the run was not verified.
    std::optional<std::uint64_t> violations;
    Sample microseconds;
    Sample expanded;
    Sample length_ratios;
};

std::optional<double> length_ratio(const TimedPath& query) {
    const double reference = query.scenario.reference_length.value_or(0);
    if (query.path.status != PathStatus::found || reference == 0) return std::nullopt;
    return query.path.length / reference;
}

RunSummary summarise(const PathRun& run) {
    RunSummary summary;
    std::uint64_t violations = 0;
    for (const TimedPath& query : run.queries) {
        ++summary.statuses[query.path.status];
        if (query.path.status == PathStatus::found) ++summary.found;
        if (query.path.start_moved > 0 || query.path.goal_moved > 0) ++summary.snapped;
        if (query.violation) ++violations;
        summary.microseconds.add(query.microseconds);
        summary.expanded.add(static_cast<double>(query.path.stats.expanded));
        if (const auto ratio = length_ratio(query)) summary.length_ratios.add(*ratio);
    }
    if (run.verified) summary.violations = violations;
    return summary;
}

std::string rounded(std::optional<double> value, int decimals) {
    return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
}

std::string csv_number(std::optional<double> value) {
    return value ? fmt::format("{}", *value) : "";
}

std::string_view csv_verdict(const PathRun& run, const TimedPath& query) {
    if (!run.verified || query.path.points.empty()) return "";
    return query.violation ? "violation" : "clear";
}

}  // namespace

Json path_runs_json(const std::vector<PathRun>& runs) {
    Json::Array entries;
    for (const PathRun& run : runs) {
        const RunSummary summary = summarise(run);
        Json statuses = Json::Object{};
        for (const auto& [status, count] : summary.statuses) statuses.set(to_string(status), count);
        entries.emplace_back(Json::Object{
            {"algorithm", run.algorithm},
            {"queries", run.queries.size()},
            {"found", summary.found},
            {"statuses", statuses},
            {"snapped", summary.snapped},
            {"median_us", summary.microseconds.median()},
            {"p99_us", summary.microseconds.percentile(99)},
            {"max_us", summary.microseconds.percentile(100)},
            {"mean_us", summary.microseconds.mean()},
            {"mean_expanded", summary.expanded.mean()},
            {"mean_length_ratio", summary.length_ratios.mean()},
            {"p99_length_ratio", summary.length_ratios.percentile(99)},
            {"violations", summary.violations},
        });
    }
    return Json::Object{{"runs", entries}};
}

void print_path_runs(const std::vector<PathRun>& runs) {
    Table table({"algorithm", "queries", "found", "median us", "p99 us", "max us", "mean expanded", "mean ratio",
                 "p99 ratio", "violations"});
    std::vector<std::string> notes;
    for (const PathRun& run : runs) {
        const RunSummary summary = summarise(run);
        table.add_row({run.algorithm, format_count(run.queries.size()), format_count(summary.found),
                       rounded(summary.microseconds.median(), 1), rounded(summary.microseconds.percentile(99), 1),
                       rounded(summary.microseconds.percentile(100), 1), rounded(summary.expanded.mean(), 1),
                       rounded(summary.length_ratios.mean(), 3), rounded(summary.length_ratios.percentile(99), 3),
                       summary.violations ? format_count(*summary.violations) : "-"});
        std::vector<std::string> counts;
        for (const auto& [status, count] : summary.statuses) {
            if (status != PathStatus::found)
                counts.push_back(fmt::format("{} {}", format_count(count), to_string(status)));
        }
        if (summary.snapped > 0) counts.push_back(format_count(summary.snapped) + " with a snapped end");
        if (!counts.empty()) notes.push_back(fmt::format("{}: {}", run.algorithm, join(counts)));
    }
    table.print();
    for (const std::string& note : notes) write_line(note);
}

std::string path_runs_csv(const std::vector<PathRun>& runs) {
    std::string text =
        "algorithm,line,sx,sy,sz,gx,gy,gz,reference_length,status,length,length_ratio,points,expanded,time_us,"
        "verdict\n";
    for (const PathRun& run : runs) {
        for (const TimedPath& query : run.queries) {
            const Scenario& scenario = query.scenario;
            const Path& path = query.path;
            text += fmt::format("{},{},{},{},{},", csv_text(run.algorithm), scenario.line, format_point(scenario.start),
                                format_point(scenario.goal), csv_number(scenario.reference_length));
            text += fmt::format("{},{},{},{},{},{:.3f},{}\n", to_string(path.status),
                                path.points.empty() ? "" : csv_number(path.length), csv_number(length_ratio(query)),
                                path.points.size(), path.stats.expanded, query.microseconds, csv_verdict(run, query));
        }
    }
    return text;
}

}  // namespace nav::tools

#include "navbench/path_run.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "common/output/console.h"
#include "common/output/escape.h"
#include "common/output/format.h"
#include "common/output/html_page.h"
#include "common/world/world_options.h"
#include "navbench/report.h"
#include "navbench/sample.h"

namespace nav::tools {
namespace {

struct RunSummary {
    std::map<PathStatus, std::uint64_t> statuses;
    std::uint64_t found = 0;
    std::uint64_t snapped = 0;
    /// These count the queries whose start's volume put a filter over the run's settings, in all and by filter.
    std::uint64_t forced = 0;
    std::map<std::string, std::uint64_t> forced_by;
    std::uint64_t bare_rays = 0;
    /// This is unset when the run was not verified.
    std::optional<std::uint64_t> violations;
    Sample microseconds;
    Sample expanded;
    Sample sight_tests;
    Sample lengths;
    Sample length_ratios;
    /// The scenarios with no path are numbered from 1.
    std::vector<std::uint64_t> not_found;
};

/// Returns the path's length over the reference length, when a path was found and the reference is above 0.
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
        if (query.path.status == PathStatus::found) {
            ++summary.found;
            summary.lengths.add(query.path.length);
        } else {
            summary.not_found.push_back(summary.found + summary.not_found.size() + 1);
        }
        if (query.path.start_moved > 0 || query.path.goal_moved > 0) ++summary.snapped;
        if (!query.path.forced_filter.empty()) {
            ++summary.forced;
            ++summary.forced_by[query.path.forced_filter];
        }
        if (query.path.sight == Sight::ray) ++summary.bare_rays;
        if (query.violation) ++violations;
        summary.microseconds.add(query.microseconds);
        summary.expanded.add(static_cast<double>(query.path.stats.expanded));
        summary.sight_tests.add(static_cast<double>(query.path.stats.sight_tests));
        if (const auto ratio = length_ratio(query)) summary.length_ratios.add(*ratio);
    }
    if (run.verified) summary.violations = violations;
    return summary;
}

/// Returns a run's figures over those of the first run. Lengths are compared path by path, where both found one.
Json::Object ratios_of(const PathRun& run, const PathRun& first) {
    Sample lengths;
    for (std::size_t i = 0; i < run.queries.size(); ++i) {
        const Path& path = run.queries[i].path;
        const Path& other = first.queries[i].path;
        if (path.status != PathStatus::found || other.status != PathStatus::found || other.length == 0) continue;
        lengths.add(path.length / other.length);
    }
    const Sample times = summarise(run).microseconds;
    const Sample first_times = summarise(first).microseconds;
    const bool timed = first_times.median() > 0;
    return {{"median_time", timed ? Json(times.median().value() / first_times.median().value()) : Json()},
            {"p99_time", timed ? Json(times.percentile(99).value() / first_times.percentile(99).value()) : Json()},
            {"mean_length", lengths.mean()},
            {"p99_length", lengths.percentile(99)}};
}

std::string rounded(std::optional<double> value, int decimals) {
    return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
}

void print_ratios(const std::vector<PathRun>& runs) {
    Json::Array rows;
    for (std::size_t i = 1; i < runs.size(); ++i) {
        Json::Object row = ratios_of(runs[i], runs.front());
        row.insert(row.begin(), {"over " + runs.front().contender.name, runs[i].contender.name});
        rows.emplace_back(std::move(row));
    }
    write_line();
    print_rows(rows);
}

std::string csv_number(std::optional<double> value) {
    return value ? fmt::format("{}", *value) : "";
}

std::string_view csv_verdict(const PathRun& run, const TimedPath& query) {
    if (!run.verified || query.path.points.empty()) return "";
    return query.violation ? "violation" : "clear";
}

Json samples_json(const PathRun& run, const std::vector<PathRun>& runs) {
    Json::Array times;
    Json::Array lengths;
    Json::Array ratios;
    for (const TimedPath& query : run.queries) {
        const std::size_t i = times.size();
        times.emplace_back(std::round(query.microseconds * 1000) / 1000);
        // Lengths count only where every run found a path. Otherwise a run that gives up on long paths would seem to
        // find short ones.
        const auto found = [&](const PathRun& each) { return each.queries[i].path.status == PathStatus::found; };
        if (std::ranges::all_of(runs, found)) lengths.emplace_back(query.path.length);
        if (const auto ratio = length_ratio(query)) ratios.emplace_back(*ratio);
    }
    return Json::Object{{"microseconds", times}, {"lengths", lengths}, {"length_ratios", ratios}};
}

}  // namespace

Json path_runs_json(const std::vector<PathRun>& runs) {
    Json::Array entries;
    for (const PathRun& run : runs) {
        const RunSummary summary = summarise(run);
        Json statuses = Json::Object{};
        for (const auto& [status, count] : summary.statuses) statuses.set(to_string(status), count);
        entries.emplace_back(Json::Object{
            {"name", run.contender.name},
            {"algorithm", algorithm_name(run.contender.options.algorithm)},
            {"queries", run.queries.size()},
            {"found", summary.found},
            {"statuses", statuses},
            {"not_found", summary.not_found},
            {"snapped", summary.snapped},
            {"forced", summary.forced},
            {"keeps_clearance", summary.bare_rays == 0},
            {"median_us", summary.microseconds.median()},
            {"p99_us", summary.microseconds.percentile(99)},
            {"max_us", summary.microseconds.percentile(100)},
            {"mean_us", summary.microseconds.mean()},
            {"mean_expanded", summary.expanded.mean()},
            {"mean_sight_tests", summary.sight_tests.mean()},
            {"mean_length", summary.lengths.mean()},
            {"mean_length_ratio", summary.length_ratios.mean()},
            {"p99_length_ratio", summary.length_ratios.percentile(99)},
            {"violations", summary.violations},
            {"over_first", &run == runs.data() ? Json() : Json(ratios_of(run, runs.front()))},
        });
    }
    return Json::Object{{"runs", entries}};
}

void print_path_runs(const std::vector<PathRun>& runs) {
    Table table({"run", "queries", "found", "median us", "p99 us", "max us", "mean expanded", "mean ratio", "p99 ratio",
                 "violations"});
    std::vector<std::string> notes;
    for (const PathRun& run : runs) {
        const RunSummary summary = summarise(run);
        table.add_row({run.contender.name, format_count(run.queries.size()), format_count(summary.found),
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
        for (const auto& [filter, count] : summary.forced_by) {
            counts.push_back(fmt::format("{} overridden by the forced filter '{}'", format_count(count), filter));
        }
        if (summary.bare_rays > 0) {
            counts.push_back(format_count(summary.bare_rays) + " with a bare ray, which keeps no clearance");
        }
        if (!counts.empty()) notes.push_back(fmt::format("{}: {}", run.contender.name, join(counts)));
    }
    table.print();
    for (const std::string& note : notes) write_line(note);
    if (runs.size() > 1) print_ratios(runs);
}

std::string path_runs_csv(const std::vector<PathRun>& runs) {
    std::string text =
        "run,line,sx,sy,sz,gx,gy,gz,reference_length,status,length,length_ratio,points,expanded,time_us,"
        "verdict\n";
    for (const PathRun& run : runs) {
        for (const TimedPath& query : run.queries) {
            const Scenario& scenario = query.scenario;
            const Path& path = query.path;
            text += fmt::format("{},{},{},{},{},", csv_text(run.contender.name), scenario.line,
                                format_point(scenario.start), format_point(scenario.goal),
                                csv_number(scenario.reference_length));
            text += fmt::format("{},{},{},{},{},{:.3f},{}\n", to_string(path.status),
                                path.points.empty() ? "" : csv_number(path.length), csv_number(length_ratio(query)),
                                path.points.size(), path.stats.expanded, query.microseconds, csv_verdict(run, query));
        }
    }
    return text;
}

std::string path_runs_page(const std::string& title, const std::vector<PathRun>& runs, const Json& report) {
    Json::Array samples;
    for (const PathRun& run : runs) samples.push_back(samples_json(run, runs));
    Json::Array lines;
    for (const TimedPath& query : runs.front().queries) lines.emplace_back(query.scenario.line);
    return html_page(
        title, reports_page(),
        Json::Object{{"kind", "paths"}, {"title", title}, {"report", report}, {"samples", samples}, {"lines", lines}});
}

}  // namespace nav::tools

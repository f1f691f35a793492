#include "navbench/path_page.h"

#include "common/html_page.h"

namespace nav::tools {
namespace {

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

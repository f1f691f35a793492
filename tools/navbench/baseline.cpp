#include "navbench/baseline.h"

#include <algorithm>
#include <array>
#include <set>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/json/json_file.h"
#include "common/output/format.h"

namespace nav::tools {
namespace {

constexpr std::array compared_figures{"mean_expanded", "mean_length", "mean_length_ratio", "p99_length_ratio"};

bool has_compared_members(const Json& run) {
    const auto is_figure = [&](const char* key) {
        return run.find(key) != nullptr && (run.find(key)->number() || run.find(key)->is_null());
    };
    const Json* missed = run.find("not_found");
    return std::ranges::all_of(compared_figures, is_figure) && missed != nullptr && missed->array() != nullptr;
}

std::optional<std::string> lost_paths(const Json& before, const Json& now) {
    constexpr std::size_t most_listed = 10;
    std::set<std::string> known;
    for (const Json& number : *before.find("not_found")->array()) known.insert(number.dump());
    std::vector<std::string> lost;
    for (const Json& number : *now.find("not_found")->array()) {
        if (!known.contains(number.dump())) lost.push_back(number.dump());
    }
    if (lost.empty()) return std::nullopt;
    const std::size_t count = lost.size();
    if (count > most_listed) {
        lost.resize(most_listed);
        lost.emplace_back("and more");
    }
    return fmt::format("{} lost: scenario {}", format_count(count, "path"), join(lost));
}

}  // namespace

Baseline::Baseline(std::string file, const std::string& scenarios_hash, const std::vector<std::string>& run_names)
    : file_(std::move(file)), report_(read_json_file(file_)) {
    const Json* runs = report_.find("runs");
    const Json* hash = report_.find("scenarios_hash");
    if (runs == nullptr || runs->array() == nullptr || hash == nullptr || hash->string() == nullptr) refuse_shape();
    if (*hash->string() != scenarios_hash) {
        fail("{}: was measured on other scenarios; give the same file and --limit, or save a new baseline", file_);
    }
    for (const std::string& name : run_names) {
        if (!has_compared_members(run_named(name))) refuse_shape();
    }
}

std::vector<std::string> Baseline::regressions(const Json& report, double tolerance) const {
    std::vector<std::string> lines;
    for (const Json& now : *report.find("runs")->array()) {
        const std::string& name = *now.find("name")->string();
        const Json& before = run_named(name);
        if (const auto lost = lost_paths(before, now)) lines.push_back(fmt::format("{}: {}", name, *lost));
        for (const char* key : compared_figures) {
            const std::optional<double> was = before.find(key)->number();
            const std::optional<double> is = now.find(key)->number();
            if (!was || !is || *is <= *was * (1 + tolerance / 100)) continue;
            lines.push_back(fmt::format("{}: {} rose from {:.6g} to {:.6g}", name, key, *was, *is));
        }
    }
    return lines;
}

const Json& Baseline::run_named(const std::string& name) const {
    std::vector<std::string> names;
    for (const Json& run : *report_.find("runs")->array()) {
        const Json* own = run.find("name");
        if (own == nullptr || own->string() == nullptr) refuse_shape();
        if (*own->string() == name) return run;
        names.push_back(*own->string());
    }
    fail("{}: has no run {}, only: {}", file_, excerpt(name), join(names));
}

void Baseline::refuse_shape() const {
    fail("{}: is not what 'navbench paths --json' prints", file_);
}

}  // namespace nav::tools

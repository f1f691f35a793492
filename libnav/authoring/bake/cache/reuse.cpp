#include "authoring/bake/cache/reuse.h"

#include <algorithm>
#include <map>

namespace nav::detail {
namespace {

constexpr std::string_view never_baked = "it has no earlier bake";

/// By the records alone.
Holding holding_for(const ChunkJob& job, const std::filesystem::path& folder, bool force) {
    ChunkRecord wanted{job.settings.sublevel, job.settings.agent.name, recipe_of(job)};
    if (force) return {"--force was given", std::move(wanted)};
    std::optional<ChunkRecord> found = read_record(folder, record_name(wanted.recipe));
    if (!found) return {std::string(never_baked), std::move(wanted)};
    return {{}, std::move(*found)};
}

/// Compares each chunk that has no record with an earlier bake of it: the published one, if that is known.
void explain_changes(std::span<Holding> holdings, const OutputFolder& folder) {
    const std::set<std::string> published = folder.published_names();
    std::map<std::pair<std::string, std::string>, Recipe> earlier;
    for (ChunkRecord& record : read_records(folder.path())) {
        Recipe& recipe = earlier[{record.sublevel, record.agent}];
        if (recipe.empty() || published.contains(record.chunk.name)) recipe = std::move(record.recipe);
    }
    for (Holding& holding : holdings) {
        const auto before = earlier.find({holding.record.sublevel, holding.record.agent});
        if (holding.reason == never_baked && before != earlier.end()) {
            holding.reason = describe_change(before->second, holding.record.recipe);
        } else if (holding.reason == never_baked && earlier.empty() && !published.empty()) {
            holding.reason = "navbake-cache is missing or empty, so what the folder was baked from is unknown";
        }
    }
}

}  // namespace

std::vector<Holding> find_holdings(std::span<const ChunkJob> jobs, const OutputFolder& folder, bool force,
                                   Workers& workers, const MemoryBudget& budget) {
    std::vector<Holding> holdings(jobs.size());
    workers.for_each(jobs.size(), [&](std::size_t i) { holdings[i] = holding_for(jobs[i], folder.path(), force); });
    std::vector<double> mapped;
    mapped.reserve(holdings.size());
    for (const auto& [reason, record] : holdings) {
        mapped.push_back(static_cast<double>(std::max(record.chunk.bytes, record.collision.bytes)));
    }
    budget.for_each(workers, mapped, [&](std::size_t i) {
        ChunkRecord& record = holdings[i].record;
        if (!holdings[i].reason.empty()) return;
        if (auto fault = fault_in_files(folder.path(), record)) {
            holdings[i] = {std::move(*fault), {record.sublevel, record.agent, record.recipe}};
        }
    });
    if (std::ranges::any_of(holdings, [](const Holding& holding) { return holding.reason == never_baked; })) {
        explain_changes(holdings, folder);
    }
    return holdings;
}

}  // namespace nav::detail

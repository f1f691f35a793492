#include "authoring/bake/cache/reuse.h"

#include <algorithm>
#include <map>

namespace nav::detail {
namespace {

constexpr std::string_view never_baked = "it has no earlier bake";

/// Looks only at the job's record, and does not check the files that the record names.
CacheLookup look_up_record(const ChunkJob& job, const std::filesystem::path& folder, bool force) {
    ChunkRecord wanted{job.settings.sublevel, job.settings.agent.name, recipe_of(job)};
    if (force) return {"--force was given", std::move(wanted)};
    std::optional<ChunkRecord> found = read_record(folder, record_name(wanted.recipe));
    if (!found) return {std::string(never_baked), std::move(wanted)};
    return {{}, std::move(*found)};
}

/// Says what changed for each chunk that has no record, by comparison with an earlier bake: the published one, if
/// known.
void explain_changes(std::span<CacheLookup> lookups, const OutputFolder& folder) {
    const std::set<std::string> published = folder.published_names();
    std::map<std::pair<std::string, std::string>, Recipe> earlier;
    for (ChunkRecord& record : read_records(folder.path())) {
        Recipe& recipe = earlier[{record.sublevel, record.agent}];
        if (recipe.empty() || published.contains(record.chunk.name)) recipe = std::move(record.recipe);
    }
    for (CacheLookup& lookup : lookups) {
        const auto before = earlier.find({lookup.record.sublevel, lookup.record.agent});
        if (lookup.reason == never_baked && before != earlier.end()) {
            lookup.reason = describe_change(before->second, lookup.record.recipe);
        } else if (lookup.reason == never_baked && earlier.empty() && !published.empty()) {
            lookup.reason = "navbake-cache is missing or empty, so what the folder was baked from is unknown";
        }
    }
}

}  // namespace

std::vector<CacheLookup> look_up_chunks(std::span<const ChunkJob> jobs, const OutputFolder& folder, bool force,
                                        Workers& workers, const MemoryBudget& budget) {
    std::vector<CacheLookup> lookups(jobs.size());
    workers.for_each(jobs.size(), [&](std::size_t i) { lookups[i] = look_up_record(jobs[i], folder.path(), force); });
    std::vector<double> mapped;
    mapped.reserve(lookups.size());
    for (const auto& [reason, record] : lookups) {
        mapped.push_back(static_cast<double>(std::max(record.chunk.bytes, record.collision.bytes)));
    }
    budget.for_each(workers, mapped, [&](std::size_t i) {
        ChunkRecord& record = lookups[i].record;
        if (!lookups[i].reason.empty()) return;
        if (auto fault = fault_in_files(folder.path(), record)) {
            lookups[i] = {std::move(*fault), {record.sublevel, record.agent, record.recipe}};
        }
    });
    if (std::ranges::any_of(lookups, [](const CacheLookup& lookup) { return lookup.reason == never_baked; })) {
        explain_changes(lookups, folder);
    }
    return lookups;
}

}  // namespace nav::detail

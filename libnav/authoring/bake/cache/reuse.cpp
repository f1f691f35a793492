#include "authoring/bake/cache/reuse.h"

#include <algorithm>
#include <map>

namespace nav::detail {
namespace {

constexpr std::string_view never_baked = "it has no earlier bake";

ChunkRecord unbaked_record(const ChunkJob& job, std::string_view reason) {
    const Recipe recipe = recipe_of(job);
    return {{.sublevel = job.settings.sublevel,
             .agent = job.settings.agent.name,
             .reason = std::string(reason),
             .key = key_of(recipe)},
            recipe};
}

/// Says what changed for each chunk that has no record, by comparison with an earlier bake: the published one, if
/// known.
void explain_changes(std::span<ChunkRecord> records, const OutputFolder& folder) {
    const std::set<std::string> published = folder.published_names();
    std::map<std::pair<std::string, std::string>, Recipe> earlier;
    for (ChunkRecord& record : read_records(folder.path())) {
        Recipe& recipe = earlier[{record.sublevel, record.agent}];
        if (recipe.empty() || published.contains(record.file)) recipe = std::move(record.recipe);
    }
    for (ChunkRecord& record : records) {
        const auto before = earlier.find({record.sublevel, record.agent});
        if (record.reason == never_baked && before != earlier.end()) {
            record.reason = describe_change(before->second, record.recipe);
        } else if (record.reason == never_baked && earlier.empty() && !published.empty()) {
            record.reason = "navbake-cache is missing or empty, so what the folder was baked from is unknown";
        }
    }
}

}  // namespace

std::vector<ChunkRecord> look_up_chunks(std::span<const ChunkJob> jobs, const OutputFolder& folder, bool force,
                                        Workers& workers, const MemoryBudget& budget) {
    std::vector<ChunkRecord> records(jobs.size());
    workers.for_each(jobs.size(), [&](std::size_t i) {
        records[i] = unbaked_record(jobs[i], force ? "--force was given" : never_baked);
        if (force) return;
        if (auto found = read_record(folder.path(), record_name(records[i]))) records[i] = std::move(*found);
    });
    std::vector<double> mapped;
    mapped.reserve(records.size());
    for (const ChunkRecord& record : records)
        mapped.push_back(static_cast<double>(std::max(record.bytes, record.collision_bytes)));
    budget.for_each(workers, mapped, [&](std::size_t i) {
        if (!records[i].reason.empty()) return;
        if (const auto fault = fault_in_files(folder.path(), records[i])) records[i] = unbaked_record(jobs[i], *fault);
    });
    if (std::ranges::any_of(records, [](const ChunkRecord& record) { return record.reason == never_baked; })) {
        explain_changes(records, folder);
    }
    return records;
}

}  // namespace nav::detail

#include "authoring/bake/world_baker.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "authoring/bake/chunk/job_runner.h"
#include "authoring/bake/memory/chunk_estimate.h"
#include "authoring/bake/output/link_ends.h"
#include "base/failure.h"
#include "base/stopwatch.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

BakeListener listener_for(const BakeOptions& options) {
    BakeListener listener{.cancel = options.cancel};
    if (options.on_progress) listener.progress = options.on_progress;
    if (options.on_warning) listener.warning = options.on_warning;
    if (options.inputs != nullptr) {
        listener.input = [inputs = options.inputs, mutex = std::make_shared<std::mutex>()](const auto& path) {
            const std::lock_guard lock(*mutex);
            inputs->add(path);
        };
    }
    return listener;
}

/// A shard is a run of consecutive chunks, because those tend to share files.
std::vector<ChunkJob> chosen_jobs(std::vector<ChunkJob> jobs, const Index& index, const BakeOptions& options) {
    if (options.mode != BakeMode::part) return jobs;
    std::set<std::uint32_t> only;
    for (const std::string& name : options.only) only.insert(find_sublevel(index, name));
    if (!only.empty()) std::erase_if(jobs, [&](const ChunkJob& job) { return !only.contains(job.sublevel); });
    const auto start_of = [&](std::size_t shard) {
        return jobs.begin() + static_cast<std::ptrdiff_t>(shard * jobs.size() / options.shard_count);
    };
    return {start_of(options.shard_index), start_of(options.shard_index + 1)};
}

FolderUse folder_use_of(BakeMode mode) {
    if (mode == BakeMode::check) return FolderUse::read;
    return mode == BakeMode::part || mode == BakeMode::scan ? FolderUse::add : FolderUse::publish;
}

void refuse_incomplete(std::span<const ChunkRecord> records, const std::filesystem::path& folder) {
    const auto is_due = [](const ChunkRecord& record) { return !record.reason.empty(); };
    const auto first = std::ranges::find_if(records, is_due);
    if (first == records.end()) return;
    fail_argument(
        "{}: cannot link with {} of {} chunks out of date, such as sublevel \"{}\" for agent \"{}\": {}; bake them "
        "first, --check lists them",
        utf8_of(folder), std::ranges::count_if(records, is_due), records.size(), first->sublevel, first->agent,
        first->reason);
}

void warn_of_chunk(const ChunkJob& job, const ChunkRecord& chunk, const BakeListener& listener) {
    const ChunkSettings& settings = job.settings;
    for (const std::uint64_t position : chunk.blocked_seeds) {
        const Vec3& seed = settings.seeds.at(position);
        const bool all = chunk.blocked_seeds.size() == settings.seeds.size();
        listener.warning(fmt::format(
            "sublevel \"{}\": the seed at {},{},{} has no free space near it for agent \"{}\"{}", settings.sublevel,
            seed.x, seed.y, seed.z, settings.agent.name, all ? ", so nothing is dropped" : ""));
    }
    if (static_cast<double>(chunk.blocked_voxels) >= voxels_to_bake(settings)) {
        listener.warning(
            fmt::format("sublevel \"{}\": has no free space for agent \"{}\"; enlarge its volume, or check that the "
                        "radius is in the level's units",
                        settings.sublevel, settings.agent.name));
    } else if (chunk.blocked_voxels == 0 && (job.inputs.empty() || job.inputs.back().piece.empty())) {
        listener.warning(fmt::format("sublevel \"{}\": nothing obstructs agent \"{}\" in its volume", settings.sublevel,
                                     settings.agent.name));
    }
}

BakeReport report_of_plan(const WorldSpec& spec, const Index& index, const LevelStore& store,
                          std::span<const FileScan> scans) {
    BakeReport report{.agents = index.agents,
                      .entities = index.entities.size(),
                      .modifiers = index.annotations.modifiers.size(),
                      .links = index.annotations.links.size(),
                      .medium_rules = index.annotations.rules.size()};
    for (const IndexedSublevel& sublevel : index.sublevels)
        report.sublevels.push_back({sublevel.name, sublevel.volumes});
    for (const SublevelSpec& sublevel : spec.sublevels) {
        for (const PlacedFile& placed : sublevel.geometry) {
            report.triangles += scans[store.number_of(placed.file)].measures.triangles;
        }
    }
    return report;
}

std::vector<std::filesystem::path> outputs_of(BakeMode mode, std::span<const ChunkRecord> records,
                                              const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    if (mode == BakeMode::scan || mode == BakeMode::check) return files;
    if (mode != BakeMode::part) files.push_back(index_file(folder));
    for (const ChunkRecord& record : records) {
        files.push_back(file_in(folder, record.file));
        if (!record.collision_file.empty()) files.push_back(file_in(folder, record.collision_file));
        files.push_back(file_in(cache_folder(folder), record_name(record)));
    }
    return files;
}

std::set<std::string> cache_names_of(LevelStore& store, std::span<const ChunkRecord> records,
                                     std::span<const CacheFile> others) {
    std::set<std::string> names;
    for (const CacheFile& entry : others) names.insert(entry.name);
    for (std::size_t file = 0; file < store.size(); ++file) names.insert(store.take_cache_entry(file).name);
    for (const ChunkRecord& record : records) names.insert(record_name(record));
    return names;
}

}  // namespace

BakeReport bake_world(WorldSpec spec, const std::filesystem::path& folder, const BakeOptions& options,
                      std::size_t keep_bytes) {
    const Stopwatch whole;
    const BakeListener listener = listener_for(options);
    const bool bakes = options.mode == BakeMode::whole || options.mode == BakeMode::part;
    const FolderUse use = folder_use_of(options.mode);
    spec = checked(std::move(spec));
    const MemoryBudget budget(options.max_memory, options.threads);
    Workers workers(budget.threads());
    LevelStore store(spec, workers, bakes ? keep_bytes : 0, options.force ? std::filesystem::path() : folder);
    std::vector<FileScan> scans = store.scan(budget, listener);
    auto [index, all_jobs] = plan_bake(spec, store, scans, listener);
    const std::vector<ChunkJob> jobs = chosen_jobs(std::move(all_jobs), index, options);
    BakeReport report = report_of_plan(spec, index, store, scans);
    scans.clear();
    double import_seconds = whole.seconds();

    OutputFolder output(folder, listener, use);
    listener.fail_if_cancelled();
    Stopwatch stage;
    std::vector<ChunkRecord> records = look_up_chunks(jobs, output, options.force, workers, budget);
    if (options.mode == BakeMode::publish) refuse_incomplete(records, folder);
    if (use != FolderUse::read) {
        workers.for_each(store.size(), [&](std::size_t file) { output.add_to_cache(store.take_cache_entry(file)); });
    }
    import_seconds += stage.lap();
    if (bakes) report.seconds = run_jobs(jobs, records, store, workers, budget, output, listener);

    stage.lap();
    bool all_reused = options.mode != BakeMode::part;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        const ChunkRecord& record = records[i];
        const bool reused = record.reason.empty();
        all_reused = all_reused && reused;
        if (reused || bakes) warn_of_chunk(jobs[i], record, listener);
        index.chunks.push_back({jobs[i].sublevel,
                                jobs[i].agent,
                                {record.file, record.bytes, record.hash},
                                {record.collision_file, record.collision_bytes, record.collision_hash}});
        report.chunks.push_back(record);
    }
    report.was_up_to_date = all_reused && output.has_published(index);
    std::vector<CacheFile> link_entries;
    if (use == FolderUse::publish || all_reused) {
        link_entries = warn_of_link_ends(spec.links, index, folder, options.force, listener);
    }
    listener.fail_if_cancelled();
    if (use == FolderUse::publish) {
        for (const CacheFile& entry : link_entries) output.add_to_cache(entry);
        output.publish(index, cache_names_of(store, records, link_entries));
    }
    report.outputs = outputs_of(options.mode, records, folder);
    report.seconds.import += import_seconds;
    report.seconds.write += stage.lap();
    report.seconds.total = whole.seconds();
    return report;
}

}  // namespace nav::detail

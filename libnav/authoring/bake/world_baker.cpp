#include "authoring/bake/world_baker.h"

#include <algorithm>
#include <set>

#include "authoring/bake/job_runner.h"
#include "authoring/bake/link_ends.h"
#include "base/failure.h"
#include "base/stopwatch.h"
#include "format/chunk.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

/// A shard is a run of chunks, since those that follow one another tend to share files.
std::vector<ChunkJob> chosen_jobs(std::vector<ChunkJob> jobs, const Index& index, const WorldBakeOptions& options) {
    if (options.mode != BakeMode::part) return jobs;
    std::set<std::uint32_t> only;
    for (const std::string& name : options.only) only.insert(find_sublevel(index, name));
    if (!only.empty()) std::erase_if(jobs, [&](const ChunkJob& job) { return !only.contains(job.sublevel); });
    const auto start_of = [&](std::size_t shard) {
        return jobs.begin() + static_cast<std::ptrdiff_t>(shard * jobs.size() / options.shard.count);
    };
    return {start_of(options.shard.index), start_of(options.shard.index + 1)};
}

FolderUse folder_use_of(BakeMode mode) {
    if (mode == BakeMode::check) return FolderUse::read;
    return mode == BakeMode::part || mode == BakeMode::scan ? FolderUse::add : FolderUse::publish;
}

void refuse_incomplete(std::span<const Holding> holdings, const std::filesystem::path& folder) {
    const auto is_due = [](const Holding& holding) { return !holding.reason.empty(); };
    const auto first = std::ranges::find_if(holdings, is_due);
    if (first == holdings.end()) return;
    fail_input(
        "{}: cannot link with {} of {} chunks out of date, such as sublevel \"{}\" for agent \"{}\": {}; bake them "
        "first, --check lists them",
        utf8_of(folder), std::ranges::count_if(holdings, is_due), holdings.size(), first->record.sublevel,
        first->record.agent, first->reason);
}

void warn_of_chunk(const ChunkSettings& settings, const ChunkRecord& chunk, const BakeListener& listener) {
    for (const std::size_t position : chunk.blocked_seeds) {
        const Vec3& seed = settings.seeds.at(position);
        const bool all = chunk.blocked_seeds.size() == settings.seeds.size();
        listener.warning(fmt::format(
            "sublevel \"{}\": the seed at {},{},{} has no free space near it for agent \"{}\"{}", settings.sublevel,
            seed.x, seed.y, seed.z, settings.agent.name, all ? ", so nothing is dropped" : ""));
    }
    double voxels = 0;
    for (const VoxelBox& box : empty_chunk(settings.sublevel, settings.agent, settings.volumes).coverage) {
        voxels += box.volume();
    }
    if (static_cast<double>(chunk.blocked_voxels) >= voxels) {
        listener.warning(
            fmt::format("sublevel \"{}\": has no free space for agent \"{}\"; enlarge its volume, or check that the "
                        "radius is in the level's units",
                        settings.sublevel, settings.agent.name));
    } else if (chunk.blocked_voxels == 0) {
        listener.warning(fmt::format("sublevel \"{}\": nothing obstructs agent \"{}\" in its volume", settings.sublevel,
                                     settings.agent.name));
    }
}

void report_sources(const WorldSpec& spec, const LevelStore& store, std::span<const FileScan> scans,
                    WorldReport& report) {
    for (const SublevelSpec& sublevel : spec.sublevels) {
        for (const PlacedFile& placed : sublevel.geometry) {
            report.triangles += scans[store.number_of(placed.file)].measures.triangles;
        }
    }
    for (std::size_t file = 0; file < store.size(); ++file) {
        report.sources.push_back(store.path(file));
        for (const std::filesystem::path& companion : scans[file].companions) {
            report.sources.push_back(store.path(file).parent_path() / companion);
        }
    }
}

std::set<std::string> cache_names_of(LevelStore& store, std::span<const ChunkReport> chunks,
                                     std::span<const CacheFile> others) {
    std::set<std::string> names;
    for (const CacheFile& entry : others) names.insert(entry.name);
    for (std::size_t file = 0; file < store.size(); ++file) names.insert(store.take_cache_entry(file).name);
    for (const ChunkReport& chunk : chunks) names.insert(record_name(chunk.record.recipe));
    return names;
}

}  // namespace

WorldReport bake_world(WorldSpec spec, const std::filesystem::path& folder, const WorldBakeOptions& options,
                       const BakeListener& listener) {
    const Stopwatch whole;
    const bool bakes = options.mode == BakeMode::whole || options.mode == BakeMode::part;
    const FolderUse use = folder_use_of(options.mode);
    spec = checked(std::move(spec));
    const MemoryBudget budget(options.max_memory, options.threads);
    Workers workers(budget.threads());
    LevelStore store(spec, bakes ? options.keep_bytes : 0, options.force ? std::filesystem::path() : folder);
    std::vector<FileScan> scans = store.scan(workers, budget, listener);
    BakePlan plan = plan_bake(spec, store, scans, listener);
    const std::vector<ChunkJob> jobs = chosen_jobs(std::move(plan.jobs), plan.index, options);
    WorldReport report{.index = std::move(plan.index)};
    report_sources(spec, store, scans, report);
    scans.clear();
    double import_seconds = whole.seconds();

    OutputFolder output(folder, listener, use);
    Stopwatch stage;
    std::vector<Holding> holdings = find_holdings(jobs, output, options.force, workers, budget);
    if (options.mode == BakeMode::link) refuse_incomplete(holdings, folder);
    if (use != FolderUse::read) {
        workers.for_each(store.size(), [&](std::size_t file) { output.add_to_cache(store.take_cache_entry(file)); });
    }
    import_seconds += stage.lap();
    if (bakes) report.seconds = run_jobs(jobs, holdings, store, workers, budget, output, listener);

    stage.lap();
    bool all_reused = options.mode != BakeMode::part;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        auto& [reason, record] = holdings[i];
        const bool reused = reason.empty();
        all_reused = all_reused && reused;
        if (reused || bakes) warn_of_chunk(jobs[i].settings, record, listener);
        report.index.chunks.push_back({jobs[i].sublevel, jobs[i].agent, record.chunk, record.collision});
        report.chunks.push_back({bakes && !reused, std::move(reason), std::move(record)});
    }
    report.was_up_to_date = all_reused && output.has_published(report.index);
    std::vector<CacheFile> link_entries;
    if (use == FolderUse::publish || all_reused) {
        link_entries = warn_of_link_ends(spec.links, report.index, folder, options.force, listener);
    }
    if (use == FolderUse::publish) {
        for (const CacheFile& entry : link_entries) output.add_to_cache(entry);
        output.publish(report.index, cache_names_of(store, report.chunks, link_entries));
    }
    report.seconds.import += import_seconds;
    report.seconds.write += stage.lap();
    report.seconds.total = whole.seconds();
    return report;
}

std::size_t clean_folder(const std::filesystem::path& folder, const BakeListener& listener) {
    return path_kind(folder) == PathKind::missing ? 0 : OutputFolder(folder, listener).clean();
}

}  // namespace nav::detail

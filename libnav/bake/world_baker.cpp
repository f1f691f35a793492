#include "bake/world_baker.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "bake/output_folder.h"
#include "bake/plan.h"
#include "chunk/chunk.h"
#include "core/failure.h"
#include "core/stopwatch.h"

namespace nav::detail {
namespace {

/// Sums the progress of chunks that are baked at the same time.
class ChunkProgress {
public:
    ChunkProgress(std::size_t chunks, const BakeListener& listener) : shares_(chunks), listener_(&listener) {
        listener.progress({BakeStage::bake, 0, chunks});
    }

    void set(std::size_t chunk, std::size_t done, std::size_t total) {
        const std::size_t share = total == 0 ? 0 : steps * done / total;
        const std::lock_guard lock(mutex_);
        if (share <= shares_[chunk]) return;
        sum_ += share - std::exchange(shares_[chunk], share);
        listener_->progress({BakeStage::bake, static_cast<double>(sum_) / steps, shares_.size()});
    }

private:
    static constexpr std::size_t steps = 256;

    std::mutex mutex_;
    std::vector<std::size_t> shares_;
    std::size_t sum_ = 0;
    const BakeListener* listener_;
};

struct JobOutcome {
    IndexedChunk files;
    ChunkReport report;
    double import_seconds = 0;
    double write_seconds = 0;
};

ChunkBake bake_inputs(const ChunkJob& job, LevelStore& store, Workers& workers, const TileProgress& progress,
                      double& import_seconds) {
    const Stopwatch watch;
    const std::vector<Bounds> regions = regions_of(job.settings);
    std::vector<Triangle> triangles;
    TriangleSources sources;
    for (const ChunkInput& input : job.inputs) {
        const std::shared_ptr<const LevelFile> level = store.take(input.file);
        if (const auto& map = level->voxel_map()) return bake_voxels(job.settings, map->blocked, workers, progress);
        level->gather(input, regions, triangles, sources);
    }
    import_seconds = watch.seconds();
    // Only a voxel map has no radius, and here its volume lies away from its grid.
    if (job.settings.agent.radius == 0) return bake_voxels(job.settings, {}, workers, progress);
    return bake_triangles(job.settings, triangles, workers, progress);
}

JobOutcome run_job(const ChunkJob& job, LevelStore& store, Workers& workers, OutputFolder& output,
                   const TileProgress& progress) {
    JobOutcome outcome{.files = {job.sublevel, job.agent}};
    const auto [baked, stats] = bake_inputs(job, store, workers, progress, outcome.import_seconds);
    outcome.report = {true, baked.triangles, baked.blocked_voxels, stats};

    const Stopwatch watch;
    outcome.files.chunk = output.add_chunk(job.settings, baked.chunk);
    if (!baked.collision.empty()) outcome.files.collision = output.add_collision(job.settings, baked.collision);
    outcome.write_seconds = watch.seconds();
    return outcome;
}

std::vector<JobOutcome> run_jobs(std::span<const ChunkJob> jobs, LevelStore& store, Workers& workers,
                                 OutputFolder& output, const BakeListener& listener) {
    std::vector<std::size_t> uses(store.size());
    for (const ChunkJob& job : jobs) {
        for (const ChunkInput& input : job.inputs) ++uses[input.file];
    }
    store.expect(uses);

    std::vector<JobOutcome> outcomes(jobs.size());
    ChunkProgress progress(jobs.size(), listener);
    workers.for_each(jobs.size(), [&](std::size_t i) {
        // Encoding and writing count as one more tile.
        outcomes[i] = run_job(jobs[i], store, workers, output,
                              [&](std::size_t done, std::size_t total) { progress.set(i, done, total + 1); });
        progress.set(i, 1, 1);
    });
    return outcomes;
}

StageSeconds share_out(double elapsed, std::span<const JobOutcome> outcomes) {
    StageSeconds sum;
    for (const JobOutcome& outcome : outcomes) {
        sum.import += outcome.import_seconds;
        sum.voxelise += outcome.report.stats.voxelise_seconds;
        sum.build += outcome.report.stats.build_seconds;
        sum.write += outcome.report.stats.encode_seconds + outcome.write_seconds;
    }
    const double all = sum.import + sum.voxelise + sum.build + sum.write;
    const double scale = all > 0 ? elapsed / all : 0;
    return {sum.import * scale, sum.voxelise * scale, sum.build * scale, sum.write * scale};
}

void warn_of_useless_chunk(const ChunkSettings& settings, const ChunkReport& chunk, const BakeListener& listener) {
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

}  // namespace

WorldReport bake_world(WorldSpec spec, const std::filesystem::path& folder, const WorldBakeOptions& options,
                       const BakeListener& listener) {
    const Stopwatch whole;
    spec = checked(std::move(spec));
    Workers workers(options.threads);
    LevelStore store(spec, options.keep_bytes);
    const std::vector<FileScan> scans = scan_files(store, workers, listener);
    const BakePlan plan = plan_bake(spec, store, scans, listener);
    const double scan_seconds = whole.seconds();

    OutputFolder output(folder, listener);
    Stopwatch stage;
    const std::vector<JobOutcome> outcomes = run_jobs(plan.jobs, store, workers, output, listener);
    WorldReport report{.index = plan.index, .seconds = share_out(stage.lap(), outcomes)};
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        report.index.chunks.push_back(outcomes[i].files);
        report.chunks.push_back(outcomes[i].report);
        warn_of_useless_chunk(plan.jobs[i].settings, outcomes[i].report, listener);
    }
    for (const SublevelSpec& sublevel : spec.sublevels) {
        for (const PlacedFile& placed : sublevel.geometry) {
            report.triangles += scans[store.number_of(placed.file)].measures.triangles;
        }
    }

    output.publish(report.index);
    report.seconds.import += scan_seconds;
    report.seconds.write += stage.lap();
    report.seconds.total = whole.seconds();
    return report;
}

}  // namespace nav::detail

#include "authoring/bake/chunk/job_runner.h"

#include <mutex>
#include <utility>

#include "authoring/bake/chunk/gathering.h"
#include "authoring/bake/chunk_baker.h"
#include "authoring/bake/memory/job_memory.h"
#include "base/stopwatch.h"

namespace nav::detail {
namespace {

/// Sums the progress of chunks that are baked at the same time.
class ChunkProgress {
public:
    ChunkProgress(std::size_t chunks, const BakeListener& listener) : shares_(chunks), listener_(&listener) {
        listener.progress({BakeStage::bake, 0, chunks});
    }

    void set(std::size_t chunk, std::size_t done, std::size_t total) {
        listener_->fail_if_cancelled();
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

ChunkBake bake_inputs(const ChunkJob& job, LevelStore& store, Workers& workers, const TileProgress& progress,
                      double& import_seconds) {
    const Stopwatch watch;
    const ChunkGeometry geometry = gather(job, store, true);
    import_seconds = watch.seconds();
    return bake_obstruction(job.settings, geometry.obstruction(job.settings), geometry.sources, workers, progress);
}

BakeSeconds run_job(const ChunkJob& job, ChunkRecord& record, LevelStore& store, Workers& workers, OutputFolder& output,
                    const TileProgress& progress) {
    double import_seconds = 0;
    const auto [baked, stats] = bake_inputs(job, store, workers, progress, import_seconds);
    const Stopwatch watch;
    const IndexedFile chunk = output.add_chunk(job.settings, baked.chunk);
    const IndexedFile collision =
        baked.collision.empty() ? IndexedFile{} : output.add_collision(job.settings, baked.collision);
    record.rebuilt = true;
    record.file = chunk.name;
    record.bytes = chunk.bytes;
    record.hash = chunk.hash;
    record.collision_file = collision.name;
    record.collision_bytes = collision.bytes;
    record.collision_hash = collision.hash;
    record.triangles = baked.triangles;
    record.blocked_voxels = baked.blocked_voxels;
    record.dropped_voxels = baked.dropped_voxels;
    record.blocked_seeds.assign(baked.blocked_seeds.begin(), baked.blocked_seeds.end());
    record.layers = stats.layers;
    record.tiles = stats.tiles;
    record.leaves = stats.leaves;
    record.boxes = stats.boxes;
    record.regions = stats.regions;
    output.add_to_cache({record_name(record), FieldWriter().add(record).sealed()});
    return {import_seconds, stats.voxelise_seconds, stats.build_seconds, stats.encode_seconds + watch.seconds()};
}

BakeSeconds divide_elapsed(double elapsed, std::span<const BakeSeconds> spent) {
    BakeSeconds sum;
    for (const BakeSeconds& job : spent) {
        sum.import += job.import;
        sum.voxelise += job.voxelise;
        sum.build += job.build;
        sum.write += job.write;
    }
    const double all = sum.import + sum.voxelise + sum.build + sum.write;
    const double scale = all > 0 ? elapsed / all : 0;
    return {sum.import * scale, sum.voxelise * scale, sum.build * scale, sum.write * scale};
}

}  // namespace

BakeSeconds run_jobs(std::span<const ChunkJob> jobs, std::span<ChunkRecord> records, LevelStore& store,
                     Workers& workers, const MemoryBudget& budget, OutputFolder& output, const BakeListener& listener) {
    const Stopwatch watch;
    std::vector<const ChunkJob*> due;
    std::vector<std::size_t> uses(store.size());
    for (std::size_t job = 0; job < jobs.size(); ++job) {
        if (records[job].reason.empty()) continue;
        due.push_back(&jobs[job]);
        for (const ChunkInput& input : jobs[job].inputs) ++uses[input.file];
    }
    store.expect(uses);
    const JobCosts costs = estimate_jobs(due, store, workers, budget, listener);

    std::vector<BakeSeconds> spent(due.size());
    ChunkProgress progress(due.size(), listener);
    costs.budget.for_each(workers, costs.bytes, [&](std::size_t i) {
        listener.fail_if_cancelled();
        // Encoding and writing count as one more tile.
        spent[i] = run_job(*due[i], records[due[i] - jobs.data()], store, workers, output,
                           [&](std::size_t done, std::size_t total) { progress.set(i, done, total + 1); });
        progress.set(i, 1, 1);
    });
    return divide_elapsed(watch.seconds(), spent);
}

}  // namespace nav::detail

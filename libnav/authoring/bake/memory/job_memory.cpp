#include "authoring/bake/memory/job_memory.h"

#include <algorithm>

#include "authoring/bake/gathering.h"
#include "authoring/bake/memory/chunk_estimate.h"
#include "base/failure.h"
#include "platform/process_memory.h"

namespace nav::detail {
namespace {

class JobEstimator {
public:
    JobEstimator(std::span<const ChunkJob* const> jobs, LevelStore& store, Workers& workers, const MemoryBudget& budget)
        : store_(store), workers_(workers), budget_(budget), import_bytes_(store.size()) {
        std::vector<bool> needed(store.size());
        for (const ChunkJob* job : jobs) {
            for (const ChunkInput& input : job->inputs) needed[input.file] = true;
        }
        std::vector<std::size_t> files;
        for (std::size_t file = 0; file < store.size(); ++file) {
            if (!needed[file]) continue;
            files.push_back(file);
            all_resident_ += store.resident_bytes(file);
            largest_resident_ = std::max(largest_resident_, store.resident_bytes(file));
        }
        const std::vector<double> bytes = store.import_bytes(files, workers, budget);
        for (std::size_t i = 0; i < files.size(); ++i) import_bytes_[files[i]] = bytes[i];
    }

    double estimate(const ChunkJob& job) {
        const ChunkEstimate ceiling = ceiling_for(job.settings, job.most, job.most_surface_voxels, job.searched);
        const bool few = job.most.triangles + job.most.copied_triangles <= chunk_triangle_limit;
        return few && fits(job, ceiling) ? cost_of(job, ceiling) : survey(job);
    }

    /// How much the store may keep beside the one file that it always does, when the dearest job takes `dearest`.
    [[nodiscard]] double keep_beside(double dearest) const {
        return std::clamp(std::min(budget_.room() - dearest, budget_.room() / 3), 0.0, all_resident_);
    }

private:
    /// A job first imports its files, one at a time, and then bakes beside the import that the store used last.
    [[nodiscard]] double cost_of(const ChunkJob& job, const ChunkEstimate& estimate) const {
        double importing = 0;
        for (const ChunkInput& input : job.inputs) {
            const double gathered = &input == job.inputs.data() ? 0 : estimate.geometry;
            importing = std::max(importing, import_bytes_[input.file] + gathered);
        }
        return std::max(importing, largest_resident_ + estimate.peak);
    }

    [[nodiscard]] double counted_of(const ChunkJob& job, const ChunkEstimate& estimate) const {
        return budget_.is_given() ? cost_of(job, estimate) : estimate.peak;
    }
    [[nodiscard]] bool fits(const ChunkJob& job, const ChunkEstimate& estimate) const {
        return counted_of(job, estimate) <= budget_.chunk_room();
    }

    double survey(const ChunkJob& job) {
        store_.keep_at_most(keep_beside(cost_of(job, {})));
        const ChunkLoad load = count_geometry(job, store_);
        if (const double triangles = load.triangles + load.copied_triangles; triangles > chunk_triangle_limit) {
            fail_input(
                "sublevel \"{}\": its {:.0f} triangles after instancing, an estimated {} when expanded, are over the "
                "limit of {:.0f} for a chunk; cut the sublevel into smaller ones, or use simpler meshes",
                job.settings.sublevel, triangles, estimate_text(triangles * sizeof(Triangle)), chunk_triangle_limit);
        }
        ChunkEstimate estimate = least_for(load);
        const bool tried = fits(job, estimate);
        if (tried) {
            store_.keep_at_most(keep_beside(cost_of(job, estimate)));
            const ChunkGeometry geometry = gather(job, store_, false);
            estimate = try_chunk(job.settings, geometry.obstruction(job.settings), load, job.searched,
                                 budget_.chunk_room(), workers_);
        }
        if (!fits(job, estimate)) {
            const std::string excess = budget_.excess(counted_of(job, estimate));
            refuse_chunk(job.settings, load, estimate, tried ? excess : "at least " + excess, budget_.may_be_raised());
        }
        return_freed_memory();
        return cost_of(job, estimate);
    }

    LevelStore& store_;
    Workers& workers_;
    const MemoryBudget& budget_;
    /// By file.
    std::vector<double> import_bytes_;
    double all_resident_ = 0;
    double largest_resident_ = 0;
};

}  // namespace

JobCosts estimate_jobs(std::span<const ChunkJob* const> jobs, LevelStore& store, Workers& workers,
                       const MemoryBudget& budget) {
    JobEstimator estimator(jobs, store, workers, budget);
    std::vector<double> bytes;
    double dearest = 0;
    for (const ChunkJob* job : jobs) dearest = std::max(dearest, bytes.emplace_back(estimator.estimate(*job)));
    const double keep = estimator.keep_beside(dearest);
    store.keep_at_most(keep);
    return {std::move(bytes), budget.holding(keep)};
}

}  // namespace nav::detail

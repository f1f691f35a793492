#include "authoring/bake/memory/job_memory.h"

#include <algorithm>

#include "authoring/bake/chunk/gathering.h"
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
        const std::vector<double> bytes = store.import_bytes(files, budget);
        for (std::size_t i = 0; i < files.size(); ++i) import_bytes_[files[i]] = bytes[i];
    }

    double estimate(const ChunkJob& job) {
        const ChunkEstimate upper_bound =
            upper_bound_for(job.settings, job.max_counts, job.max_surface_voxels, job.searched);
        const bool few = job.max_counts.triangles + job.max_counts.copied_triangles <= chunk_triangle_limit;
        return few && fits(job, upper_bound) ? cost_of(job, upper_bound) : estimate_closely(job);
    }

    /// Returns how much the store may keep, besides its last import, when the largest job takes `largest_cost`.
    [[nodiscard]] double keep_beside(double largest_cost) const {
        return std::clamp(std::min(budget_.room() - largest_cost, budget_.room() / 3), 0.0, all_resident_);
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

    [[nodiscard]] double budgeted_cost_of(const ChunkJob& job, const ChunkEstimate& estimate) const {
        return budget_.is_given() ? cost_of(job, estimate) : estimate.peak;
    }
    [[nodiscard]] bool fits(const ChunkJob& job, const ChunkEstimate& estimate) const {
        return budgeted_cost_of(job, estimate) <= budget_.chunk_room();
    }

    double estimate_closely(const ChunkJob& job) {
        store_.keep_at_most(keep_beside(cost_of(job, {})));
        const GeometryCounts counts = count_geometry(job, store_);
        if (const double triangles = counts.triangles + counts.copied_triangles; triangles > chunk_triangle_limit) {
            fail(ErrorCode::limit_exceeded,
                 "sublevel \"{}\": its {:.0f} triangles after instancing, an estimated {} when expanded, are over the "
                 "limit of {:.0f} for a chunk; cut the sublevel into smaller ones, or use simpler meshes",
                 job.settings.sublevel, triangles, estimate_text(triangles * sizeof(Triangle)), chunk_triangle_limit);
        }
        ChunkEstimate estimate = lower_bound_for(counts);
        const bool tried = fits(job, estimate);
        if (tried) {
            store_.keep_at_most(keep_beside(cost_of(job, estimate)));
            const ChunkGeometry geometry = gather(job, store_, false);
            estimate = estimate_by_sampling(job.settings, geometry.obstruction(job.settings), counts, job.searched,
                                            budget_.chunk_room(), workers_);
        }
        if (!fits(job, estimate)) {
            const std::string excess = budget_.excess(budgeted_cost_of(job, estimate));
            refuse_chunk(job.settings, counts, estimate, tried ? excess : "at least " + excess,
                         budget_.may_be_raised());
        }
        return_freed_memory();
        return cost_of(job, estimate);
    }

    LevelStore& store_;
    Workers& workers_;
    const MemoryBudget& budget_;
    /// The peak memory of importing each file.
    std::vector<double> import_bytes_;
    double all_resident_ = 0;
    double largest_resident_ = 0;
};

}  // namespace

JobCosts estimate_jobs(std::span<const ChunkJob* const> jobs, LevelStore& store, Workers& workers,
                       const MemoryBudget& budget, const BakeListener& listener) {
    JobEstimator estimator(jobs, store, workers, budget);
    std::vector<double> bytes;
    double largest_cost = 0;
    for (const ChunkJob* job : jobs) {
        listener.fail_if_cancelled();
        largest_cost = std::max(largest_cost, bytes.emplace_back(estimator.estimate(*job)));
    }
    const double keep = estimator.keep_beside(largest_cost);
    store.keep_at_most(keep);
    return {std::move(bytes), budget.reserving(keep)};
}

}  // namespace nav::detail

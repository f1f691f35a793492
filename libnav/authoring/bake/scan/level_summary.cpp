#include <algorithm>

#include "authoring/bake/scan/level_store.h"
#include "nav/bake_world.h"

namespace nav {
namespace {

LevelSummary summary_of_level(const detail::LevelFile& level) {
    const detail::SceneMeasures measures = level.measures();
    LevelSummary summary{measures.triangles, measures.area, measures.bounds, {}, level.scan().warnings};
    if (level.voxel_map()) {
        // A map may list a voxel more than once.
        std::vector<detail::Voxel> voxels = level.voxel_map()->listed;
        std::sort(voxels.begin(), voxels.end());
        const auto listed = static_cast<std::uint64_t>(std::unique(voxels.begin(), voxels.end()) - voxels.begin());
        const auto solid = static_cast<std::uint64_t>(level.voxel_map()->solid().volume());
        summary.blocked_voxels = solid == 0 ? listed : solid - listed;
    }
    return summary;
}

}  // namespace

Result<std::vector<LevelSummary>> inspect_levels(std::span<const std::filesystem::path> files,
                                                 const BakeOptions& options) {
    return detail::guarded([&] {
        const detail::BakeListener listener{.cancel = options.cancel};
        const detail::MemoryBudget budget(options.max_memory, options.threads);
        detail::Workers workers(budget.threads());
        std::vector<double> costs(files.size());
        if (budget.is_given() || files.size() > 1) {
            std::ranges::transform(detail::estimate_imports(files, workers, budget), costs.begin(),
                                   &detail::ImportEstimate::peak);
        }
        std::vector<LevelSummary> summaries(files.size());
        budget.for_each(workers, costs, [&](std::size_t i) {
            listener.fail_if_cancelled();
            summaries[i] = summary_of_level(detail::LevelFile(files[i], {}, &workers));
        });
        return summaries;
    });
}

}  // namespace nav

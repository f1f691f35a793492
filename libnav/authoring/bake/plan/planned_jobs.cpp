#include "authoring/bake/plan/plan_steps.h"

#include <algorithm>

#include "authoring/bake/memory/chunk_estimate.h"
#include "authoring/bake/plan/part_selection.h"
#include "authoring/bake/scan/level_file.h"

namespace nav::detail {
namespace {

/// A mesh with fewer copies, or fewer triangles in all, is expanded, which is quicker to bake and to query.
constexpr std::uint64_t min_copies = 16;
constexpr std::uint64_t min_copied_triangles = 16384;

/// Decides which meshes stay copies, and sets the upper bounds on the job's geometry.
void set_upper_bounds(ChunkJob& job, std::span<const FileScan> scans) {
    std::map<std::uint64_t, PartSize> meshes;
    for (const ChunkInput& input : job.inputs) {
        const double stretch = stretch_of(input.placement);
        for (const std::uint32_t part : input.parts) {
            const PartSize& size = scans[input.file].parts[part].size;
            PartSize& sum = meshes[size.mesh];
            sum.triangles = size.triangles;
            sum.copies += size.copies;
            const auto placed = static_cast<double>(size.triangles * size.copies);
            job.max_counts.sources += 1;
            job.max_counts.map_voxels += static_cast<double>(size.voxels);
            job.max_surface_voxels +=
                surface_voxels_of(placed, size.area * stretch * stretch, size.edges * stretch, job.settings.agent);
        }
    }
    // A lone voxel splits free space on all its six faces.
    job.max_surface_voxels += 6 * job.max_counts.map_voxels;
    for (const auto& [digest, size] : meshes) {
        const std::uint64_t placed = size.triangles * size.copies;
        if (size.copies < min_copies || placed < min_copied_triangles) {
            job.max_counts.triangles += static_cast<double>(placed);
            continue;
        }
        job.copied_meshes.push_back(digest);
        const std::uint64_t pieces = (size.triangles + page_triangles - 1) / page_triangles;
        job.max_counts.copies += static_cast<double>(size.copies * pieces);
        job.max_counts.copied_triangles += static_cast<double>(placed);
        job.max_counts.shape_triangles += static_cast<double>(size.triangles);
    }
}

class JobPlanner {
public:
    JobPlanner(const WorldSpec& spec, std::span<const FileScan> scans, std::span<const ScannedPlacement> placements,
               Index& index)
        : spec_(spec), scans_(scans), placements_(placements), index_(index) {
        planned_.obstructs.resize(spec.sublevels.size());
        for (const ScannedPlacement& placement : placements) {
            placed_bounds_.push_back(box_around(placement.scan->measures.bounds, placement.placed->placement));
        }
        for (const FileScan& scan : scans) {
            parts_.emplace_back(scan.parts.size(), [&](std::size_t part) { return scan.parts[part].bounds; });
        }
        for (const AgentProfile& agent : spec.agents) {
            auto& of_files = is_solid_.emplace_back();
            for (const FileScan& scan : scans) {
                std::vector<bool>& solid = of_files.emplace_back(scan.parts.size());
                for (const std::uint32_t part : obstructing_parts(scan, spec, spec.collision_of(agent)))
                    solid[part] = true;
            }
        }
    }

    void add_job(std::uint32_t sublevel, std::uint32_t agent, const std::vector<Vec3>& seeds) {
        IndexedSublevel& indexed = index_.sublevels[sublevel];
        ChunkJob job{sublevel, agent, {indexed.name, spec_.agents[agent], indexed.volumes, seeds}};
        const std::vector<Vec3> link_ends =
            link_ends_near(index_.annotations.links, indexed.volumes, job.settings.agent.voxel_size);
        job.searched = !seeds.empty() || !link_ends.empty();
        if (!seeds.empty()) {
            // An agent may arrive at these boxes without passing a seed. A link's end is a box of no size.
            job.settings.keep = neighbouring_volumes(job);
            for (const Vec3& end : link_ends) job.settings.keep.push_back({end, end});
        }
        const std::vector<Bounds> reach_boxes = reach_boxes_of(job.settings);
        const auto& occluders = spec_.sublevels[sublevel].occluders;
        for (std::size_t i = 0; i < placements_.size(); ++i) {
            if (!overlaps_any(placed_bounds_[i], reach_boxes)) continue;
            ChunkInput input = input_within(placements_[i], agent, reach_boxes);
            if (input.parts.empty()) continue;
            const std::uint32_t owner = placements_[i].sublevel;
            if (owner == sublevel || !occluders || std::ranges::count(*occluders, spec_.sublevels[owner].name) > 0) {
                planned_.obstructs[owner] = true;
                if (owner != sublevel && !occluders) planned_.unlisted_occluders[sublevel].insert(owner);
                job.inputs.push_back(std::move(input));
            } else if (std::ranges::count(indexed.incompatible, owner) == 0) {
                indexed.incompatible.insert(std::ranges::upper_bound(indexed.incompatible, owner), owner);
            }
        }
        set_upper_bounds(job, scans_);
        planned_.jobs.push_back(std::move(job));
    }

    PlannedJobs finish() && { return std::move(planned_); }

private:
    [[nodiscard]] ChunkInput input_within(const ScannedPlacement& placement, std::uint32_t agent,
                                          std::span<const Bounds> reach_boxes) const {
        ChunkInput input{placement.file, placement.placed->name, placement.placed->placement};
        for (const std::uint32_t part : parts_[placement.file].near(input.placement, reach_boxes)) {
            const Bounds bounds = box_around(placement.scan->parts[part].bounds, input.placement);
            if (is_solid_[agent][placement.file][part] && overlaps_any(bounds, reach_boxes))
                input.parts.push_back(part);
        }
        input.digest = digest_of_parts(*placement.scan, input.parts);
        return input;
    }

    /// The volumes are clipped to the job's surroundings, so that moving a neighbour's far end does not change the key.
    [[nodiscard]] std::vector<Bounds> neighbouring_volumes(const ChunkJob& job) const {
        std::vector<Bounds> pieces;
        for (const Bounds& own : job.settings.volumes) {
            const Bounds near = own.grown(2 * job.settings.agent.voxel_size);
            for (const IndexedSublevel& other : index_.sublevels) {
                if (other.name == job.settings.sublevel) continue;
                for (Bounds piece : other.volumes) {
                    for (int axis = 0; axis < 3; ++axis) {
                        piece.min[axis] = std::max(piece.min[axis], near.min[axis]);
                        piece.max[axis] = std::min(piece.max[axis], near.max[axis]);
                    }
                    if (!piece.empty()) pieces.push_back(piece);
                }
            }
        }
        return pieces;
    }

    const WorldSpec& spec_;
    std::span<const FileScan> scans_;
    std::span<const ScannedPlacement> placements_;
    Index& index_;
    std::vector<Bounds> placed_bounds_;
    /// Each file has one tree of its parts.
    std::vector<BoxTree> parts_;
    /// This table is indexed by agent, file and part.
    std::vector<std::vector<std::vector<bool>>> is_solid_;
    PlannedJobs planned_;
};

}  // namespace

PlannedJobs plan_jobs(const WorldSpec& spec, std::span<const FileScan> scans,
                      std::span<const ScannedPlacement> placements, std::span<const PlannedSublevel> sublevels,
                      Index& index) {
    JobPlanner planner(spec, scans, placements, index);
    for (std::uint32_t sublevel = 0; sublevel < spec.sublevels.size(); ++sublevel) {
        if (index.sublevels[sublevel].volumes.empty()) continue;
        for (std::uint32_t agent = 0; agent < spec.agents.size(); ++agent) {
            planner.add_job(sublevel, agent, sublevels[sublevel].seeds);
        }
    }
    return std::move(planner).finish();
}

}  // namespace nav::detail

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
            const auto placed = static_cast<double>(size.triangles * size.copies);
            PartSize& sum = meshes[size.mesh];
            sum.triangles = size.triangles;
            // The meshes of a piece are always expanded.
            if (input.piece.empty()) {
                sum.copies += size.copies;
            } else {
                job.max_counts.triangles += placed;
            }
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
            pieces_.push_back(pieces_of_parts(scan, spec));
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

    void list_pieces() {
        std::map<std::string, Bounds> pieces;
        for (const ScannedPlacement& placement : placements_) {
            if (spec_.pieces.empty() && placement.placed->piece.empty()) continue;
            for (std::uint32_t part = 0; part < placement.scan->parts.size(); ++part) {
                const auto is_solid = [&](const auto& of_agent) -> bool { return of_agent[placement.file][part]; };
                if (const std::string& name = piece_of(placement, part);
                    !name.empty() && std::ranges::any_of(is_solid_, is_solid))
                    pieces[name].add(box_around(placement.scan->parts[part].bounds, placement.placed->placement));
            }
        }
        for (const auto& [name, bounds] : pieces) index_.pieces.push_back({name, bounds});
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
            std::vector<ChunkInput> inputs = inputs_within(placements_[i], agent, reach_boxes);
            if (inputs.empty()) continue;
            const std::uint32_t owner = placements_[i].sublevel;
            if (owner == sublevel || !occluders || std::ranges::count(*occluders, spec_.sublevels[owner].name) > 0) {
                planned_.obstructs[owner] = true;
                if (owner != sublevel && !occluders) planned_.unlisted_occluders[sublevel].insert(owner);
                std::ranges::move(inputs, std::back_inserter(job.inputs));
            } else if (std::ranges::count(indexed.incompatible, owner) == 0) {
                indexed.incompatible.insert(std::ranges::upper_bound(indexed.incompatible, owner), owner);
            }
        }
        std::ranges::stable_sort(job.inputs, {}, &ChunkInput::piece);
        set_upper_bounds(job, scans_);
        planned_.jobs.push_back(std::move(job));
    }

    PlannedJobs finish() && { return std::move(planned_); }

private:
    [[nodiscard]] const std::string& piece_of(const ScannedPlacement& placement, std::uint32_t part) const {
        return placement.placed->piece.empty() ? pieces_[placement.file][part] : placement.placed->piece;
    }

    /// Returns one input for the fixed geometry and one for each piece, where they have any.
    [[nodiscard]] std::vector<ChunkInput> inputs_within(const ScannedPlacement& placement, std::uint32_t agent,
                                                        std::span<const Bounds> reach_boxes) const {
        const PlacedFile& placed = *placement.placed;
        std::map<std::string_view, std::vector<std::uint32_t>> by_piece;
        for (const std::uint32_t part : parts_[placement.file].near(placed.placement, reach_boxes)) {
            const Bounds bounds = box_around(placement.scan->parts[part].bounds, placed.placement);
            if (is_solid_[agent][placement.file][part] && overlaps_any(bounds, reach_boxes))
                by_piece[piece_of(placement, part)].push_back(part);
        }
        std::vector<ChunkInput> inputs;
        inputs.reserve(by_piece.size());
        for (const auto& [piece, parts] : by_piece)
            inputs.push_back({placement.file, placed.name, placed.placement, parts,
                              digest_of_parts(*placement.scan, parts), std::string(piece)});
        return inputs;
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
    /// This table is indexed by file and part.
    std::vector<std::vector<std::string>> pieces_;
    /// This table is indexed by agent, file and part.
    std::vector<std::vector<std::vector<bool>>> is_solid_;
    PlannedJobs planned_;
};

}  // namespace

PlannedJobs plan_jobs(const WorldSpec& spec, std::span<const FileScan> scans,
                      std::span<const ScannedPlacement> placements, std::span<const PlannedSublevel> sublevels,
                      Index& index) {
    JobPlanner planner(spec, scans, placements, index);
    planner.list_pieces();
    for (std::uint32_t sublevel = 0; sublevel < spec.sublevels.size(); ++sublevel) {
        if (index.sublevels[sublevel].volumes.empty()) continue;
        for (std::uint32_t agent = 0; agent < spec.agents.size(); ++agent) {
            planner.add_job(sublevel, agent, sublevels[sublevel].seeds);
        }
    }
    return std::move(planner).finish();
}

}  // namespace nav::detail

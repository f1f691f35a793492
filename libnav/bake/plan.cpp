#include "bake/plan.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "bake/chunk_baker.h"
#include "bake/markers.h"
#include "bake/part_filter.h"
#include "bake/planned_annotations.h"
#include "bake/planned_entities.h"
#include "bake/volume_seams.h"
#include "core/failure.h"
#include "core/paths.h"

namespace nav::detail {
namespace {

std::string label_of(const SublevelSpec& sublevel) {
    if (!sublevel.origin.empty()) return fmt::format("{}: sublevel \"{}\"", sublevel.origin, sublevel.name);
    if (sublevel.geometry.size() == 1) return utf8_of(sublevel.geometry[0].file);
    return fmt::format("sublevel \"{}\"", sublevel.name);
}

std::string exact_text(const Vec3& p) {
    return fmt::format("{},{},{}", p.x, p.y, p.z);
}

std::string exact_text(const Bounds& box) {
    return exact_text(box.min) + " to " + exact_text(box.max);
}

template <class T>
std::string exact_text(const std::vector<T>& values) {
    std::string text;
    for (const T& value : values) text += (text.empty() ? "" : "; ") + exact_text(value);
    return text;
}

class Planner {
public:
    Planner(const WorldSpec& spec, const LevelStore& store, std::span<const FileScan> scans,
            const BakeListener& listener)
        : spec_(spec), listener_(listener), obstructs_(spec.sublevels.size()) {
        for (std::uint32_t sublevel = 0; sublevel < spec.sublevels.size(); ++sublevel) {
            for (const PlacedFile& placed : spec.sublevels[sublevel].geometry) {
                const std::size_t file = store.number_of(placed.file);
                placements_.push_back({sublevel, file, &placed, &scans[file]});
                placed_bounds_.push_back(box_around(scans[file].measures.bounds, placed.placement));
            }
        }
        for (const AgentProfile& agent : spec.agents) {
            const auto own = spec.agent_collision.find(agent.name);
            const CollisionFilter filter = own == spec.agent_collision.end() ? CollisionFilter{} : own->second;
            auto& of_files = solid_parts_.emplace_back();
            for (const FileScan& scan : scans) of_files.push_back(obstructing_parts(scan, spec, filter));
        }
    }

    BakePlan plan() && {
        plan_.index.agents = spec_.agents;
        plan_.index.filters = spec_.filters;
        plan_.index.frame = spec_.frame;
        for (std::uint32_t sublevel = 0; sublevel < spec_.sublevels.size(); ++sublevel) add_sublevel(sublevel);
        // The smallest comes first and so counts, which lets a volume make an exception inside another.
        std::ranges::stable_sort(plan_.index.filter_volumes, {}, [](const FilterVolume& volume) {
            const Vec3 size = volume.bounds.max - volume.bounds.min;
            return size.x * size.y * size.z;
        });
        plan_.index.annotations = plan_annotations(spec_, placements_, plan_.index, listener_);
        plan_.index.entities = plan_entities(spec_, placements_);
        for (std::uint32_t sublevel = 0; sublevel < spec_.sublevels.size(); ++sublevel) {
            if (plan_.index.sublevels[sublevel].volumes.empty()) continue;
            for (std::uint32_t agent = 0; agent < spec_.agents.size(); ++agent) add_job(sublevel, agent);
        }
        report_sublevels_without_volume();
        report_mixed_variants();
        warn_of_gaps(plan_.index, listener_);
        for (const LoadSetSpec& set : spec_.load_sets) add_load_set(set);
        plan_.index.checks = resolve_checks(spec_, placements_, plan_.index);
        return std::move(plan_);
    }

private:
    void add_sublevel(std::uint32_t number) {
        const SublevelSpec& sublevel = spec_.sublevels[number];
        std::vector<Bounds> volumes = sublevel.volumes;
        std::vector<Vec3>& seeds = seeds_.emplace_back(sublevel.seeds);
        Bounds geometry;
        double offset = 0;
        for (const ScannedPlacement& placement :
             std::ranges::equal_range(placements_, number, {}, &ScannedPlacement::sublevel)) {
            add_marked(spec_, placement, volumes, seeds);
            const Vec3& moved = placement.placed->placement.origin;
            offset = std::max({offset, std::abs(moved.x), std::abs(moved.y), std::abs(moved.z)});
            if (!sublevel.fitted_volume) continue;
            for (const std::uint32_t part : obstructing_parts(*placement.scan, spec_, {})) {
                geometry.add(box_around(placement.scan->parts[part].bounds, placement.placed->placement));
            }
        }
        if (sublevel.fitted_volume) fit_volume(number, geometry, volumes);
        for (std::size_t i = sublevel.volumes.size(); i < volumes.size(); ++i) {
            volumes[i] = with_rounding_closed(volumes[i], offset, spec_.agents);
        }
        for (const auto& [name, volume] : sublevel.forced_filters) {
            if (!volume && unfitted_.contains(number)) continue;
            const auto filter =
                static_cast<std::uint32_t>(&find_filter(plan_.index, name) - plan_.index.filters.data());
            plan_.index.filter_volumes.push_back({volume.value_or(volumes.back()), number, filter});
        }
        plan_.index.sublevels.push_back({sublevel.name, std::move(volumes)});
    }

    /// Adds the fitted volume to `volumes`, or notes why it holds no voxel.
    void fit_volume(std::uint32_t number, const Bounds& geometry, std::vector<Bounds>& volumes) {
        const SublevelSpec& sublevel = spec_.sublevels[number];
        if (geometry.empty()) {
            fail("{}: has no triangles, so there is nothing to bake; give {} to bake empty space", label_of(sublevel),
                 sublevel.origin.empty() ? "--bounds" : "'min' and 'max'");
        }
        const Bounds volume = sublevel.fitted_volume->around(geometry);
        for (const AgentProfile& agent : spec_.agents) {
            if (const auto problem = volume_problem(volume, agent)) {
                unfitted_[number] = fmt::format("{}: its bounding box {}", label_of(sublevel), *problem);
                return;
            }
        }
        volumes.push_back(volume);
    }

    void add_job(std::uint32_t sublevel, std::uint32_t agent) {
        IndexedSublevel& planned = plan_.index.sublevels[sublevel];
        ChunkJob job{sublevel, agent, {planned.name, spec_.agents[agent], planned.volumes, seeds_[sublevel]}};
        if (!job.settings.seeds.empty()) job.settings.keep = ways_in(job);
        const std::vector<Bounds> regions = regions_of(job.settings);
        const auto& occluders = spec_.sublevels[sublevel].occluders;
        for (std::size_t i = 0; i < placements_.size(); ++i) {
            if (!overlaps_any(placed_bounds_[i], regions)) continue;
            ChunkInput input = input_within(placements_[i], agent, regions);
            if (input.parts.empty()) continue;
            const std::uint32_t owner = placements_[i].sublevel;
            if (owner == sublevel || !occluders || std::ranges::count(*occluders, spec_.sublevels[owner].name) > 0) {
                obstructs_[owner] = true;
                if (owner != sublevel && !occluders) unlisted_occluders_[sublevel].insert(owner);
                job.inputs.push_back(std::move(input));
            } else if (std::ranges::count(planned.incompatible, owner) == 0) {
                planned.incompatible.insert(std::ranges::upper_bound(planned.incompatible, owner), owner);
            }
        }
        plan_.jobs.push_back(std::move(job));
    }

    [[nodiscard]] ChunkInput input_within(const ScannedPlacement& placement, std::uint32_t agent,
                                          std::span<const Bounds> regions) const {
        ChunkInput input{placement.file, placement.placed->name, placement.placed->placement};
        for (const std::uint32_t part : solid_parts_[agent][placement.file]) {
            const Bounds bounds = box_around(placement.scan->parts[part].bounds, input.placement);
            if (overlaps_any(bounds, regions)) input.parts.push_back(part);
        }
        input.digest = digest_of_parts(*placement.scan, input.parts);
        return input;
    }

    /// Cut down to the job's surroundings, so that moving the far end of a neighbour changes nothing.
    [[nodiscard]] std::vector<Bounds> neighbouring_volumes(const ChunkJob& job) const {
        std::vector<Bounds> pieces;
        for (const Bounds& own : job.settings.volumes) {
            const Bounds near = own.grown(2 * job.settings.agent.voxel_size);
            for (const IndexedSublevel& other : plan_.index.sublevels) {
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

    /// Where an agent may arrive without passing a seed. A link's end is a box of no size.
    [[nodiscard]] std::vector<Bounds> ways_in(const ChunkJob& job) const {
        std::vector<Bounds> ways = neighbouring_volumes(job);
        for (const Vec3& end :
             link_ends_near(plan_.index.annotations.links, job.settings.volumes, job.settings.agent.voxel_size)) {
            ways.push_back({end, end});
        }
        return ways;
    }

    [[nodiscard]] bool has_entities(std::uint32_t number) const {
        return std::ranges::binary_search(plan_.index.entities, spec_.sublevels[number].name, {}, &Entity::sublevel);
    }

    /// A flat floor or a small prop is of use beside other sublevels, but not alone.
    void report_sublevels_without_volume() const {
        if (plan_.jobs.empty()) {
            if (unfitted_.empty())
                fail("no sublevel has a volume, so there is nothing to navigate; give one 'volumes'");
            fail("{}; add room with {}, or check that the radius is in the level's units", unfitted_.begin()->second,
                 spec_.project.empty() ? "--padding or --bounds" : "'padding'");
        }
        for (std::uint32_t number = 0; number < spec_.sublevels.size(); ++number) {
            const bool has_volume = !plan_.index.sublevels[number].volumes.empty();
            const std::string label = label_of(spec_.sublevels[number]);
            if (const auto problem = unfitted_.find(number); problem != unfitted_.end()) {
                listener_.warning(problem->second + (has_volume ? "" : ", so it only obstructs other sublevels"));
            } else if (!has_volume && !obstructs_[number] && !has_entities(number)) {
                const bool left_out = std::ranges::any_of(plan_.index.sublevels, [&](const IndexedSublevel& other) {
                    return std::ranges::count(other.incompatible, number) > 0;
                });
                listener_.warning(label +
                                  (left_out ? ": has no volume, and the 'occluders' of every sublevel near it leave it "
                                              "out, so it cannot be loaded with them"
                                            : ": has no volume and obstructs nothing; check its place and its unit"));
            }
            if (!has_volume && !seeds_[number].empty()) listener_.warning(label + ": has seeds but no volume");
        }
    }

    void report_mixed_variants() const {
        const auto& sublevels = plan_.index.sublevels;
        for (const auto& [number, owners] : unlisted_occluders_) {
            for (const std::uint32_t owner : owners) {
                const auto rival = std::ranges::find_first_of(sublevels[owner].incompatible, owners);
                if (rival == sublevels[owner].incompatible.end()) continue;
                listener_.warning(fmt::format(
                    "{}: is baked against both \"{}\" and \"{}\", which are never loaded together, so each blocks it "
                    "whichever is loaded; end its volumes short of their geometry, or give it 'occluders' and a "
                    "variant "
                    "for each",
                    label_of(spec_.sublevels[number]), sublevels[owner].name, sublevels[*rival].name));
                break;
            }
        }
    }

    void add_load_set(const LoadSetSpec& set) {
        std::set<std::uint32_t> members;
        for (const std::string& name : set.sublevels) members.insert(find_sublevel(plan_.index, name));
        for (const std::uint32_t member : members) {
            const IndexedSublevel& sublevel = plan_.index.sublevels[member];
            for (const std::uint32_t other : sublevel.incompatible) {
                if (!members.contains(other)) continue;
                fail(
                    "{0}: load set \"{1}\" holds \"{2}\" and \"{3}\", but \"{2}\" is baked without the geometry of "
                    "\"{3}\"; take one out, or add \"{3}\" to the occluders of \"{2}\"",
                    set.origin, set.name, sublevel.name, plan_.index.sublevels[other].name);
            }
        }
        plan_.index.load_sets.push_back({set.name, {members.begin(), members.end()}});
    }

    const WorldSpec& spec_;
    const BakeListener& listener_;
    /// In the order of their sublevels.
    std::vector<ScannedPlacement> placements_;
    std::vector<Bounds> placed_bounds_;
    /// By agent and then by file.
    std::vector<std::vector<std::vector<std::uint32_t>>> solid_parts_;
    /// These three are by sublevel.
    std::vector<std::vector<Vec3>> seeds_;
    std::vector<bool> obstructs_;
    std::map<std::uint32_t, std::string> unfitted_;
    /// For each sublevel without `occluders`, the others that it is baked against.
    std::map<std::uint32_t, std::set<std::uint32_t>> unlisted_occluders_;
    BakePlan plan_;
};

}  // namespace

std::vector<FileScan> scan_files(LevelStore& store, Workers& workers, const BakeListener& listener) {
    std::vector<FileScan> scans(store.size());
    std::mutex mutex;
    BakeProgress progress{BakeStage::scan, 0, scans.size()};
    listener.progress(progress);
    workers.for_each(scans.size(), [&](std::size_t file) {
        scans[file] = store.scan(file);
        const std::lock_guard lock(mutex);
        ++progress.done;
        listener.progress(progress);
    });
    for (const FileScan& scan : scans) {
        for (const std::string& warning : scan.warnings) listener.warning(warning);
    }
    return scans;
}

BakePlan plan_bake(const WorldSpec& spec, const LevelStore& store, std::span<const FileScan> scans,
                   const BakeListener& listener) {
    warn_of_idle_patterns(spec, scans, listener);
    return Planner(spec, store, scans, listener).plan();
}

std::vector<JobFact> describe(const ChunkSettings& settings) {
    std::vector<Bounds> neighbours;
    std::vector<Bounds> link_ends;
    for (const Bounds& box : settings.keep) (box.min == box.max ? link_ends : neighbours).push_back(box);
    return {{"sublevel", settings.sublevel},
            {"agent", settings.agent.name},
            {"radius", fmt::format("{}", settings.agent.radius)},
            {"clearance", fmt::format("{}", settings.agent.clearance)},
            {"voxel size", fmt::format("{}", settings.agent.voxel_size)},
            {"volumes", exact_text(settings.volumes)},
            {"seeds", exact_text(settings.seeds)},
            {"neighbouring volumes", exact_text(neighbours)},
            {"link ends", exact_text(link_ends)}};
}

std::vector<JobFact> describe(const ChunkInput& input) {
    const Transform& to = input.placement;
    return {{"file", input.name},
            {"placement", exact_text(std::vector{to.x, to.y, to.z, to.origin})},
            {"geometry", fmt::format("{:016x}", input.digest)}};
}

std::vector<Bounds> regions_of(const ChunkSettings& settings) {
    // A little more than the baker's reach, so that its own test decides and the rounding of placed bounds does not.
    const double reach = reach_of(settings.agent) * (1 + 1e-3);
    std::vector<Bounds> regions;
    regions.reserve(settings.volumes.size());
    for (const Bounds& volume : settings.volumes) regions.push_back(volume.grown(reach));
    return regions;
}

}  // namespace nav::detail

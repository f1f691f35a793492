#include "bake/plan.h"

#include <algorithm>
#include <mutex>

#include "bake/chunk_baker.h"
#include "core/failure.h"

namespace nav::detail {
namespace {

struct Occluder {
    ChunkInput input;
    Bounds bounds;
};

std::string label_of(const SublevelSpec& sublevel) {
    if (sublevel.geometry.size() == 1) return sublevel.geometry[0].file.string();
    return fmt::format("sublevel \"{}\"", sublevel.name);
}

/// Adds the fitted volume to `volumes`, or says why it holds no voxel.
std::optional<std::string> fit_volume(const SublevelSpec& sublevel, const Bounds& geometry,
                                      std::span<const AgentProfile> agents, std::vector<Bounds>& volumes) {
    if (!sublevel.fitted_volume) return std::nullopt;
    if (geometry.empty()) {
        fail("{}: has no triangles to take a volume from; give --bounds to bake empty space", label_of(sublevel));
    }
    const Bounds volume = sublevel.fitted_volume->around(geometry);
    for (const AgentProfile& agent : agents) {
        if (const auto problem = volume_problem(volume, agent)) {
            return fmt::format("{}: its bounding box {}", label_of(sublevel), *problem);
        }
    }
    volumes.push_back(volume);
    return std::nullopt;
}

ChunkJob plan_job(const BakePlan& plan, std::uint32_t sublevel, std::uint32_t agent,
                  std::span<const Occluder> occluders) {
    const IndexedSublevel& planned = plan.sublevels[sublevel];
    ChunkJob job{sublevel, agent, {planned.name, plan.agents[agent], planned.volumes}, {}};
    const std::vector<Bounds> regions = regions_of(job.settings);
    for (const Occluder& occluder : occluders) {
        if (overlaps_any(occluder.bounds, regions)) job.inputs.push_back(occluder.input);
    }
    return job;
}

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
    BakePlan plan{.agents = spec.agents};
    std::vector<Occluder> occluders;
    std::vector<std::string> unfitted;
    for (const SublevelSpec& sublevel : spec.sublevels) {
        Bounds geometry;
        for (const PlacedFile& placed : sublevel.geometry) {
            const std::size_t file = store.number_of(placed.file);
            const Bounds bounds = placed_bounds(scans[file].measures.bounds, placed.placement);
            occluders.push_back({{file, placed.placement}, bounds});
            geometry.add(bounds);
        }
        IndexedSublevel& planned = plan.sublevels.emplace_back(IndexedSublevel{sublevel.name, sublevel.volumes});
        if (auto problem = fit_volume(sublevel, geometry, spec.agents, planned.volumes)) {
            unfitted.push_back(std::move(*problem));
        }
    }

    for (std::uint32_t sublevel = 0; sublevel < plan.sublevels.size(); ++sublevel) {
        if (plan.sublevels[sublevel].volumes.empty()) continue;
        for (std::uint32_t agent = 0; agent < plan.agents.size(); ++agent) {
            plan.jobs.push_back(plan_job(plan, sublevel, agent, occluders));
        }
    }

    // A flat floor or a small prop is of use beside other sublevels, but not alone.
    if (plan.jobs.empty()) {
        if (unfitted.empty()) fail("no sublevel has a volume, so there is nothing to navigate");
        fail("{}; add room with --padding or --bounds, or check that the radius is in the level's units", unfitted[0]);
    }
    for (const std::string& problem : unfitted) listener.warning(problem + ", so it only obstructs other sublevels");
    return plan;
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

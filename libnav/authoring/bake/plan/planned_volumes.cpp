#include "authoring/bake/plan/plan_steps.h"

#include <algorithm>

#include "authoring/bake/plan/part_selection.h"
#include "authoring/bake/plan/volume_seams.h"
#include "base/failure.h"
#include "platform/paths.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

/// Adds the fitted volume to `volumes`, or says why it holds no voxel.
std::optional<std::string> fit_volume(const WorldSpec& spec, const SublevelSpec& sublevel, const Bounds& geometry,
                                      std::vector<Bounds>& volumes) {
    if (geometry.empty()) {
        fail_input("{}: has no triangles, so there is nothing to bake; give {} to bake empty space", label_of(sublevel),
                   sublevel.origin.empty() ? "--bounds" : "'min' and 'max'");
    }
    Bounds standing = geometry;
    for (const AgentProfile& agent : spec.agents) {
        if (!agent.walk) continue;
        // A walker needs the voxels that the lowest floor lies in, and room to stand on the highest.
        Bounds own = geometry;
        own.min[up_axis_of(agent)] -= agent.voxel_size;
        own.max[up_axis_of(agent)] += agent.walk->height + agent.clearance + agent.voxel_size;
        standing.add(own);
    }
    const Bounds volume = sublevel.fitted_volume->around(standing);
    for (const AgentProfile& agent : spec.agents) {
        if (const auto problem = volume_problem(volume, agent)) {
            return fmt::format("{}: its bounding box {}", label_of(sublevel), *problem);
        }
    }
    volumes.push_back(volume);
    return std::nullopt;
}

PlannedSublevel plan_sublevel(const WorldSpec& spec, std::uint32_t number, std::span<const ScannedPlacement> placements,
                              Index& index) {
    const SublevelSpec& sublevel = spec.sublevels[number];
    std::vector<Bounds> volumes = sublevel.volumes;
    PlannedSublevel planned{sublevel.seeds};
    Bounds geometry;
    double offset = 0;
    for (const ScannedPlacement& placement :
         std::ranges::equal_range(placements, number, {}, &ScannedPlacement::sublevel)) {
        add_marker_volumes_and_seeds(spec, placement, volumes, planned.seeds);
        const Vec3& moved = placement.placed->placement.origin;
        offset = std::max({offset, std::abs(moved.x), std::abs(moved.y), std::abs(moved.z)});
        if (!sublevel.fitted_volume) continue;
        for (const std::uint32_t part : obstructing_parts(*placement.scan, spec, {})) {
            geometry.add(box_around(placement.scan->parts[part].bounds, placement.placed->placement));
        }
    }
    if (sublevel.fitted_volume) planned.unfitted = fit_volume(spec, sublevel, geometry, volumes);
    for (std::size_t i = sublevel.volumes.size(); i < volumes.size(); ++i) {
        volumes[i] = with_rounding_closed(volumes[i], offset, spec.agents);
    }
    for (const auto& [name, volume] : sublevel.forced_filters) {
        if (!volume && planned.unfitted) continue;
        const auto filter = static_cast<std::uint32_t>(&find_filter(index, name) - index.filters.data());
        index.filter_volumes.push_back({volume.value_or(volumes.back()), number, filter});
    }
    index.sublevels.push_back({sublevel.name, std::move(volumes)});
    return planned;
}

}  // namespace

std::vector<PlannedSublevel> plan_volumes(const WorldSpec& spec, std::span<const ScannedPlacement> placements,
                                          Index& index) {
    std::vector<PlannedSublevel> planned;
    planned.reserve(spec.sublevels.size());
    for (std::uint32_t number = 0; number < spec.sublevels.size(); ++number) {
        planned.push_back(plan_sublevel(spec, number, placements, index));
    }
    // The first volume that holds a start decides, so sorting by size lets a volume make an exception inside a larger
    // one.
    std::ranges::stable_sort(index.filter_volumes, {}, [](const FilterVolume& volume) {
        const Vec3 size = volume.bounds.max - volume.bounds.min;
        return size.x * size.y * size.z;
    });
    return planned;
}

std::string label_of(const SublevelSpec& sublevel) {
    if (!sublevel.origin.empty()) return fmt::format("{}: sublevel \"{}\"", sublevel.origin, sublevel.name);
    if (sublevel.geometry.size() == 1) return utf8_of(sublevel.geometry[0].file);
    return fmt::format("sublevel \"{}\"", sublevel.name);
}

}  // namespace nav::detail

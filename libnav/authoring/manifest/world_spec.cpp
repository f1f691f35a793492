#include "authoring/manifest/world_spec.h"

#include <algorithm>
#include <set>

#include "authoring/text/text.h"
#include "base/failure.h"
#include "geometry/distance.h"
#include "geometry/lattice.h"
#include "platform/paths.h"
#include "voxel/profile.h"

bool nav::is_voxel_map(const std::filesystem::path& file) {
    return detail::extension_of(file) == ".3dmap";
}

namespace nav::detail {
namespace {

/// Returns whether the world is a voxel map. A map has no triangles to obstruct a neighbour, and cannot be moved or
/// inflated, so it must be alone.
bool check_voxel_map(const WorldSpec& spec) {
    for (const SublevelSpec& sublevel : spec.sublevels) {
        for (const PlacedFile& placed : sublevel.geometry) {
            if (!is_voxel_map(placed.file)) continue;
            if (spec.sublevels.size() > 1 || sublevel.geometry.size() > 1) {
                fail_argument("{}: a voxel map cannot share a world with other files; bake it alone",
                              utf8_of(placed.file));
            }
            const auto as_it_is = [](const AgentProfile& a) { return a.keep_out() == 0 && a.voxel_size == 1; };
            if (std::ranges::any_of(spec.agents, [](const AgentProfile& a) { return a.walk.has_value(); }))
                fail_argument("{}: a voxel map has no triangles to walk on", utf8_of(placed.file));
            if (placed.placement != Transform{} || !std::ranges::all_of(spec.agents, as_it_is)) {
                fail_argument(
                    "{}: a voxel map is taken as it is, with voxel size 1; it takes no radius, clearance or placement",
                    utf8_of(placed.file));
            }
            return true;
        }
    }
    return false;
}

void check_agents(WorldSpec& spec) {
    if (spec.agents.empty()) fail_argument("the world has no agent");
    const bool voxel_map = check_voxel_map(spec);
    std::set<std::string> names;
    for (AgentProfile& agent : spec.agents) {
        if (agent.name.empty()) fail_argument("an agent has no name");
        if (!names.insert(agent.name).second) fail_argument("two agents are called \"{}\"", agent.name);
        if (agent.walk) agent.walk->z_up = spec.frame.z_up;
        agent = resolved(agent);
        if (agent.radius == 0 && !voxel_map) fail_argument("agent \"{}\": the radius must be above 0", agent.name);
    }
}

void check_volumes(const SublevelSpec& sublevel, std::span<const AgentProfile> agents) {
    for (const Bounds& volume : sublevel.volumes) {
        for (const AgentProfile& agent : agents) {
            if (const auto problem = volume_problem(volume, agent)) {
                fail_argument("sublevel \"{}\": the volume from {},{},{} to {},{},{} {}", sublevel.name, volume.min.x,
                              volume.min.y, volume.min.z, volume.max.x, volume.max.y, volume.max.z, *problem);
            }
        }
    }
}

[[noreturn]] void refuse_duplicate_sublevel(const SublevelSpec& first, const SublevelSpec& second) {
    if (first.geometry.empty() || second.geometry.empty()) fail_argument("two sublevels are called \"{}\"", first.name);
    const std::string one = utf8_of(first.geometry[0].file);
    const std::string other = utf8_of(second.geometry[0].file);
    if (one == other) fail_argument("{}: is given twice as sublevel \"{}\"", one, first.name);
    fail_argument("{} and {}: two sublevels are called \"{}\"; rename one", one, other, first.name);
}

}  // namespace

WorldSpec spec_of_levels(std::span<const std::filesystem::path> levels, const AgentProfile& agent,
                         const std::optional<Bounds>& bounds, const Padding& padding) {
    if (levels.empty()) fail_argument("there is no level file to bake");
    WorldSpec spec{.agents = {agent}};
    spec.frame.z_up = agent.walk && agent.walk->z_up;
    if (agent.voxel_size == 0 && std::ranges::any_of(levels, is_voxel_map)) spec.agents[0].voxel_size = 1;
    for (const std::filesystem::path& level : levels) {
        // A path that ends in a slash has no stem. The level reader reports that error better.
        const std::filesystem::path name = level.has_stem() ? level.stem() : level;
        SublevelSpec sublevel{.name = valid_utf8(utf8_of(name)), .geometry = {{level, {}}}};
        if (bounds) {
            // Padding must not hide that the corners are the wrong way round.
            sublevel.volumes.push_back(bounds->empty() ? *bounds : padding.around(*bounds));
        } else {
            sublevel.fitted_volume = padding;
        }
        spec.sublevels.push_back(std::move(sublevel));
    }
    return spec;
}

WorldSpec checked(WorldSpec spec) {
    check_agents(spec);
    std::ranges::stable_sort(spec.sublevels, {}, &SublevelSpec::name);
    for (std::size_t i = 0; i < spec.sublevels.size(); ++i) {
        SublevelSpec& sublevel = spec.sublevels[i];
        if (sublevel.name.empty()) fail_argument("a sublevel has no name");
        if (i > 0 && spec.sublevels[i - 1].name == sublevel.name)
            refuse_duplicate_sublevel(spec.sublevels[i - 1], sublevel);
        check_volumes(sublevel, spec.agents);
        for (auto& [file, to, name, piece] : sublevel.geometry) {
            if (name.empty()) name = valid_utf8(utf8_of(file.filename()));
            if (!std::ranges::all_of(std::array{to.x, to.y, to.z, to.origin}, is_finite)) {
                fail_argument("{}: its placement in sublevel \"{}\" is not finite", utf8_of(file), sublevel.name);
            }
        }
    }
    return spec;
}

std::optional<std::string> volume_problem(const Bounds& volume, const AgentProfile& agent) {
    if (!is_finite(volume.min) || !is_finite(volume.max)) return "is not finite";
    const VoxelBox voxels = voxels_in(volume, agent.voxel_size);
    for (int axis = 0; axis < 3; ++axis) {
        const char letter = "xyz"[axis];
        const double size = volume.max[axis] - volume.min[axis];
        if (size < 0) return fmt::format("has its minimum above its maximum along {}", letter);
        if (size == 0) return fmt::format("is flat along {}", letter);
        if (voxels.lo[axis] >= voxels.hi[axis]) {
            return fmt::format("measures {:g} along {} and holds no voxel of size {:g}", size, letter,
                               agent.voxel_size);
        }
    }
    return std::nullopt;
}

}  // namespace nav::detail

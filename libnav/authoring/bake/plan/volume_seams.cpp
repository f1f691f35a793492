#include "authoring/bake/plan/volume_seams.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "base/failure.h"
#include "geometry/lattice.h"

namespace nav::detail {
namespace {

double past_near_centre(double upper_face, double rounding, double voxel_size) {
    const double slack = std::min(rounding, voxel_size / 16);
    const double centre = (std::floor(upper_face / voxel_size) + 0.5) * voxel_size;
    return centre > upper_face && centre - upper_face <= slack ? centre + slack : upper_face;
}

/// Returns the space between two volumes, if `high` faces `low` along `axis` across a narrow gap that holds voxels.
std::optional<Bounds> narrow_gap(const Bounds& low, const Bounds& high, int axis, double voxel_size) {
    const double width = high.min[axis] - low.max[axis];
    if (width <= 0 || width >= 2 * voxel_size) return std::nullopt;
    Bounds gap;
    for (int other = 0; other < 3; ++other) {
        gap.min[other] = other == axis ? low.max[axis] : std::max(low.min[other], high.min[other]);
        gap.max[other] = other == axis ? high.min[axis] : std::min(low.max[other], high.max[other]);
        if (other != axis && gap.max[other] - gap.min[other] < voxel_size) return std::nullopt;
    }
    if (voxels_in(low, voxel_size).hi[axis] >= voxels_in(high, voxel_size).lo[axis]) return std::nullopt;
    return gap;
}

}  // namespace

Bounds with_rounding_closed(Bounds volume, double offset, std::span<const AgentProfile> agents) {
    for (int axis = 0; axis < 3; ++axis) {
        const double largest = offset + std::max(std::abs(volume.min[axis]), std::abs(volume.max[axis]));
        const double rounding = 4 * static_cast<double>(std::numeric_limits<float>::epsilon()) * largest;
        for (const AgentProfile& agent : agents) {
            volume.max[axis] = past_near_centre(volume.max[axis], rounding, agent.voxel_size);
            volume.min[axis] = -past_near_centre(-volume.min[axis], rounding, agent.voxel_size);
        }
    }
    return volume;
}

void warn_of_gaps(const Index& index, const BakeListener& listener) {
    struct Owned {
        Bounds box;
        std::string_view owner;
    };
    std::vector<Owned> volumes;
    for (const IndexedSublevel& sublevel : index.sublevels) {
        for (const Bounds& box : sublevel.volumes) volumes.push_back({box, sublevel.name});
    }
    const auto examine = [&](const Owned& low, const Owned& high, int axis) {
        for (const AgentProfile& agent : index.agents) {
            const auto gap = narrow_gap(low.box, high.box, axis, agent.voxel_size);
            if (!gap) continue;
            const VoxelBox between = voxels_in(*gap, agent.voxel_size);
            const auto bridges = [&](const Owned& third) {
                return voxels_in(third.box, agent.voxel_size).overlaps(between);
            };
            if (std::ranges::any_of(volumes, bridges)) continue;
            listener.warning(fmt::format(
                "volumes of \"{}\" and \"{}\" do not join for agent \"{}\": there is a gap from {} = {:.7g} to {:.7g}; "
                "make them touch or overlap if paths should cross",
                low.owner, high.owner, agent.name, "xyz"[axis], gap -> min[axis], gap -> max[axis]));
            return;
        }
    };
    for (const Owned& low : volumes) {
        for (const Owned& high : volumes) {
            for (int axis = 0; axis < 3; ++axis) examine(low, high, axis);
        }
    }
}

}  // namespace nav::detail

#pragma once

#include "common/world/world_contents.h"

namespace nav::tools {

/// The authored volumes of each loaded sublevel, in the order of `Snapshot::sublevels`.
inline std::vector<std::vector<Bounds>> loaded_volumes(const Snapshot& world) {
    const WorldContents contents = contents_of(world);
    std::vector<std::vector<Bounds>> volumes;
    for (const std::string& name : world.sublevels()) {
        volumes.push_back(named_in(contents.sublevels, name, "sublevel").volumes);
    }
    return volumes;
}

/// The part of `box` that lies in `limit`. It may be empty or have zero thickness.
inline Bounds clipped_to(Bounds box, const Bounds& limit) {
    for (int axis = 0; axis < 3; ++axis) {
        box.min[axis] = std::max(box.min[axis], limit.min[axis]);
        box.max[axis] = std::min(box.max[axis], limit.max[axis]);
    }
    return box;
}

}  // namespace nav::tools

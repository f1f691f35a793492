#pragma once

#include "world/graph/world_state.h"

namespace nav::detail {

/// Returns the filter that a loaded volume forces on queries that start at `from`, or null.
inline const Filter* filter_forced_at(const WorldState& world, const Vec3& from) {
    const Index& index = *world.index;
    for (const FilterVolume& volume : index.filter_volumes) {
        if (volume.bounds.contains(from) && world.loaded(index.sublevels[volume.sublevel].name) != nullptr) {
            return &index.filters[volume.filter];
        }
    }
    return nullptr;
}

}  // namespace nav::detail

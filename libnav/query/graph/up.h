#pragma once

#include "world/graph/world_state.h"

namespace nav::detail {

inline Vec3 up_of(const WorldState& world) {
    return world.index->frame.z_up ? Vec3{0, 0, 1} : Vec3{0, 1, 0};
}

}  // namespace nav::detail

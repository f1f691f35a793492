#pragma once

#include <span>

#include "authoring/bake/listener.h"
#include "format/index.h"

// Where volumes meet, or nearly do.

namespace nav::detail {

/// Moves each face of `volume` past a voxel centre that it misses only by the rounding of a level's floats, so that
/// volumes that were drawn to touch do touch. `offset` is the largest coordinate by which the file was moved.
Bounds with_rounding_closed(Bounds volume, double offset, std::span<const AgentProfile> agents);

/// Warns of facing volumes that a gap of less than two voxels leaves unjoined.
void warn_of_gaps(const Index& index, const BakeListener& listener);

}  // namespace nav::detail

#pragma once

#include <span>

#include "authoring/bake/listener.h"
#include "format/index.h"

// Where volumes meet, or nearly do.

namespace nav::detail {

/// For a volume that comes from a level's floats: moves each face past a voxel centre that it misses only by their
/// rounding, so that volumes that were drawn to touch do. Other faces stay exactly where they are. `offset` is the
/// largest coordinate by which its file was moved.
Bounds with_rounding_closed(Bounds volume, double offset, std::span<const AgentProfile> agents);

/// Warns of facing volumes that a gap of less than two voxels leaves unjoined.
void warn_of_gaps(const Index& index, const BakeListener& listener);

}  // namespace nav::detail

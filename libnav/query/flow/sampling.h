#pragma once

#include "nav/flow_field.h"
#include "query/flow/labels.h"

namespace nav::detail {

/// Returns the sample for `point`, which is at `place` and whose best label is `choice`. The waypoint is the furthest
/// bend in sight that lowers the potential. `point` and `goal` are in world units, and `place` must be `well_within`
/// its box.
FlowSample sample_at(const Travel& travel, const FlowLabels& labels, const Vec3& point, const Place& place,
                     const FlowLabels::Choice& choice, const Vec3& goal);

}  // namespace nav::detail

#pragma once

#include "nav/flow_field.h"
#include "query/flow/ways.h"

namespace nav::detail {

/// The sample for `point`, which is at `place` and whose best way is `choice`: the furthest bend that it sees and that
/// lowers the potential. `point` and `goal` are in world units, and `place` is `well_within` its box.
FlowSample guide(const Travel& travel, const Ways& ways, const Vec3& point, const Place& place,
                 const Ways::Choice& choice, const Vec3& goal);

}  // namespace nav::detail

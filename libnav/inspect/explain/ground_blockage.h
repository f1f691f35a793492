#pragma once

#include "inspect/explain/ground_survey.h"

// Why a walker cannot be at one place. Points are in world units, and in a volume that has collision triangles.

namespace nav::detail {

/// Leaves obstacles out of account. The blockers' distances are from `point`.
Blockage find_ground_blockage(const WorldState& world, GroundSurvey& survey, const Vec3& feet, const Vec3& point);

/// Returns `found` or, where that comes from a narrow passage or a narrow beam, its measure. That takes much longer.
Blockage with_narrowness(GroundSurvey& survey, Blockage found, const Vec3& feet);

}  // namespace nav::detail

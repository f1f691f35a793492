#include "authoring/bake/plan/chunk_job.h"

#include "voxel/profile.h"

namespace nav::detail {
std::vector<Bounds> reach_boxes_of(const ChunkSettings& settings) {
    // The boxes are a little larger than the baker's reach, so that rounding in placed bounds loses no triangle.
    const double reach = reach_of(settings.agent) * (1 + 1e-3);
    std::vector<Bounds> reach_boxes;
    reach_boxes.reserve(settings.volumes.size());
    for (const Bounds& volume : settings.volumes) reach_boxes.push_back(volume.grown(reach));
    return reach_boxes;
}

}  // namespace nav::detail

#include "authoring/bake/plan/chunk_job.h"

#include <fmt/core.h>

#include "voxel/profile.h"

namespace nav::detail {
namespace {

std::string exact_text(const Vec3& p) {
    return fmt::format("{},{},{}", p.x, p.y, p.z);
}

std::string exact_text(const Bounds& box) {
    return exact_text(box.min) + " to " + exact_text(box.max);
}

template <class T>
std::string exact_text(const std::vector<T>& values) {
    std::string text;
    for (const T& value : values) text += (text.empty() ? "" : "; ") + exact_text(value);
    return text;
}

}  // namespace

std::vector<JobFact> describe(const ChunkSettings& settings) {
    std::vector<Bounds> neighbours;
    std::vector<Bounds> link_ends;
    for (const Bounds& box : settings.keep) (box.min == box.max ? link_ends : neighbours).push_back(box);
    return {{"sublevel", settings.sublevel},
            {"agent", settings.agent.name},
            {"radius", fmt::format("{}", settings.agent.radius)},
            {"clearance", fmt::format("{}", settings.agent.clearance)},
            {"voxel size", fmt::format("{}", settings.agent.voxel_size)},
            {"volumes", exact_text(settings.volumes)},
            {"seeds", exact_text(settings.seeds)},
            {"neighbouring volumes", exact_text(neighbours)},
            {"link ends", exact_text(link_ends)}};
}

std::vector<JobFact> describe(const ChunkInput& input) {
    const Transform& to = input.placement;
    return {{"file", input.name},
            {"placement", exact_text(std::vector{to.x, to.y, to.z, to.origin})},
            {"geometry", fmt::format("{:016x}", input.digest)}};
}

std::vector<Bounds> reach_boxes_of(const ChunkSettings& settings) {
    // The boxes are a little larger than the baker's reach, so that rounding in placed bounds loses no triangle.
    const double reach = reach_of(settings.agent) * (1 + 1e-3);
    std::vector<Bounds> reach_boxes;
    reach_boxes.reserve(settings.volumes.size());
    for (const Bounds& volume : settings.volumes) reach_boxes.push_back(volume.grown(reach));
    return reach_boxes;
}

}  // namespace nav::detail

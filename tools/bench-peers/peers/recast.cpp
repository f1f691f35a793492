#include <Recast.h>

#include <memory>
#include <stdexcept>

#include "bench-peers/peers/peers.h"

namespace nav::peers {

double recast_seconds(const IndexedMesh& mesh, double voxel_size) {
    const auto vertices = static_cast<int>(mesh.coordinates.size() / 3);
    const auto triangles = static_cast<int>(mesh.corners.size() / 3);
    const auto size = static_cast<float>(voxel_size);
    std::array<float, 3> low{};
    std::array<float, 3> high{};
    rcCalcBounds(mesh.coordinates.data(), vertices, low.data(), high.data());
    int width = 0;
    int depth = 0;
    rcCalcGridSize(low.data(), high.data(), size, &width, &depth);
    const std::vector<unsigned char> areas(triangles, RC_WALKABLE_AREA);
    rcContext without_log_or_timers(false);
    const std::unique_ptr<rcHeightfield, decltype(&rcFreeHeightField)> field(rcAllocHeightfield(), rcFreeHeightField);

    const double start = thread_seconds();
    if (!rcCreateHeightfield(&without_log_or_timers, *field, width, depth, low.data(), high.data(), size, size) ||
        !rcRasterizeTriangles(&without_log_or_timers, mesh.coordinates.data(), vertices, mesh.corners.data(),
                              areas.data(), triangles, *field)) {
        throw std::runtime_error("Recast ran out of memory");
    }
    return thread_seconds() - start;
}

}  // namespace nav::peers

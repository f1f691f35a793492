#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <openvdb/tools/MeshToVolume.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <limits>
#include <sstream>
#include <stdexcept>

#include "bench-peers/peers/peers.h"

namespace nav::peers {

double openvdb_seconds(const IndexedMesh& mesh, double voxel_size) {
    openvdb::initialize();
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    std::vector<openvdb::Vec3s> points;
    for (std::size_t i = 0; i < mesh.coordinates.size(); i += 3) points.emplace_back(&mesh.coordinates[i]);
    std::vector<openvdb::Vec3I> triangles;
    for (std::size_t i = 0; i < mesh.corners.size(); i += 3) {
        triangles.emplace_back(mesh.corners[i], mesh.corners[i + 1], mesh.corners[i + 2]);
    }
    const auto transform = openvdb::math::Transform::createLinearTransform(voxel_size);

    const double start = thread_seconds();
    const auto grid =
        openvdb::tools::meshToUnsignedDistanceField<openvdb::FloatGrid>(*transform, points, triangles, {}, 1);
    const double seconds = thread_seconds() - start;
    if (grid->empty()) throw std::runtime_error("OpenVDB made an empty grid");
    return seconds;
}

std::size_t openvdb_mask_bytes(std::span<const GridIndex> blocked) {
    openvdb::initialize();
    const auto grid = openvdb::MaskGrid::create();
    auto voxels = grid->getAccessor();
    for (const GridIndex& v : blocked) voxels.setValueOn({v[0], v[1], v[2]});
    grid->pruneGrid();

    std::size_t least = std::numeric_limits<std::size_t>::max();
    for (const std::uint32_t compression : {openvdb::io::COMPRESS_ZIP, openvdb::io::COMPRESS_BLOSC}) {
        if (compression == openvdb::io::COMPRESS_BLOSC && !openvdb::io::Archive::hasBloscCompression()) continue;
        std::ostringstream file(std::ios::binary);
        openvdb::io::Stream stream(file);
        stream.setCompression(compression | openvdb::io::COMPRESS_ACTIVE_MASK);
        stream.setGridStatsMetadataEnabled(false);
        stream.write(openvdb::GridCPtrVec{grid});
        least = std::min(least, file.str().size());
    }
    return least;
}

}  // namespace nav::peers

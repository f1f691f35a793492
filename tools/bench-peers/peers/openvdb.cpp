#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

#include <algorithm>
#include <limits>
#include <sstream>

#include "bench-peers/peers/peers.h"

namespace nav::peers {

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

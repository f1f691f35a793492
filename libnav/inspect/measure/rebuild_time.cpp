#include "base/stopwatch.h"
#include "nav/inspect.h"
#include "voxel/tile_building.h"
#include "world/graph/world_state.h"

namespace nav {

double time_rebuild(const Snapshot& world) {
    double seconds = 0;
    for (const auto& loaded : detail::Access::state(world).chunks) {
        for (const detail::ChunkBlock& block : loaded->chunk.blocks) {
            if (!block.tile) continue;
            const detail::TileCoverage coverage(loaded->chunk.coverage, detail::tile_origin(block.code));
            detail::TileBits bits;
            block.tile->octree.expand_into(bits);
            coverage.restrict(bits);
            const detail::Stopwatch watch;
            static_cast<void>(detail::build_tile(bits, coverage).routes());
            seconds += watch.seconds();
        }
    }
    return seconds;
}

}  // namespace nav

#pragma once

#include <filesystem>
#include <vector>

#include "bake/chunk_baker.h"
#include "bake/listener.h"
#include "bake/world_spec.h"
#include "chunk/index.h"

namespace nav::detail {

struct WorldBakeOptions {
    /// Changes no baked byte.
    unsigned threads = 8;
    /// How much imported geometry may wait in memory from the scan to the bake. The rest is read twice.
    std::size_t keep_bytes = std::size_t{128} << 20;
};

/// Wall-clock seconds. Chunks overlap in time, so the time that they take together is divided between the stages in
/// proportion to what the chunks spent on each. The stages therefore never add up to more than `total`.
struct StageSeconds {
    double import = 0;
    double voxelise = 0;
    double build = 0;
    /// Encoding, compressing, writing and publishing.
    double write = 0;
    double total = 0;
};

struct ChunkReport {
    /// Whether this run baked it.
    bool rebuilt = false;
    std::uint64_t triangles = 0;
    std::uint64_t blocked_voxels = 0;
    ChunkStats stats;
};

struct WorldReport {
    /// As published.
    Index index;
    /// One for each of `index.chunks`.
    std::vector<ChunkReport> chunks;
    /// Of all placed files, each placement counted once.
    std::uint64_t triangles = 0;
    StageSeconds seconds;
};

/// Scans the files, bakes the chunks and publishes them in `folder`. Throws `Failure`, and then leaves any world that
/// the folder held as it was.
WorldReport bake_world(WorldSpec spec, const std::filesystem::path& folder, const WorldBakeOptions& options = {},
                       const BakeListener& listener = {});

/// The width of the narrowest slot that is open to `agent` wherever it lies. `agent` has its voxel size filled in.
struct OpenGap {
    double any_angle = 0;
    double axis_aligned = 0;
};
inline OpenGap open_gap(const AgentProfile& agent) {
    return {2 * agent.keep_out() + 3.5 * agent.voxel_size, 2 * agent.keep_out() + 2 * agent.voxel_size};
}

}  // namespace nav::detail

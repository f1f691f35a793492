#pragma once

#include <filesystem>
#include <vector>

#include "authoring/bake/cache/chunk_record.h"
#include "authoring/bake/listener.h"
#include "authoring/bake/stage_seconds.h"
#include "authoring/manifest/world_spec.h"
#include "format/index.h"

namespace nav::detail {

enum class BakeMode : std::uint8_t {
    whole,  ///< Bakes what is out of date, and publishes.
    part,   ///< Bakes what is out of date among the chosen chunks, and leaves the published world as it is.
    link,   ///< Publishes what `part` has baked. A chunk that is out of date is a failure.
    scan,   ///< Only stores the files' scans, so that many `part` runs need not each import everything.
    check,  ///< Writes nothing.
};

/// Share number `index`, from 0, of `count` nearly equal ones. It depends on the list of chunks alone.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;
};

struct WorldBakeOptions {
    /// Changes no baked byte.
    unsigned threads = 8;
    /// How much imported geometry may wait in memory from the scan to the bake. The rest is read twice.
    std::size_t keep_bytes = std::size_t{128} << 20;
    BakeMode mode = BakeMode::whole;
    /// Uses nothing from the cache.
    bool force = false;
    /// `BakeMode::part` takes this shard of the chunks of the sublevels in `only`, or of all when that is empty.
    std::vector<std::string> only;
    Shard shard;
    /// As for `MemoryBudget`. Changes no baked byte.
    std::optional<std::uint64_t> max_memory;
};

struct ChunkReport {
    /// Whether this run baked it.
    bool rebuilt = false;
    /// Why the folder's chunk was out of date, or empty.
    std::string reason;
    /// Has only its names and recipe when the chunk is still out of date.
    ChunkRecord record;
};

struct WorldReport {
    /// With the chosen chunks.
    Index index;
    /// One for each of `index.chunks`.
    std::vector<ChunkReport> chunks;
    /// Whether the folder's published world was this one, whole, before the run. False for `BakeMode::part`.
    bool was_up_to_date = false;
    /// The level files and their companions.
    std::vector<std::filesystem::path> sources;
    /// Of all placed files, each placement counted once.
    std::uint64_t triangles = 0;
    StageSeconds seconds;
};

/// Scans the files, then bakes and publishes in `folder` as far as the mode says. Throws `Failure`, and then leaves any
/// world that the folder held as it was.
WorldReport bake_world(WorldSpec spec, const std::filesystem::path& folder, const WorldBakeOptions& options = {},
                       const BakeListener& listener = {});

/// Removes all that bakes wrote in `folder`, and nothing else. Returns how many files went. Throws `Failure`.
std::size_t clean_folder(const std::filesystem::path& folder, const BakeListener& listener = {});

/// The width of the narrowest slot that is open to `agent` wherever it lies. `agent` has its voxel size filled in.
struct OpenGap {
    double any_angle = 0;
    double axis_aligned = 0;
};
inline OpenGap open_gap(const AgentProfile& agent) {
    return {2 * agent.keep_out() + 3.5 * agent.voxel_size, 2 * agent.keep_out() + 2 * agent.voxel_size};
}

}  // namespace nav::detail

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nav/file_source.h"
#include "nav/query.h"

// Measuring a world, and verifying paths and baked files. Any number of threads may call these functions at once.

namespace nav {

/// The memory that one kind of data takes.
struct StructureBytes {
    /// A label for people, such as "leaves" or "entities". The structures may differ from one release to the next.
    std::string name{};
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
};

struct MemoryUse {
    /// The size of the compressed chunk files.
    std::uint64_t file_bytes = 0;
    /// The heap memory that is held, as asked of the allocator. It is the sum over `structures`.
    std::uint64_t resident_bytes = 0;
    /// Every report lists the same structures in the same order.
    std::vector<StructureBytes> structures{};

    // Collision triangles are read on demand, so the figures above leave them out.
    std::uint64_t collision_triangles = 0;
    std::uint64_t collision_file_bytes = 0;
    /// The memory that the triangles take once all of them have been read.
    std::uint64_t collision_resident_bytes = 0;

    /// Adds each figure of `other`, as for a total over several agents.
    MemoryUse& operator+=(const MemoryUse& other);
};

struct ChunkMemory {
    std::string sublevel{};
    MemoryUse use{};
};

struct MemoryReport {
    /// The loaded chunks, sorted by sublevel.
    std::vector<ChunkMemory> chunks{};
    /// The memory of no single chunk: the space where several meet, and the world's own tables.
    MemoryUse shared{};
    MemoryUse total{};
};

/// Reports the memory that a snapshot holds. The scratch memory of queries is not included.
[[nodiscard]] MemoryReport report_memory(const Snapshot& world);

/// Repeats, on the calling thread, the work that a bake does after voxelising the loaded sublevels, and returns how
/// many seconds that took. It is a yardstick for the cost of an edit on the same machine.
[[nodiscard]] double time_rebuild(const Snapshot& world);

/// A place where a path is not safe.
struct Violation {
    enum class Kind : std::uint8_t {
        clearance,  ///< The path is nearer than radius + clearance to a triangle.
        voxel,      ///< The path is in a blocked voxel, or in no loaded volume.
        footing,    ///< A walker's feet are more than a step from all ground that it can stand on.
    };

    Kind kind = Kind::clearance;
    /// The segment leads from `points[segment]` to the next point.
    std::size_t segment = 0;
    Vec3 at{};
    /// The distance to the triangle in world units, or 0 for the other kinds.
    double distance = 0;
};

struct VerifyOptions {
    /// Whether to use the collision files. Without them, `verify` tests only the voxels, and `verify_files` reads only
    /// the index and the chunks.
    bool collision = true;
};

/// Returns the first violation on a path, or nothing when the path is safe to within 0.0001 voxels. The test is slow,
/// and shares no code with the finders' own. A game may fill in `points` itself. A transition is tested only at its
/// ends and along its `arc`. A walker may cross a crack of under two voxels. A path whose `sight` is `ray` or `sphere`
/// may pass through blocked voxels. It is an error when the collision triangles are damaged, or wanted and absent.
Result<std::optional<Violation>> verify(const Snapshot& world, const Path& path, const VerifyOptions& options = {});

/// Returns the first point, from number `first` on, whose segment or transition can no longer be taken, or nothing
/// when the rest of the path is open. Unlike `Path::stale`, it tests the segments whichever world the path came from.
/// It is an error when the collision triangles are damaged.
Result<std::optional<std::size_t>> find_break(const Snapshot& world, const Path& path, std::size_t first = 0);
/// The same. A path from elsewhere also breaks at a modifier that an edit has put in its way, if it now costs more than
/// its `cost`, or `traveller` may not fly it.
Result<std::optional<std::size_t>> find_break(const Snapshot& world, const Path& path, std::size_t first,
                                              const Traveller& traveller);

/// The files that `verify_files` read, besides the index.
struct VerifiedFiles {
    std::uint64_t chunk_files = 0;
    std::uint64_t chunk_bytes = 0;
    std::uint64_t collision_files = 0;
    std::uint64_t collision_bytes = 0;
};

/// Reads every byte of a bake, for all agents, with one file in memory at a time. The error names the first file that
/// is missing, is damaged, or belongs to another bake.
Result<VerifiedFiles> verify_files(const std::shared_ptr<const FileSource>& source, const VerifyOptions& options = {});

}  // namespace nav

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "nav/world.h"

namespace nav::detail {

struct StructureBytes {
    std::string name;  ///< In snake case, such as "octree_16", "leaves", "boxes", "portals" or "regions".
    std::uint64_t count = 0;
    std::uint64_t bytes = 0;
};

struct MemoryUse {
    std::uint64_t file_bytes = 0;
    /// The sum over `structures`.
    std::uint64_t resident_bytes = 0;
    /// The same names in the same order throughout a report.
    std::vector<StructureBytes> structures;
    /// Collision triangles are not part of the figures above.
    std::uint64_t collision_triangles = 0;
    std::uint64_t collision_file_bytes = 0;
    /// With every page read.
    std::uint64_t collision_resident_bytes = 0;
};

struct ChunkMemory {
    std::string sublevel;
    MemoryUse use;
};

struct MemoryReport {
    std::vector<ChunkMemory> chunks;  ///< Sorted by name.
    /// What belongs to no one chunk: the space where several meet, and the world's own tables.
    MemoryUse shared;
    MemoryUse total;
};

/// The heap memory that a snapshot holds, as asked of the allocator. Query scratch memory is not included.
MemoryReport report_memory(const Snapshot& world);

}  // namespace nav::detail

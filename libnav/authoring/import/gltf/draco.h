#pragma once

#include <functional>

#include "authoring/import/scene.h"
#include "base/bytes.h"

namespace nav::detail {

/// Is called with the bytes that a step will decompress to, and about how many it needs besides. It throws to refuse.
using DracoReserve = std::function<void(std::uint64_t decompressed, std::uint64_t working)>;

struct DracoSurface {
    /// Indices are checked, but coordinates are not, and some vertices may be unused.
    Mesh mesh;
    /// The values of each further attribute, by vertex.
    std::vector<std::vector<std::array<double, 4>>> attributes;
};

/// Decodes the attributes of these `ids`, of which the first gives the vertices. With `by_point`, vertices are numbered
/// as in the primitive's accessors, which further attributes need. Otherwise those at one place are one. Throws
/// `Failure`.
DracoSurface decode_draco(ByteView packed, std::span<const std::uint32_t> ids, bool by_point,
                          const DracoReserve& reserve);

}  // namespace nav::detail

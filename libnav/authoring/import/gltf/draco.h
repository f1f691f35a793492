#pragma once

#include <functional>

#include "authoring/import/scene.h"
#include "base/bytes.h"

namespace nav::detail {

/// Is called with the bytes that a step will decompress to, and about how many it needs besides. It throws to refuse.
using DracoReserve = std::function<void(std::uint64_t decompressed, std::uint64_t working)>;

/// The triangles of a Draco mesh, with the stored values of the attribute `position_id` as vertices. Indices are
/// checked, but coordinates are not, and some vertices may be unused. Throws `Failure`.
Mesh decode_draco(ByteView packed, std::uint32_t position_id, const DracoReserve& reserve);

}  // namespace nav::detail

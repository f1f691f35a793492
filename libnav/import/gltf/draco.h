#pragma once

#include "core/bytes.h"
#include "import/scene.h"

namespace nav::detail {

/// The triangles of a Draco mesh, with the values of the attribute `position_id` as vertices. Indices are checked,
/// but coordinates are not, and some vertices may be unused. Throws `Failure`.
Mesh decode_draco(ByteView packed, std::uint32_t position_id);

}  // namespace nav::detail

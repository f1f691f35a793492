#pragma once

#include <string>

#include "base/bytes.h"

namespace nav::detail {

/// The layout of a compressed buffer view, as EXT_meshopt_compression and KHR_meshopt_compression give it.
struct MeshoptLayout {
    std::size_t count = 0;
    std::size_t stride = 0;
    std::string mode = "ATTRIBUTES";
    std::string filter = "NONE";
};

/// Returns `count * stride` bytes. Throws `Failure`.
Bytes decode_meshopt(ByteView packed, const MeshoptLayout& layout);

}  // namespace nav::detail

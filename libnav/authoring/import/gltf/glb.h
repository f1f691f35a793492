#pragma once

#include <optional>
#include <string_view>

#include "base/bytes.h"

namespace nav::detail {

struct GltfParts {
    std::string_view json;
    std::optional<ByteView> binary;
};

/// Returns views of the chunks of a GLB file. Throws `Failure`.
GltfParts split_glb(std::string_view bytes);

}  // namespace nav::detail

#pragma once

#include <string_view>

#include "authoring/import/scene.h"

namespace nav::detail {

/// Reads the bytes of a Wavefront OBJ file. Throws `Failure`, naming `source` and the line.
Scene parse_obj(std::string_view bytes, std::string_view source);

}  // namespace nav::detail

#pragma once

#include <cstddef>
#include <string_view>

#include "authoring/import/scene.h"

namespace nav::detail {

/// An OBJ is parsed in parts of about this size. Only so many are held at once, which bounds the memory they take.
constexpr std::size_t obj_part_bytes = std::size_t{32} << 10;
constexpr std::size_t obj_parts_at_once = 16;

/// Reads the bytes of a Wavefront OBJ file, on `workers` if there are any. Throws `Failure` for the first fault in the
/// file, naming `source` and the line.
Scene parse_obj(std::string_view bytes, std::string_view source, Workers* workers = nullptr);

}  // namespace nav::detail

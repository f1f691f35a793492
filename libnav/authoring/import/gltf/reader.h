#pragma once

#include <string_view>

#include "authoring/import/scene.h"

namespace nav::detail {

/// Reads the bytes of a glTF or GLB `file`, whichever they are, and the buffers it names. Throws `Failure`.
/// `import_scene` describes `project`.
Scene parse_gltf(std::string_view bytes, const std::filesystem::path& file, const std::filesystem::path& project = {});

}  // namespace nav::detail

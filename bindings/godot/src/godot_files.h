#pragma once

#include <memory>
#include <string>

#include "nav/file_source.h"
#include "variant.h"

namespace nav::godot {

/// Reads a baked folder through Godot's FileAccess, which also sees into an exported pack. `open_file` is a Callable
/// that takes a path. It returns a FileAccess, or null if the file is absent, or a String that says what went wrong.
std::shared_ptr<const FileSource> godot_files(std::string folder, Variant open_file);

}  // namespace nav::godot

#pragma once

#include <filesystem>
#include <string_view>

// What the targets for text share.

namespace nav::fuzz {

/// A scratch file in a folder that also holds room.obj, nodes.gltf, props/a.obj, props/b.obj and props/deep/c.obj.
std::filesystem::path project_file(std::string_view name, std::string_view bytes);

/// A small baked world, with a part of every kind that a request or a scenario can name.
const std::filesystem::path& small_world();

/// Refuses a TOML file in which any text, taken as a path, might lead out of its folder.
void refuse_wandering(const std::filesystem::path& toml);

}  // namespace nav::fuzz

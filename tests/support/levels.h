#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "nav/geometry.h"

namespace nav::test {

/// The text of an OBJ file that holds exactly these triangles.
std::string obj_text(std::span<const Triangle> triangles);

/// The same for the six walls of a box.
std::string box_obj_text(const Bounds& box);

/// The contents of each file under a folder, by relative path.
std::map<std::string, std::string> folder_contents(const std::filesystem::path& folder);

}  // namespace nav::test

#pragma once

#include "common/world/obstacle_json.h"
#include "nav/contents.h"

namespace nav::tools {

/// Does what `read_obstacle_mesh` does, and fails in a build without the baker.
Result<ObstacleMesh> read_mesh_file(const std::filesystem::path& file, const Frame& frame);

/// Returns a reader that reads a file again only when it has changed. It is for one thread at a time, and `world` must
/// outlive it.
MeshReader cached_mesh_reader(const World& world);

}  // namespace nav::tools

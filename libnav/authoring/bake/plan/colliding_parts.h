// Which parts of a file a game collides with, by the world's `source` and `naming`. Patterns then choose among them.
#pragma once

#include "authoring/bake/listener.h"
#include "authoring/bake/scan/file_scan.h"
#include "authoring/manifest/world_spec.h"

namespace nav::detail {

/// Returns, for each part, whether it collides.
std::vector<bool> colliding_parts(const FileScan& scan, const WorldSpec& spec);

/// Warns where the setting leaves a file's colliders unused, or leaves nothing of the file. Throws `Failure` if
/// colliders are wanted and could not be read. `file` is the name for messages.
void check_collision_source(const FileScan& scan, std::string_view file, const WorldSpec& spec,
                            const BakeListener& listener);

}  // namespace nav::detail

#pragma once

#include <string>
#include <vector>

namespace nav::detail {

/// Where a triangle came from, for messages. Both members are empty when that is not known.
struct TriangleSource {
    std::string file;  ///< This is never an absolute path, since it is baked into the collision file.
    std::string part;  ///< A glTF node, or an OBJ object or group.
};

/// Triangles from number `first` up to the next run's have this source.
struct SourceRun {
    std::size_t first = 0;
    TriangleSource source;
};

/// The runs are sorted by `first`.
using TriangleSources = std::vector<SourceRun>;

}  // namespace nav::detail

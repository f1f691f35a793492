#pragma once

#include <set>
#include <string>
#include <vector>

namespace nav::detail {

/// Where a triangle came from, for messages. The file and the part are empty when that is not known.
struct TriangleSource {
    std::string file;   ///< This is never an absolute path, since it is baked into the collision file.
    std::string part;   ///< A glTF node, or an OBJ object or group.
    std::string piece;  ///< This is empty unless the triangle can be switched off.
};

/// The names of the pieces that are switched off.
using AbsentPieces = std::set<std::string>;

/// Triangles from number `first` up to the next run's have this source.
struct SourceRun {
    std::size_t first = 0;
    TriangleSource source;
};

/// The runs are sorted by `first`.
using TriangleSources = std::vector<SourceRun>;

}  // namespace nav::detail

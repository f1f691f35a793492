#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "authoring/import/obj/statements.h"
#include "nav/geometry.h"

namespace nav::detail {

/// The names that change before a face. The others stay as they were.
struct ObjNameChange {
    std::optional<std::string> object;
    std::optional<std::vector<std::string>> groups;
    std::optional<std::string> material;
};

struct ObjFace {
    std::size_t line = 0;
    std::uint32_t vertices_before = 0;  ///< Counted from the start of the part.
    std::uint32_t corner_count = 0;
};

/// What a run of an OBJ's statements holds. It does not depend on the rest of the file, so parts are read in parallel.
struct ObjPart {
    std::vector<Vec3> vertices;
    std::vector<ObjFace> faces;
    /// The vertex numbers of all faces as they were written: from 1, or negative to count back. Not yet validated.
    std::vector<int> corners;
    /// The key is the position in `faces` from which the change holds. It may be one past the last face.
    std::map<std::size_t, ObjNameChange> name_changes;
    /// The first statement that was skipped as unknown. The line is 0 if there is none.
    std::string unknown_keyword;
    std::size_t unknown_line = 0;
    /// The faces that were skipped for having fewer than three corners, and the line of the first.
    std::size_t short_faces = 0;
    std::size_t short_face_line = 0;
    /// The first malformed statement. The other members describe the statements before it.
    Result<> outcome;
};

/// Checks the statements, and has TinyOBJLoader parse those that give faces and names.
ObjPart read_obj_part(ObjStatements statements);

}  // namespace nav::detail

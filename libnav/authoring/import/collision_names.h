// The engines' rules for the names of collision meshes.
#pragma once

#include <string>
#include <string_view>

#include "authoring/import/scene.h"
#include "nav/bake_world.h"

namespace nav::detail {

/// What an engine makes of an object, judging by its name.
struct NameMeaning {
    enum class Use : std::uint8_t {
        drawn,     ///< The rule says nothing of it.
        collides,  ///< It is a collision mesh.
        passable,  ///< It does not obstruct.
        removed,   ///< Neither it nor its children obstruct.
    };
    enum class Form : std::uint8_t { triangles, hull, hull_of_each_piece, sphere, capsule };

    Use use = Use::drawn;
    Form form = Form::triangles;
    /// The names that the mesh may have which this one replaces, the likeliest first.
    std::vector<std::string> replaces;
};

NameMeaning meaning_of_name(CollisionNaming naming, std::string_view name);

/// Returns the meaning of the first of a mesh's names that has one. `node` is empty where the mesh has no node.
NameMeaning meaning_of_names(CollisionNaming naming, std::string_view node, std::string_view object,
                             const std::vector<std::string>& groups);

/// Adds an instance of the solid shape that an engine would make of a drawn mesh, for each mesh whose name asks for
/// one.
void add_fitted_shapes(Scene& scene);

}  // namespace nav::detail

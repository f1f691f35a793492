// The bodies and collision shapes that a glTF describes, in either family of extensions.
#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "nav/geometry.h"

namespace nav::detail {

constexpr const char* omi_body = "OMI_physics_body";
constexpr const char* omi_shapes = "OMI_physics_shape";
constexpr const char* khr_body = "KHR_physics_rigid_bodies";
constexpr const char* khr_shapes = "KHR_implicit_shapes";

/// A shape in its node's space. It is centred on the origin, and a round one has its axis along y.
struct GltfShape {
    enum class Kind : std::uint8_t { box, capsule, cylinder, endless_plane, mesh, node };

    Kind kind = Kind::box;
    Vec3 size;  ///< The sides of a box, which is flat for a plane.
    /// A capsule's height is that between the centres of its ends, so a sphere is a capsule with none.
    double height = 0;
    double bottom_radius = 0;
    double top_radius = 0;
    /// The number of the mesh, or of the node whose meshes and descendants make the shape.
    int source = -1;
    bool convex = false;
};

struct GltfBody {
    enum class Motion : std::uint8_t { unstated, fixed, moving, trigger };

    Motion motion = Motion::unstated;
    std::optional<GltfShape> collider;
    std::optional<GltfShape> trigger;
};

/// The key is the node's number.
using GltfPhysics = std::map<int, GltfBody>;

/// Reads a document that has not been checked. Every reference of the result is in range. Throws `Failure`.
GltfPhysics read_gltf_physics(const nlohmann::json& root);

}  // namespace nav::detail

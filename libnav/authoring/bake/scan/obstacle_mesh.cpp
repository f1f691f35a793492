#include "authoring/import/scene.h"
#include "authoring/manifest/placement.h"
#include "base/failure.h"
#include "nav/bake_world.h"
#include "platform/paths.h"

nav::Result<nav::ObstacleMesh> nav::read_obstacle_mesh(const std::filesystem::path& file, const Frame& frame) {
    using namespace detail;
    return guarded([&] {
        const std::string name = utf8_of(file);
        if (!is_scene_file(file)) fail_input("{}: not a mesh file; export it as .obj, .gltf or .glb", name);
        const Scene scene = import_scene(file);
        const Transform placement = extension_of(file) == ".obj" ? Transform() : conversion({}, frame);
        std::vector<Triangle> triangles;
        for (const MeshInstance& instance : scene.instances) {
            if (!is_drawn(instance.role)) continue;
            if (triangles.size() + scene.meshes[instance.mesh].triangles.size() > ObstacleMesh::max_triangles)
                fail(ErrorCode::limit_exceeded, "{}: has more than {} triangles, the limit for an obstacle", name,
                     ObstacleMesh::max_triangles);
            append_triangles(scene, instance, placement, triangles);
        }
        if (triangles.empty()) fail_input("{}: has no triangles", name);
        return ObstacleMesh(std::move(triangles), name);
    });
}

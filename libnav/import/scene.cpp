#include "import/scene.h"

namespace nav::detail {

void append_triangles(const Scene& scene, const MeshInstance& instance, const Transform& placement,
                      std::vector<Triangle>& triangles) {
    const Mesh& mesh = scene.meshes[instance.mesh];
    const Transform transform = placement * instance.transform;
    const int second = transform.mirrors() ? 2 : 1;
    for (const auto& corners : mesh.triangles) {
        triangles.push_back({transform.point(mesh.vertices[corners[0]]),
                             transform.point(mesh.vertices[corners[second]]),
                             transform.point(mesh.vertices[corners[3 - second]])});
    }
}

}  // namespace nav::detail

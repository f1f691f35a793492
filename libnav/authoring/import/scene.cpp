#include "authoring/import/scene.h"

#include "authoring/import/gltf/reader.h"
#include "authoring/import/obj.h"
#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {

Scene import_scene(const std::filesystem::path& file, const std::filesystem::path& project) {
    const std::string extension = extension_of(file);
    if (extension == ".obj") return parse_obj(as_text(read_file(file)), utf8_of(file));
    if (extension == ".gltf" || extension == ".glb") return parse_gltf(as_text(read_file(file)), file, project);
    fail_input("{}: not a kind of mesh file that can be read; export it as .obj, .gltf or .glb", utf8_of(file));
}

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

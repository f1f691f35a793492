#include "navquery/batch/mesh_files.h"

#include <map>

#include "common/failure.h"
#include "common/platform/files.h"
#include "nav/bake_world.h"

namespace nav::tools {
namespace {

struct CachedMesh {
    ObstacleMesh mesh;
#ifdef NAV_WITH_BAKE
    BakeInputs inputs;

    bool has_changed(const std::filesystem::path& file) {
        inputs.add(file);
        return inputs.poll_changes();
    }
#else
    static bool has_changed(const std::filesystem::path&) { return true; }
#endif
};

}  // namespace

Result<ObstacleMesh> read_mesh_file(const std::filesystem::path& file, [[maybe_unused]] const Frame& frame) {
#ifdef NAV_WITH_BAKE
    return read_obstacle_mesh(file, frame);
#else
    return Error{utf8_of(file) + ": this navquery was built without the baker, which reads mesh files",
                 ErrorCode::invalid_argument};
#endif
}

MeshReader cached_mesh_reader(const World& world) {
    const auto cache = std::make_shared<std::map<std::filesystem::path, CachedMesh>>();
    return [&world, cache](const std::filesystem::path& file) {
        CachedMesh& cached = (*cache)[file];
        if (cached.has_changed(file)) cached.mesh = {};
        if (cached.mesh.triangles().empty())
            cached.mesh = unwrap(read_mesh_file(file, contents_of(world.snapshot()).frame));
        return cached.mesh;
    };
}

}  // namespace nav::tools

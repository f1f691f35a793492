#include "navquery/batch/mesh_files.h"

#include <map>

#include "common/failure.h"
#include "common/platform/files.h"
#include "nav/bake_world.h"

namespace nav::tools {

Result<ObstacleMesh> read_mesh_file(const std::filesystem::path& file, [[maybe_unused]] const Frame& frame) {
#ifdef NAV_WITH_BAKE
    return read_obstacle_mesh(file, frame);
#else
    return Error{utf8_of(file) + ": this navquery was built without the baker, which reads mesh files",
                 ErrorCode::invalid_argument};
#endif
}

MeshReader cached_mesh_reader(const World& world) {
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
    const auto cache = std::make_shared<std::map<std::filesystem::path, std::pair<Stamp, ObstacleMesh>>>();
    return [&world, cache](const std::filesystem::path& file) {
        // A file that has no stamp cannot be read either, and the reader says why.
        std::error_code ignored;
        const Stamp stamp{std::filesystem::last_write_time(file, ignored), std::filesystem::file_size(file, ignored)};
        auto& [read_at, mesh] = (*cache)[file];
        if (mesh.triangles().empty() || read_at != stamp)
            mesh = unwrap(read_mesh_file(file, contents_of(world.snapshot()).frame));
        read_at = stamp;
        return mesh;
    };
}

}  // namespace nav::tools

#include "geometry/mesh_data.h"

#include "geometry/distance.h"

namespace nav {

const detail::MeshData& detail::MeshData::of(const ObstacleMesh& mesh) {
    static const MeshData none;
    return mesh.data_ ? *mesh.data_ : none;
}

ObstacleMesh::ObstacleMesh(std::vector<Triangle> triangles, std::string name) {
    const auto data = std::make_shared<detail::MeshData>(detail::MeshData{std::move(triangles), std::move(name)});
    data_ = data;
    const std::vector<Triangle>& all = data->triangles;
    const Bounds allowed = Bounds{{}, {}}.grown(1e12);
    const auto is_allowed = [&](const Triangle& t) {
        return allowed.contains(t.a) && allowed.contains(t.b) && allowed.contains(t.c);
    };
    data->is_usable = !all.empty() && all.size() <= max_triangles && std::ranges::all_of(all, is_allowed);
    if (!data->is_usable) return;
    for (const Triangle& triangle : all) {
        data->bounds.add(detail::bounds_of(triangle));
        data->area += length(detail::normal_of(triangle)) / 2;
    }
    data->tree = detail::BoxTree(all.size(), [&](std::size_t i) { return detail::bounds_of(all[i]); });
}

std::span<const Triangle> ObstacleMesh::triangles() const {
    return detail::MeshData::of(*this).triangles;
}

const std::string& ObstacleMesh::name() const {
    return detail::MeshData::of(*this).name;
}

bool ObstacleMesh::operator==(const ObstacleMesh& other) const {
    return data_ == other.data_ || (name() == other.name() && std::ranges::equal(triangles(), other.triangles()));
}

}  // namespace nav

#include "navquery/view/level_geometry.h"

#include <map>

#include "common/failure.h"
#include "common/output/html_page.h"
#include "nav/cells.h"
#include "navquery/view/volumes.h"

namespace nav::tools {
namespace {

/// A set of distinct triangles, kept small by clustering their corners (Rossignac and Borrel, 1993).
class ViewedTriangles {
public:
    using Corner = std::array<float, 3>;
    struct Face {
        /// The corners are sorted, since both sides are drawn.
        std::array<Corner, 3> corners{};
        /// Set when the sublevel's volumes do not hold the triangle. A sublevel that does sorts first, and shows it.
        bool outside = false;
        std::uint32_t sublevel = 0;
        /// Bit (agent % 32) is set for each agent that collides with the triangle.
        std::uint32_t agents = 0;

        friend auto operator<=>(const Face&, const Face&) = default;
    };

    ViewedTriangles(const Bounds& within, double first_grid) : within_(within), first_grid_(first_grid) {}

    void add(const Snapshot& world, std::size_t agent) {
        const std::vector<std::vector<Bounds>> volumes = loaded_volumes(world);
        unwrap(for_each_triangle(world, within_, [&](const CollisionTriangle& found) {
            const auto& [a, b, c] = found.triangle;
            Bounds box;
            for (const Vec3& corner : {a, b, c}) box.add(corner);
            const auto holds = [&](const Bounds& volume) { return volume.contains((box.min + box.max) / 2); };
            Face face{{placed(a), placed(b), placed(c)},
                      std::ranges::none_of(volumes[found.sublevel], holds),
                      found.sublevel,
                      1U << (agent % 32)};
            if (snap(face)) faces_.push_back(face);
            if (faces_.size() > 2 * most_viewed_triangles) reduce();
        }));
    }

    void reduce() {
        merge_repeats();
        while (faces_.size() > most_viewed_triangles) {
            grid_ = grid_ == 0 ? first_grid_ : 2 * grid_;
            std::vector<Face> kept;
            for (Face face : faces_) {
                if (snap(face)) kept.push_back(face);
            }
            faces_ = std::move(kept);
            merge_repeats();
        }
    }

    [[nodiscard]] const std::vector<Face>& faces() const { return faces_; }
    [[nodiscard]] double grid() const { return grid_; }

private:
    [[nodiscard]] Corner placed(const Vec3& point) const {
        const Vec3 offset = point - (within_.min + within_.max) / 2;
        // Adding zero turns -0 into 0. The two sort as equals, so which one was kept would be up to the library.
        return {static_cast<float>(offset.x) + 0.F, static_cast<float>(offset.y) + 0.F,
                static_cast<float>(offset.z) + 0.F};
    }

    /// Moves the corners to the grid, and returns false if the triangle collapses.
    bool snap(Face& face) const {
        for (Corner& corner : face.corners) {
            if (grid_ == 0) break;
            for (float& value : corner) value = static_cast<float>((std::floor(value / grid_) + 0.5) * grid_);
        }
        std::ranges::sort(face.corners);
        return face.corners[0] != face.corners[1] && face.corners[1] != face.corners[2];
    }

    void merge_repeats() {
        std::sort(faces_.begin(), faces_.end());
        std::size_t count = 0;
        for (const Face& face : faces_) {
            if (count > 0 && faces_[count - 1].corners == face.corners) {
                faces_[count - 1].agents |= face.agents;
            } else {
                faces_[count++] = face;
            }
        }
        faces_.resize(count);
    }

    Bounds within_;
    double first_grid_;
    double grid_ = 0;
    std::vector<Face> faces_;
};

Json indexed_triangles(const std::vector<ViewedTriangles::Face>& faces) {
    std::vector<ViewedTriangles::Corner> corners;
    for (const auto& face : faces) corners.insert(corners.end(), face.corners.begin(), face.corners.end());
    std::sort(corners.begin(), corners.end());
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());

    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<std::uint32_t>> groups;
    for (const auto& face : faces) {
        std::vector<std::uint32_t>& indices = groups[{face.sublevel, face.agents}];
        for (const auto& corner : face.corners) {
            const auto found = std::lower_bound(corners.begin(), corners.end(), corner);
            indices.push_back(static_cast<std::uint32_t>(found - corners.begin()));
        }
    }
    Json::Array parts;
    for (const auto& [key, indices] : groups) {
        parts.emplace_back(Json::Object{
            {"sublevel", key.first}, {"agents", key.second}, {"indices", base64(std::as_bytes(std::span(indices)))}});
    }
    return Json::Object{{"corners", base64(std::as_bytes(std::span(corners)))}, {"parts", std::move(parts)}};
}

}  // namespace

PackedGeometry pack_geometry(std::span<const Snapshot> agents, const Bounds& within) {
    ViewedTriangles triangles(within, agents.front().agent().voxel_size / 4);
    for (std::size_t agent = 0; agent < agents.size(); ++agent) triangles.add(agents[agent], agent);
    triangles.reduce();
    return {indexed_triangles(triangles.faces()), triangles.grid()};
}

}  // namespace nav::tools

#include "navquery/view/level_geometry.h"

#include <map>

#include "common/failure.h"
#include "common/output/html_page.h"
#include "common/platform/files.h"
#include "nav/cells.h"

namespace nav::tools {
namespace {

/// Indices into `Snapshot::sublevels`, sorted.
using SublevelSet = std::vector<std::uint32_t>;

/// Numbers distinct values in the order in which they come.
template <class Value>
class Numbering {
public:
    std::uint32_t number_of(const Value& value) {
        const auto [found, added] = numbers_.try_emplace(value, static_cast<std::uint32_t>(values_.size()));
        if (added) values_.push_back(value);
        return found->second;
    }

    const Value& operator[](std::uint32_t number) const { return values_[number]; }

private:
    std::map<Value, std::uint32_t> numbers_;
    std::vector<Value> values_;
};

/// A set of distinct triangles, kept small by clustering their corners (Rossignac and Borrel, 1993).
class ViewedTriangles {
public:
    using Corner = std::array<float, 3>;
    struct Face {
        /// The least corner comes first. The winding is kept, since the page tells ceilings from floors by it.
        std::array<Corner, 3> corners{};
        /// The numbers of its level file, of its piece, and of the set of sublevels that were baked against it.
        std::uint32_t file = 0;
        std::uint32_t piece = 0;
        std::uint32_t sublevels = 0;
        /// Bit (agent % 32) is set for each agent that collides with the triangle.
        std::uint32_t agents = 0;

        friend auto operator<=>(const Face&, const Face&) = default;
    };

    ViewedTriangles(const Bounds& within, double first_grid) : within_(within), first_grid_(first_grid) {}

    void add(const Snapshot& world, std::size_t agent) {
        unwrap(for_each_triangle(world, within_, [&](const CollisionTriangle& found) {
            const auto& [a, b, c] = found.triangle;
            Face face{{placed(a), placed(b), placed(c)},
                      files_.number_of(std::string(found.file)),
                      pieces_.number_of(std::string(found.piece)),
                      sets_.number_of({found.sublevel}),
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

    /// Leaves each face to the sublevels that draw it. A bake does not say whose a level file is, and a sublevel is
    /// baked against its neighbours' nearby triangles too. So a file goes to the sublevels that have all of it, and
    /// among those to one that is named after it. Where none has all of a file, each draws what it has.
    void give_files_to_owners(const std::vector<std::string>& names) {
        std::map<std::uint32_t, SublevelSet> owners;
        for (const Face& face : faces_) {
            const SublevelSet& baked = sets_[face.sublevels];
            std::erase_if(owners.try_emplace(face.file, baked).first->second,
                          [&](std::uint32_t sublevel) { return !std::ranges::binary_search(baked, sublevel); });
        }
        for (auto& [file, sublevels] : owners) {
            const std::string stem = utf8_of(path_from_utf8(files_[file]).stem());
            const auto named = std::ranges::find(sublevels, stem, [&](std::uint32_t at) { return names[at]; });
            if (named != sublevels.end()) sublevels = SublevelSet{*named};
        }
        for (Face& face : faces_) {
            if (const SublevelSet& own = owners[face.file]; !own.empty()) face.sublevels = sets_.number_of(own);
        }
    }

    [[nodiscard]] const SublevelSet& set(std::uint32_t number) const { return sets_[number]; }
    [[nodiscard]] const std::string& piece(std::uint32_t number) const { return pieces_[number]; }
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
        std::ranges::rotate(face.corners, std::ranges::min_element(face.corners));
        const auto& [a, b, c] = face.corners;
        return a != b && b != c && c != a;
    }

    void merge_repeats() {
        std::sort(faces_.begin(), faces_.end());
        std::size_t count = 0;
        for (const Face& face : faces_) {
            if (count > 0 && faces_[count - 1].corners == face.corners && faces_[count - 1].file == face.file &&
                faces_[count - 1].piece == face.piece) {
                Face& kept = faces_[count - 1];
                kept.agents |= face.agents;
                SublevelSet both;
                std::ranges::set_union(sets_[kept.sublevels], sets_[face.sublevels], std::back_inserter(both));
                kept.sublevels = sets_.number_of(both);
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
    Numbering<std::string> files_;
    Numbering<std::string> pieces_;
    Numbering<SublevelSet> sets_;
};

Json indexed_triangles(const ViewedTriangles& triangles) {
    const std::vector<ViewedTriangles::Face>& faces = triangles.faces();
    std::vector<ViewedTriangles::Corner> corners;
    for (const auto& face : faces) corners.insert(corners.end(), face.corners.begin(), face.corners.end());
    std::sort(corners.begin(), corners.end());
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());

    std::map<std::array<std::uint32_t, 3>, std::vector<std::uint32_t>> groups;
    for (const auto& face : faces) {
        std::vector<std::uint32_t>& indices = groups[{face.sublevels, face.agents, face.piece}];
        for (const auto& corner : face.corners) {
            const auto found = std::lower_bound(corners.begin(), corners.end(), corner);
            indices.push_back(static_cast<std::uint32_t>(found - corners.begin()));
        }
    }
    Json::Array parts;
    for (const auto& [key, indices] : groups) {
        const auto& [sublevels, agents, piece] = key;
        parts.emplace_back(Json::Object{{"sublevels", triangles.set(sublevels)},
                                        {"agents", agents},
                                        {"piece", triangles.piece(piece)},
                                        {"indices", base64(std::as_bytes(std::span(indices)))}});
    }
    return Json::Object{{"corners", base64(std::as_bytes(std::span(corners)))}, {"parts", std::move(parts)}};
}

}  // namespace

PackedGeometry pack_geometry(std::span<const Snapshot> agents, const Bounds& within) {
    ViewedTriangles triangles(within, agents.front().agent().voxel_size / 4);
    for (std::size_t agent = 0; agent < agents.size(); ++agent) triangles.add(agents[agent], agent);
    triangles.reduce();
    triangles.give_files_to_owners(agents.front().sublevels());
    return {indexed_triangles(triangles), triangles.grid()};
}

}  // namespace nav::tools

#include <algorithm>
#include <map>

#include "authoring/import/collision_names.h"
#include "authoring/import/convex_hull.h"
#include "authoring/import/round_shapes.h"
#include "geometry/distance.h"
#include "support/catch.h"
#include "support/scenes.h"

namespace nav::detail {
namespace {

Triangle face_of(const Mesh& mesh, const std::array<std::uint32_t, 3>& corners) {
    return {mesh.vertices[corners[0]], mesh.vertices[corners[1]], mesh.vertices[corners[2]]};
}

bool is_closed(const Mesh& mesh) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
    for (const auto& corners : mesh.triangles) {
        for (int i = 0; i < 3; ++i) {
            ++edges[{corners[i], corners[(i + 1) % 3]}];
            --edges[{corners[(i + 1) % 3], corners[i]}];
        }
    }
    return std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; });
}

TEST_CASE("a hull is closed, and has every point behind every face") {
    test::Random random(16);
    for (int round = 0; round < 60; ++round) {
        // Points on a coarse grid give many ties, and those on a sphere are all corners.
        std::vector<Vec3> points(20 + random.below(200));
        for (Vec3& point : points) {
            point = round % 3 == 0 ? random.direction() : random.point_in({{-2, -2, -2}, {2, 2, 2}});
            if (round % 3 == 1) point = {std::round(point.x), std::round(point.y), std::round(point.z)};
        }
        const Mesh hull = convex_hull(points);
        REQUIRE(is_closed(hull));
        double farthest = 0;
        for (const auto& corners : hull.triangles) {
            const Triangle face = face_of(hull, corners);
            const Vec3 outwards = normal_of(face) / length(normal_of(face));
            for (const Vec3& point : points) farthest = std::max(farthest, dot(point - face.a, outwards));
        }
        CHECK(farthest < 1e-4);
    }
}

TEST_CASE("points in a plane have a polygon as their hull, and those on a line a segment") {
    const Mesh square =
        convex_hull(std::vector<Vec3>{{0, 5, 0}, {1, 5, 1}, {2, 5, 0}, {0, 5, 2}, {2, 5, 2}, {1, 5, 0}});
    double area = 0;
    for (const auto& corners : square.triangles) area += length(normal_of(face_of(square, corners))) / 2;
    CHECK(area == 4);
    CHECK(vertex_bounds(convex_hull(std::vector<Vec3>{{1, 1, 1}, {3, 3, 3}, {2, 2, 2}})) ==
          Bounds{{1, 1, 1}, {3, 3, 3}});
    CHECK(convex_hull(std::vector<Vec3>{{1, 2, 3}}).triangles.size() == 1);
}

TEST_CASE("a round shape errs outwards, by about a hundredth of its radius") {
    test::Random random(17);
    for (int round = 0; round < 40; ++round) {
        const double height = round < 4 ? 0 : random.between(0.1, 20);
        const double bottom = random.between(0.1, 3);
        const double top = round % 2 == 0 ? bottom : random.between(0, 3);
        const bool is_capsule = round < 30;
        const Mesh mesh = (is_capsule ? capsule_surface : cylinder_surface)(height, bottom, top);
        REQUIRE(is_closed(mesh));
        // This is how far the true shape reaches in a direction.
        const auto support = [&](const Vec3& d) {
            const double across = is_capsule ? 1 : std::hypot(d.x, d.z);
            return std::max(bottom * across - d.y * height / 2, top * across + d.y * height / 2);
        };
        for (const auto& corners : mesh.triangles) {
            const Triangle face = face_of(mesh, corners);
            const Vec3 outwards = normal_of(face) / length(normal_of(face));
            const double slack = dot(face.a, outwards) - support(outwards);
            REQUIRE(slack > -1e-9);
            REQUIRE(slack < 0.01 * std::max(bottom, top));
        }
    }
}

TEST_CASE("Godot's suffixes are read as Godot reads them") {
    using Use = NameMeaning::Use;
    using Form = NameMeaning::Form;
    const auto meaning = [](std::string_view name) { return meaning_of_name(CollisionNaming::godot, name); };
    for (const char* name :
         {"Ramp-col", "Ramp_COL", "Ramp$col", "Ramp$col top", "Ramp-col.001", "Ramp-colonly2", "Ramp-Col_3"}) {
        CAPTURE(name);
        CHECK(meaning(name).use == Use::collides);
        CHECK(meaning(name).form == Form::triangles);
    }
    CHECK(meaning("Ramp-convcol").form == Form::hull);
    CHECK(meaning("Ramp$ConvColOnly.002").form == Form::hull);
    CHECK(meaning("Ramp-colonly.002").replaces.front() == "Ramp.002");
    CHECK(meaning("Guide-noimp").use == Use::removed);
    for (const char* name : {"Protocol", "Ramp-column", "col", "Ramp-col-b"}) CHECK(meaning(name).use == Use::drawn);
}

}  // namespace
}  // namespace nav::detail

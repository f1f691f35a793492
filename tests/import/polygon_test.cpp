#include "authoring/import/polygon.h"

#include <algorithm>
#include <map>
#include <numbers>
#include <numeric>
#include <random>
#include <vector>

#include "support/catch.h"

namespace nav::detail {
namespace {

/// Anticlockwise in the plane z = 0.
using Outline = std::vector<Vec3>;

/// Splits the outline as `place` puts it in space. The triangles tile it exactly if their edges cancel down to its
/// own, and none of them faces backwards.
template <class Place>
void check_tiling(const Outline& outline, const Place& place, double tolerance = 0) {
    const auto size = static_cast<std::uint32_t>(outline.size());
    Outline placed(size);
    std::ranges::transform(outline, placed.begin(), place);
    std::vector<std::uint32_t> corners(size);
    std::iota(corners.begin(), corners.end(), 0U);
    std::vector<std::array<std::uint32_t, 3>> triangles(size - 2);
    TriangulationEffort effort;
    const bool exact = triangulate(placed, corners, triangles, effort);

    std::map<std::pair<std::uint32_t, std::uint32_t>, int> edges;
    const auto add_edge = [&](std::uint32_t a, std::uint32_t b) { edges[std::minmax(a, b)] += a < b ? 1 : -1; };
    for (std::uint32_t i = 0; i < size; ++i) add_edge((i + 1) % size, i);
    double backward_area = 0;
    for (const auto& [a, b, c] : triangles) {
        add_edge(a, b);
        add_edge(b, c);
        add_edge(c, a);
        backward_area += std::max(0.0, -cross(outline[b] - outline[a], outline[c] - outline[a]).z);
    }
    REQUIRE(backward_area <= tolerance);
    REQUIRE(std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; }));
    REQUIRE(exact);
}

void check_in_many_places(const Outline& outline) {
    check_tiling(outline, [](const Vec3& p) { return p; });
    check_tiling(
        outline,
        [](const Vec3& p) {
            return Vec3{3e9, p.y - 1e9, p.x + 2e9};
        },
        1e-4);
    check_tiling(
        outline,
        [](const Vec3& p) {
            return Vec3{0.36, 0.48, 0.8} * p.x + Vec3{0.8, -0.6, 0} * p.y + Vec3{1e6, 7, -1e5};
        },
        1e-4);
}

/// Walks round a random tree of grid cells. Where two branches lie side by side they leave a slit of no width, and
/// where they close a ring, a bridged hole.
Outline maze_outline(std::mt19937& random, int cells) {
    Outline outline{{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    std::vector<Vec3> filled{{0.5, 0.5}};
    while (std::ssize(filled) < cells) {
        const auto edge = static_cast<std::ptrdiff_t>(random() % outline.size());
        const Vec3 a = outline[edge];
        const Vec3 b = outline[(edge + 1) % outline.size()];
        const Vec3 outwards{b.y - a.y, a.x - b.x};
        const Vec3 centre = (a + b + outwards) / 2;
        if (std::ranges::count(filled, centre) != 0) continue;
        filled.push_back(centre);
        outline.insert(outline.begin() + edge + 1, {a + outwards, b + outwards});
    }
    return outline;
}

Outline star_outline(std::mt19937& random, int size, double roughness) {
    Outline outline;
    for (int i = 0; i < size; ++i) {
        const double angle = 2 * std::numbers::pi * i / size;
        const double radius = 10 - roughness * static_cast<double>(random() % 1000) / 1000;
        outline.push_back({radius * std::cos(angle), radius * std::sin(angle)});
    }
    return outline;
}

TEST_CASE("awkward polygons are tiled from any first corner") {
    Outline outline =
        GENERATE(Outline{{0, 0}, {4, 2}, {0, 4}, {1, 2}},                                                  // dart
                 Outline{{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}},          // repeats
                 Outline{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}},  // hole
                 Outline{{0, 0}, {2, 0}, {2, 1}, {5, 1}, {2, 1}, {2, 2}, {0, 2}},                          // spike
                 Outline{{0, 0}, {4, 0}, {4, 4}, {2, 0}, {0, 4}},                                          // pinch
                 Outline{{0, 0}, {1, 1}, {3, 1}, {4, 0}, {4, 2}, {3, 1}, {1, 1}, {0, 2}},                  // islands
                 Outline{{0, 0}, {1, 0}, {2, 0}, {3, 0}});                                                 // no area
    for (std::size_t turn = 0; turn < outline.size(); ++turn) {
        CAPTURE(outline.size(), turn);
        check_in_many_places(outline);
        std::ranges::rotate(outline, outline.begin() + 1);
    }
}

TEST_CASE("random stars and mazes are tiled") {
    for (int seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        check_in_many_places(star_outline(random, 4 + seed % 50, 9));
        Outline maze = maze_outline(random, 2 + seed % 60);
        check_in_many_places(maze);
        // Without the corners along straight walls, others touch those walls in the middle.
        for (std::size_t i = maze.size() - 2; i > 0; --i) {
            if (dot(maze[i] - maze[i - 1], maze[i + 1] - maze[i]) > 0)
                maze.erase(maze.begin() + static_cast<std::ptrdiff_t>(i));
        }
        check_in_many_places(maze);
    }
}

TEST_CASE("very large polygons are tiled") {
    std::mt19937 random(1);
    const auto unmoved = [](const Vec3& p) { return p; };
    check_tiling(star_outline(random, 20'000, 0), unmoved);
    check_tiling(star_outline(random, 5'000, 9), unmoved);

    constexpr int steps = 5'000;
    Outline spiral(std::size_t{2} * steps);
    for (int i = 0; i < steps; ++i) {
        const double angle = i * 0.1;
        const Vec3 outwards{std::cos(angle), std::sin(angle)};
        spiral[i] = outwards * (angle + 8);
        spiral[2 * steps - 1 - i] = outwards * (angle + 5);
    }
    check_tiling(spiral, unmoved);
}

TEST_CASE("a polygon that crosses itself is reported") {
    const Outline bow_tie{{0, 0}, {4, 4}, {4, 0}, {0, 2}};
    std::array<std::array<std::uint32_t, 3>, 2> triangles{};
    TriangulationEffort effort;
    CHECK(!triangulate(bow_tie, std::array<std::uint32_t, 4>{0, 1, 2, 3}, triangles, effort));
}

}  // namespace
}  // namespace nav::detail

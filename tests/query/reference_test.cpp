#include "support/reference.h"

#include "support/catch.h"
#include "support/scenes.h"

// The other tests here are only as good as these references.

namespace nav::test {

TEST_CASE("reference distances match figures worked by hand") {
    const Triangle floor{{0, 0, 0}, {8, 0, 0}, {0, 0, 8}};
    CHECK(squared_distance(Vec3{1, 3, 1}, floor) == 9);
    CHECK(squared_distance(Vec3{5, 0, 5}, floor) == 2);
    CHECK(squared_distance(Vec3{-3, 4, 0}, floor) == 25);
    CHECK(squared_distance({1, -1, 1}, {1, 1, 1}, floor) == 0);
    CHECK(squared_distance({4, -9, -2}, {4, 9, -2}, floor) == 4);
    CHECK(squared_distance(Bounds{{1, -1, 1}, {2, 1, 2}}, floor) == 0);
    CHECK(squared_distance(Bounds{{-9, -9, -9}, {9, 9, 9}}, floor) == 0);
    CHECK(squared_distance(Bounds{{3, 0.25, 4}, {4, 1, 5}}, floor) == 0.0625);
    CHECK(clearance_of(std::vector<Vec3>{{1, 5, 1}, {1, 2, 1}, {20, 9, 1}}, {&floor, 1}, 3) == 2);
}

TEST_CASE("reference distances agree with dense samples") {
    Random random(1);
    const Bounds space{{-2, -2, -2}, {2, 2, 2}};
    const Bounds cube{{0, 0, 0}, {1, 1, 1}};
    constexpr int steps = 40;
    for (const Triangle& triangle : random_soup(random, space, 150, 4)) {
        const Vec3 from = random.point_in(space);
        const Vec3 to = random.point_in(space);
        double to_cube = Bounds::infinity;
        double to_segment = Bounds::infinity;
        for (int i = 0; i <= steps; ++i) {
            to_segment = std::min(to_segment, std::sqrt(squared_distance(from + (to - from) * i / steps, triangle)));
            for (int j = 0; i + j <= steps; ++j) {
                const Vec3 p = (triangle.a * i + triangle.b * j + triangle.c * (steps - i - j)) / steps;
                const Vec3 held{std::clamp(p.x, 0.0, 1.0), std::clamp(p.y, 0.0, 1.0), std::clamp(p.z, 0.0, 1.0)};
                to_cube = std::min(to_cube, distance(p, held));
            }
        }
        for (const double excess : {to_cube - std::sqrt(squared_distance(cube, triangle)),
                                    to_segment - std::sqrt(squared_distance(from, to, triangle))}) {
            CHECK(excess > -1e-9);
            CHECK(excess < 4.0 / steps);
        }
    }
}

TEST_CASE("the reference grid joins voxels through faces only") {
    Grid grid({{0, 0, 0}, {2, 2, 1}}, 1);
    const std::vector<Vec3> diagonal{{0.5, 0.5, 0.5}, {1.5, 1.5, 0.5}};
    grid.block({1, 0, 0});
    CHECK(grid.admits(diagonal));
    CHECK_FALSE(grid.admits(std::vector<Vec3>{{0.5, 0.5, 0.5}, {1.5, 1.49, 0.5}}));
    CHECK_FALSE(grid.admits(std::vector<Vec3>{{0.5, 0.5, 0.5}, {0.5, 0.5, 1.01}}));
    CHECK(grid.flood_fill() == std::vector<std::uint32_t>{1, 0, 1, 1});
    grid.block({0, 1, 0});
    CHECK_FALSE(grid.admits(diagonal));
    CHECK_FALSE(grid.admits(std::vector<Vec3>{diagonal[0], {1, 1, 0.5}, diagonal[1]}));
    CHECK(grid.flood_fill() == std::vector<std::uint32_t>{1, 0, 0, 2});
}

}  // namespace nav::test

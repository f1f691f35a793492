#include "geometry/distance.h"

#include "geometry/morton.h"
#include "support/catch.h"
#include "support/reference.h"
#include "support/scenes.h"

namespace nav::detail {

TEST_CASE("a segment's closest approach to a triangle matches the reference") {
    test::Random random(11);
    const Bounds room{{-4, -4, -4}, {4, 4, 4}};
    for (const Triangle& triangle : test::random_soup(random, room, 3000, 6)) {
        const Vec3 a = random.point_in(room);
        // Segments of no length, parallel to an edge, and anywhere.
        for (const Vec3& b : {a, a + (triangle.b - triangle.a), random.point_in(room)}) {
            const Approach approach = closest_approach(a, b, triangle);
            REQUIRE(approach.distance == Approx(std::sqrt(test::squared_distance(a, b, triangle))).margin(1e-6));
            REQUIRE(distance_to(lerp(a, b, approach.along), triangle) == Approx(approach.distance).margin(1e-6));
        }
    }
}

TEST_CASE("tile codes interleave bits and span the whole lattice") {
    CHECK(morton_code({0b01, 0b10, 0b11}) == 0b110'101);
    CHECK(tile_code(root_origin) == 0);
    CHECK(tile_code({voxel_limit - 1, voxel_limit - 1, voxel_limit - 1}) == codes_in_node(root_shift) - 1);
    CHECK(tile_origin(tile_code({-1, 64, 1'000'001})) == Voxel{-64, 64, 1'000'000});
}

}  // namespace nav::detail

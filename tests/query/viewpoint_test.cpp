// Holds what a viewpoint says of points, and its proofs for slabs, to a test of each line against every triangle.
#include "query/nearest/viewpoint.h"

#include "base/failure.h"
#include "nav/edit.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::Slab;

/// A wall across x of `cells` by `cells` squares, each 1 wide. It is flat on one half and rough on the other, and lacks
/// a few triangles.
Triangles pierced_wall(Random& random, int cells) {
    std::vector<Vec3> corners;
    for (int y = 0; y <= cells; ++y) {
        for (int z = 0; z <= cells; ++z)
            corners.push_back({z < cells / 2 ? 20 : random.between(19, 21), 1.0 * y, 1.0 * z});
    }
    Triangles wall;
    for (int y = 0; y < cells; ++y) {
        for (int z = 0; z < cells; ++z) {
            const auto at = [&](int up, int across) { return corners[(y + up) * (cells + 1) + z + across]; };
            // The two are wound opposite ways.
            if (random.below(40) != 0) wall.push_back({at(0, 0), at(1, 0), at(1, 1)});
            if (random.below(40) != 0) wall.push_back({at(0, 0), at(0, 1), at(1, 1)});
        }
    }
    return wall;
}

Vec3 point_of(const Slab& slab, Random& random, bool on_a_corner) {
    Vec3 offset = random.point_in({slab.half * -1, slab.half});
    for (int axis = 0; axis < 3 && on_a_corner; ++axis) offset[axis] = std::copysign(slab.half[axis], offset[axis]);
    offset[slab.up] += dot(slab.tilt, offset);
    return slab.centre + offset;
}

Slab random_slab(Random& random, int number) {
    Slab slab{random.point_in({{-6, -6, -6}, {6, 6, 6}}), random.point_in({{}, {4, 4, 4}}), {}, number % 3};
    if (number % 2 == 0) slab.tilt = random.point_in({{-1, -1, -1}, {1, 1, 1}});
    slab.tilt[slab.up] = 0;
    return slab;
}

bool is_in(const Slab& slab, const Vec3& point) {
    Vec3 offset = point - slab.centre;
    offset[slab.up] -= dot(slab.tilt, offset);
    return Bounds{slab.half * -1, slab.half}.grown(1e-9).contains(offset);
}

TEST_CASE("a clipped slab has all that the slab has in the box, and nothing from outside the slab") {
    Random random(3);
    int kept = 0;
    for (int i = 0; i < 300; ++i) {
        const Slab slab = random_slab(random, i);
        const Vec3 corner = slab.centre + random.point_in({{-6, -6, -6}, {1, 1, 1}});
        const Bounds box{corner, corner + random.point_in({{}, {8, 8, 8}})};
        const Slab part = slab.clipped(box);
        CHECK(is_in(slab, slab.point_near(corner)));
        for (int sample = 0; sample < 20; ++sample) {
            CAPTURE(i, sample);
            const Vec3 point = point_of(slab, random, false);
            kept += box.contains(point) ? 1 : 0;
            REQUIRE((!box.contains(point) || is_in(part, point)));
            REQUIRE(is_in(slab, point_of(part, random, true)));
        }
    }
    CHECK(kept > 300);
}

TEST_CASE("a shadow may touch every slab of which it holds a point, and few others") {
    Random random(4);
    int touched = 0;
    int suspected = 0;
    for (int i = 0; i < 1500; ++i) {
        const Slab slab = random_slab(random, i);
        const Vec3 middle = slab.centre * random.between(0.3, 1.3) + random.point_in({{-3, -3, -3}, {3, 3, 3}});
        const auto corner = [&] { return middle + random.point_in({{-2, -2, -2}, {2, 2, 2}}); };
        const Triangle triangle{corner(), corner(), corner()};
        const detail::Shadow shadow = detail::Shadow::of(triangle).value();
        bool holds_one = false;
        // Points of the slab find a broad shadow, and points behind the triangle's edges a narrow one.
        const std::array rim{triangle.a, triangle.b, triangle.c, triangle.a};
        for (int sample = 0; sample < 400 && !holds_one; ++sample) {
            const Vec3 on_edge = detail::lerp(rim[sample % 3], rim[sample % 3 + 1], random.between(0, 1));
            holds_one =
                shadow.holds(point_of(slab, random, sample < 30)) || is_in(slab, on_edge * random.between(1, 4));
        }
        CAPTURE(i);
        REQUIRE((!holds_one || shadow.may_touch(slab)));
        touched += holds_one ? 1 : 0;
        suspected += shadow.may_touch(slab) ? 1 : 0;
    }
    CHECK(touched > 200);
    CHECK(suspected < 1.2 * touched);
}

TEST_CASE("a viewpoint sees what the triangles show, and its proofs hold all through a slab") {
    // The wall fills more pages than one node of the tree holds.
    constexpr int cells = 68;
    constexpr Bounds room{{0, 0, 0}, {40, cells, cells}};
    Random random(23);
    Triangles triangles = pierced_wall(random, cells);
    std::ranges::copy(random_soup(random, room, 60, 8), std::back_inserter(triangles));
    const Snapshot world = bake_world({.radius = 1, .voxel_size = 2}, {room}, triangles);
    int all_seen = 0;
    int none_seen = 0;
    // It outlives the slabs, the eyes and the times that they forget, and must do no harm.
    detail::ShadowId suspect = detail::no_shadow;
    for (int view = 0; view < 6; ++view) {
        // A whole eye is level with the sides of many boxes.
        const Vec3 eye = view % 2 == 0 ? Vec3{6, 30, 10.0 * view + 8} : random.point_in(room);
        detail::Viewpoint viewpoint(detail::Access::state(world), eye / 2, view < 4 ? 1 << 25 : 20'000);
        for (int i = 0; i < 100; ++i) {
            CAPTURE(view, i);
            Slab slab{random.point_in(room), random.point_in({{}, {2, 2, 2}})};
            if (i % 3 == 0) slab = {slab.centre, slab.half, {random.between(-1, 1), 0, random.between(-1, 1)}, 1};
            if (i % 5 == 0) slab.centre.y = eye.y + slab.half.y + 1e-7;
            const Slab in_voxels{slab.centre / 2, slab.half / 2, slab.tilt, slab.up};
            const bool is_all_seen = viewpoint.sees_all_of(in_voxels, suspect);
            const bool is_none_seen = viewpoint.sees_none_of(in_voxels, random.point_in(room) / 2);
            all_seen += is_all_seen ? 1 : 0;
            none_seen += is_none_seen ? 1 : 0;
            // The viewpoint's own word on a point is held to the triangles, and is then quick enough to sample with.
            const Vec3 point = point_of(slab, random, false);
            CHECK(viewpoint.sees(point / 2) != is_parted(triangles, eye, point));
            int seen = 0;
            for (int sample = 0; sample < 60 && (is_all_seen || is_none_seen); ++sample)
                seen += viewpoint.sees(point_of(in_voxels, random, sample < 20)) ? 1 : 0;
            CHECK(seen == (is_all_seen ? 60 : 0));
        }
    }
    CHECK((all_seen > 100 && none_seen > 30));
}

TEST_CASE("a viewpoint finds any of many obstacles in its way") {
    World world = bake_living_world(unit_agent(), {{{0, 0, 0}, {20, 10, 90}}}, {});
    const auto ball = [](int number) { return Vec3{10, 5, 3 + 2.0 * number}; };
    detail::unwrap(world.edit([&](Edit& edit) {
        for (int i = 0; i < 40; ++i) edit.block(Obstacle::sphere(ball(i), 0.1));
    }));
    const Snapshot snapshot = world.snapshot();
    const Vec3 eye{2, 5, 40};
    detail::Viewpoint viewpoint(detail::Access::state(snapshot), eye);
    detail::ShadowId suspect = detail::no_shadow;
    for (int i = 0; i < 40; ++i) {
        const Vec3 behind = detail::lerp(eye, ball(i), 1.5);
        CHECK_FALSE(viewpoint.sees(behind));
        CHECK_FALSE(viewpoint.sees_all_of({behind, {1, 1, 1}}, suspect));
        CHECK(viewpoint.sees(behind + Vec3{0, 1, 0}));
        CHECK(viewpoint.sees_all_of({behind + Vec3{0, 3, 0}, {1, 1, 1}}, suspect));
    }
}

}  // namespace
}  // namespace nav::test

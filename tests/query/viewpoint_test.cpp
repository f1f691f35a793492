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
            const bool is_all_seen = viewpoint.sees_all_of(in_voxels);
            const bool is_none_seen = viewpoint.sees_none_of(in_voxels);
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
    for (int i = 0; i < 40; ++i) {
        const Vec3 behind = detail::lerp(eye, ball(i), 1.5);
        CHECK_FALSE(viewpoint.sees(behind));
        CHECK_FALSE(viewpoint.sees_all_of({behind, {1, 1, 1}}));
        CHECK(viewpoint.sees(behind + Vec3{0, 1, 0}));
        CHECK(viewpoint.sees_all_of({behind + Vec3{0, 3, 0}, {1, 1, 1}}));
    }
}

}  // namespace
}  // namespace nav::test

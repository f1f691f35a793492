#include "world/shapes.h"

#include "base/failure.h"
#include "nav/spatial.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::unwrap;

TEST_CASE("each shape blocks all that is too near it, and at most 2% more than baking it would") {
    Random random(170);
    const Bounds volume{{-14, -14, -14}, {14, 14, 14}};
    for (int round = 0; round < (sanitized() ? 6 : 36); ++round) {
        const AgentProfile agent{.radius = round % 2 == 0 ? 0.5 : 1.3, .voxel_size = 1};
        const std::size_t kind = round / 2 % 3;
        const TrueShape shape = random_shape(random, random.point_in({{-2, -2, -2}, {2, 2, 2}}), 7, kind);
        CAPTURE(round, kind);
        World world = bake_living_world(agent, {volume}, {});
        unwrap(world.edit([&](Edit& edit) { edit.block(shape.obstacle); }));
        const Grid blocked = read_voxels(world.snapshot(), volume);
        Grid exact(volume, 1);
        exact.block_near(shape.triangles, agent.radius + shape.obstacle.radius - 1e-9);
        std::size_t missed = 0;
        for (std::size_t i = 0; i < exact.size(); ++i)
            missed += exact.blocked(exact.cell(i)) && !blocked.blocked(exact.cell(i)) ? 1 : 0;
        CHECK(missed == 0);

        const Grid baked = kind == 1 ? exact : read_voxels(bake_world(agent, {volume}, shape.triangles), volume);
        // A baked box is hollow, and its inside is of no use.
        const std::vector<std::uint32_t> parts = baked.flood_fill();
        const auto shut = kind == 0 ? parts.size() - std::ranges::count(parts, parts.front()) : baked.blocked_count();
        CHECK(static_cast<double>(blocked.blocked_count()) <= 1.02 * static_cast<double>(shut));
    }
}

TEST_CASE("a ray stops at the true surface of each shape") {
    Random random(171);
    for (int round = 0; round < 30; ++round) {
        const TrueShape shape = random_shape(random, {}, 6, round % 3);
        World world = bake_living_world(unit_agent(), {Bounds{{}, {}}.grown(30)}, {});
        unwrap(world.edit([&](Edit& edit) { edit.block(shape.obstacle); }));
        for (int ray = 0; ray < 20; ++ray) {
            const Vec3 from = random.direction() * 25;
            const Vec3 to = random.point_in(Bounds{{}, {}}.grown(3)) * 2 - from * 0.9;
            for (const Sight sight : {Sight::ray, Sight::sphere}) {
                const double margin = sight == Sight::ray ? 0 : 0.5;
                const RayCast cast = unwrap(raycast(world.snapshot(), from, to, sight));
                CHECK(shape.clearance(std::array{from, cast.point}) >= margin - 1e-4);
                if (cast.stop == RayCast::Stop::geometry)
                    CHECK(shape.clearance(std::array{cast.point, cast.point}) <= margin + 1e-4);
            }
        }
    }
}

TEST_CASE("a bad shape is refused with its cause") {
    World world = bake_living_world(unit_agent(), {Bounds{{}, {}}.grown(1e5)}, {});
    const ObstacleMesh mesh(Triangles{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}});
    const std::vector<std::pair<Obstacle, std::string>> faults{
        {Obstacle::turned_box({{}, {1, 1, 1}}, Rotation::quaternion(1, 1, 0, 0)), "a quaternion of length 1"},
        {Obstacle::capsule({}, {std::nan(""), 0, 0}, 1), "must be finite"},
        {Obstacle::capsule({}, {1, 0, 0}, -1), "radius must be 0 or more"},
        {Obstacle::surface({}), "has no triangles"},
        {Obstacle::surface(mesh, {}, {}, {1, 0, 1}), "a scale of 0"},
        {Obstacle::surface(mesh, {}, Rotation::degrees({30, 30, 0}), {1e5, 1e5, 1e5}), "the limit is"}};
    for (const auto& fault : faults)
        CHECK_THROWS_WITH(unwrap(world.edit([&](Edit& edit) { edit.block(fault.first); })),
                          ContainsSubstring(fault.second));
    CHECK(world.snapshot().revision() == 1);
}

}  // namespace
}  // namespace nav::test

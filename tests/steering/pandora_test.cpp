#include "nav/spatial.h"
#include "steering/rig.h"
#include "support/files.h"
#include "world/graph/world_state.h"

namespace nav::test {

TEST_CASE("Of 1,000 agents on pandora, 99% arrive and none leaves free space", "[data]") {
    const auto data = data_dir();
    if (!data) return;
    const AgentProfile profile{.radius = 2, .voxel_size = 4};
    const Snapshot world =
        bake_world(profile, {{{-736, 0, -416}, {736, 448, 416}}}, read_level(*data / "levels/pandora.obj"));
    const std::uint32_t count = sanitized() ? 30 : 1'000;
    const Vec3 inside = read_scenarios(*data / "scenarios/pandora.scen").front().from;
    const std::vector<Vec3> ends = unwrap(random_points(world, {.count = 2 * count, .from = inside})).points;
    REQUIRE(ends.size() == 2 * count);

    Crowd crowd = unwrap(Crowd::create(world));
    std::map<AgentId, Vec3> flying;
    for (std::uint32_t i = 0; i < count; ++i) {
        const AgentId id = unwrap(crowd.add({.position = ends[i], .speed = 80}));
        unwrap(crowd.go(id, {.target = ends[count + i]}));
        flying[id] = ends[i];
    }
    const detail::CellMap& cells = detail::Access::state(world).cells;
    for (int tick = 0; tick < 1'500 && !flying.empty(); ++tick) {
        unwrap(crowd.tick(world, 0.1));
        for (auto& [id, last] : flying) {
            const Vec3 from = std::exchange(last, crowd.agent(id)->position);
            if (!detail::keeps_to_free_voxels(cells, from / profile.voxel_size, last / profile.voxel_size))
                FAIL("left free space from " << from << " to " << last);
        }
        std::erase_if(flying, [&](const auto& each) {
            const AgentView& view = *crowd.agent(each.first);
            return view.arrived() && distance(view.position, std::get<Vec3>(view.query->target)) <= profile.radius;
        });
    }
    CHECK(100 * flying.size() <= count);
}

}  // namespace nav::test

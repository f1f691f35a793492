#include <atomic>
#include <thread>

#include "heap_count.h"
#include "nav/flow_field.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

constexpr Bounds flow_hall{{0, 0, 0}, {100, 12, 12}};
constexpr Vec3 flow_hall_goal{2, 2, 2};

World bake_flow_hall() {
    Triangles walls;
    add_wall(walls, {{30, -1, -1}, {30, 13, 13}}, {{0, 6, 6}, {0, 11, 11}});
    const Annotations pool{.modifiers = {{.volume = {{70, 0, 0}, {100, 12, 12}}, .medium = "water"}},
                           .rules = {{.from = "air", .to = "water", .action = "pass the surface of the pool"}}};
    return bake_living_world(unit_agent(), {flow_hall}, walls, pool);
}

}  // namespace

TEST_CASE("sampling a flow field allocates nothing", "[flow]") {
    FlowField field = *FlowField::create(bake_flow_hall().snapshot(), flow_hall_goal);
    field.grow();
    Random random(1);
    int with_transition = 0;
    const std::size_t before = heap_allocations();
    for (int i = 0; i < 200; ++i) {
        if (field.sample(random.point_in(flow_hall.grown(1))).transition != nullptr) ++with_transition;
    }
    const std::size_t allocations = heap_allocations() - before;
    CHECK(allocations == 0);
    CHECK(with_transition > 0);
}

TEST_CASE("threads share, grow and sample cached flow fields as revisions pass", "[flow][threads]") {
    World world = bake_flow_hall();
    FlowField alone = *FlowField::create(world.snapshot(), flow_hall_goal);
    alone.grow();
    FlowCache cache(2);
    std::atomic<int> wrong = 0;
    const auto guide_agents = [&](std::uint64_t seed) {
        Random random(seed);
        for (int i = 0; i < 60; ++i) {
            const std::array at{random.point_in(flow_hall)};
            FlowField field = cache.acquire(world.snapshot(), flow_hall_goal)->field;
            while (field.sample(at[0]).status == PathStatus::over_budget) field.grow(3, at);
            const FlowSample sample = field.sample(at[0]);
            if (sample.waypoint != alone.sample(at[0]).waypoint || sample.cost != alone.sample(at[0]).cost) ++wrong;
            if (!cache.acquire(world.snapshot(), {3.0 + static_cast<double>(random.below(2)), 2, 2})) ++wrong;
        }
    };
    std::vector<std::thread> threads;
    threads.reserve(3);
    for (std::uint64_t seed = 0; seed < 3; ++seed) threads.emplace_back(guide_agents, seed);
    for (int i = 0; i < 20; ++i) {
        if (!world.edit([&](Edit& edit) { edit.block(Obstacle::voxel({1000.0 + i, 0, 0})); })) ++wrong;
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(wrong == 0);
}

}  // namespace nav::test

#include "heap_count.h"
#include "steering/rig.h"

namespace nav::test {

TEST_CASE("once a crowd has its guides, its ticks allocate nothing") {
    Rig rig(Rig::wall(), {.work_per_tick = 0});
    for (int i = 0; i < 20; ++i) {
        const AgentId id =
            rig.send({4, 2 + 0.5 * i, 8}, {.target = Rig::east, .guide = i < 10 ? Guide::path : Guide::flow_field});
        if (i % 4 == 0) unwrap(rig.crowd.join(id, {1, {0, 0.5 * i, 0}}));
    }
    rig.tick();
    rig.tick();
    const Snapshot world = rig.world.snapshot();
    const std::size_t before = heap_allocations();
    for (int i = 0; i < 300; ++i) unwrap(rig.crowd.tick(world, 0.1));
    CHECK(heap_allocations() == before);
    CHECK(rig.all_arrived());
}

}  // namespace nav::test

#include "base/failure.h"
#include "heap_count.h"
#include "nav/inspect.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {

TEST_CASE("the memory report is within 5% of the heap for a world of entities") {
    Random random(4);
    const std::size_t before = live_heap_bytes();
    World world = detail::unwrap(World::create(unit_agent()));
    const bool added = static_cast<bool>(world.edit([&](Edit& edit) {
        for (std::size_t i = 0; i < 1000; ++i) {
            edit.add_entity({random.point_in({{0, 0, 0}, {500, 500, 500}}),
                             {{"name", std::string(i % 90, 'n')}, {"a property with a long name", true}}});
        }
    }));
    const std::size_t allocated = live_heap_bytes() - before;
    REQUIRE(added);
    const MemoryUse total = report_memory(world.snapshot()).total;
    CHECK(static_cast<double>(total.resident_bytes) == Approx(allocated).epsilon(0.05));
    CHECK(std::ranges::find(total.structures, "entities", &StructureBytes::name)->count == 1000);
}

}  // namespace nav::test

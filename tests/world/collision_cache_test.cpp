#include <thread>

#include "authoring/bake/world_baker.h"
#include "base/failure.h"
#include "heap_count.h"
#include "nav/inspect.h"
#include "nav/spatial.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/levels.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::unwrap;

/// Returns how far each of some seeded rays gets among the triangles.
std::vector<double> cast_rays(const Snapshot& world, const Bounds& volume) {
    Random random(2);
    std::vector<double> distances(150);
    for (double& each : distances) {
        const Vec3 from = random.point_in(volume);
        each = unwrap(raycast(world, from, from + (random.point_in(volume) - from) * 0.3, Sight::ray)).distance;
    }
    return distances;
}

}  // namespace

TEST_CASE("a limit on the collision cache bounds its memory and changes no answer", "[threads]") {
    const TempDir folder;
    const Bounds volume{{0, 0, 0}, {60, 30, 30}};
    Random random(1);
    const std::filesystem::path level = folder.write("soup.obj", obj_text(random_soup(random, volume, 8000, 1)));
    detail::WorldSpec spec{.agents = {{.radius = 0.5, .voxel_size = 2}}};
    spec.sublevels.push_back({"west", {{level}}, {{{0, 0, 0}, {30, 30, 30}}}});
    spec.sublevels.push_back({"east", {}, {{{30, 0, 0}, {60, 30, 30}}}});
    detail::bake_world(spec, folder / "baked", {.threads = 1});

    const Snapshot whole = unwrap(World::open(folder / "baked")).snapshot();
    std::size_t before = live_heap_bytes();
    const std::vector<double> expected = cast_rays(whole, volume);
    const auto all_bytes = static_cast<double>(live_heap_bytes() - before);
    CHECK(static_cast<double>(report_memory(whole).total.collision_resident_bytes) == Approx(all_bytes).epsilon(0.05));

    const std::uint64_t limit = GENERATE(1, 150'000);
    REQUIRE(all_bytes > 3.0 * static_cast<double>(limit));
    World world = unwrap(World::open(folder / "baked", {.collision_cache = limit}));
    before = live_heap_bytes();
    CHECK(cast_rays(world.snapshot(), volume) == expected);
    CHECK(live_heap_bytes() < before + limit + 1000);

    std::vector<double> beside;
    std::thread other([&, snapshot = world.snapshot()] { beside = cast_rays(snapshot, volume); });
    unwrap(world.unload({"east"}));
    unwrap(world.load({"east"}));
    CHECK(cast_rays(world.snapshot(), volume) == expected);
    other.join();
    CHECK(beside == expected);
}

}  // namespace nav::test

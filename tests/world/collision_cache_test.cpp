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

const Bounds soup_volume{{0, 0, 0}, {60, 30, 30}};

/// Bakes two sublevels, which have some dozens of pages between them.
std::filesystem::path bake_soup(const TempDir& folder) {
    Random random(1);
    const std::filesystem::path level = folder.write("soup.obj", obj_text(random_soup(random, soup_volume, 8000, 1)));
    detail::WorldSpec spec{.agents = {{.radius = 0.5, .voxel_size = 2}}};
    spec.sublevels.push_back({"west", {{level}}, {{{0, 0, 0}, {30, 30, 30}}}});
    spec.sublevels.push_back({"east", {}, {{{30, 0, 0}, {60, 30, 30}}}});
    detail::bake_world(spec, folder / "baked", {.threads = 1});
    return folder / "baked";
}

}  // namespace

TEST_CASE("a limit on the collision cache bounds its memory and changes no answer") {
    const TempDir folder;
    const std::filesystem::path baked = bake_soup(folder);
    const Snapshot whole = unwrap(World::open(baked)).snapshot();
    std::size_t before = live_heap_bytes();
    const std::vector<double> expected = cast_rays(whole, soup_volume);
    const auto all_bytes = static_cast<double>(live_heap_bytes() - before);
    CHECK(static_cast<double>(report_memory(whole).total.collision_resident_bytes) == Approx(all_bytes).epsilon(0.05));

    const std::uint64_t limit = GENERATE(1, 150'000);
    REQUIRE(all_bytes > 3.0 * static_cast<double>(limit));
    const Snapshot limited = unwrap(World::open(baked, {.collision_cache = limit})).snapshot();
    before = live_heap_bytes();
    CHECK(cast_rays(limited, soup_volume) == expected);
    CHECK(live_heap_bytes() < before + limit + 1000);
}

TEST_CASE("threads share the collision cache while sublevels stream", "[threads]") {
    const TempDir folder;
    const std::filesystem::path baked = bake_soup(folder);
    const std::vector<double> expected = cast_rays(unwrap(World::open(baked)).snapshot(), soup_volume);
    const std::uint64_t limit = GENERATE(0, 150'000);
    World world = unwrap(World::open(baked, {.collision_cache = limit}));
    std::vector<double> beside;
    std::thread other([&, snapshot = world.snapshot()] { beside = cast_rays(snapshot, soup_volume); });
    unwrap(world.unload({"east"}));
    unwrap(world.load({"east"}));
    CHECK(cast_rays(world.snapshot(), soup_volume) == expected);
    other.join();
    CHECK(beside == expected);
}

}  // namespace nav::test

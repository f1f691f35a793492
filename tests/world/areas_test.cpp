#include "base/failure.h"
#include "nav/spatial.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

/// The modifiers over a point, applied one by one.
Location plainly_modified(std::span<const Modifier> modifiers, const Vec3& point) {
    Location expected{.medium = "air"};
    for (const Modifier& modifier : modifiers) {
        if (!modifier.volume.contains(point)) continue;
        expected.cost *= modifier.cost;
        if (!modifier.medium.empty()) expected.medium = modifier.medium;
        if (!modifier.area.empty()) expected.areas.push_back(modifier.area);
    }
    return expected;
}

TEST_CASE("a free voxel has the area that the modifiers over its centre make, and no voxel is lost") {
    Random random(GENERATE(1, 2, 3));
    const Bounds volume{{-100, 0, 0}, {300, 20, 20}};
    const Triangles scene = random_soup(random, {{-60, 0, 0}, {100, 20, 20}}, 30, 12);
    Annotations annotations;
    for (int i = 0; i < 24; ++i) {
        const Vec3 corner = random.point_in(volume.grown(4));
        annotations.modifiers.push_back({.volume = {corner, corner + random.point_in({{0, 0, 0}, {120, 16, 16}})},
                                         .cost = i % 3 == 0 ? 2.0 : 1.0,
                                         .area = i % 4 == 0 ? fmt::format("zone{}", i) : "",
                                         .medium = std::array{"", "water", "", "air", "gas"}[i % 5]});
    }
    const Snapshot world = bake_living_world(unit_agent(), {volume}, scene, annotations).snapshot();
    const Snapshot plain = bake_world(unit_agent(), {volume}, scene);
    const Grid grid(volume, 1);
    int wrong = 0;
    int modified = 0;
    for (int i = 0; i < 2000; ++i) {
        const Vec3 point = grid.centre(grid.cell(random.below(grid.size())));
        const Location found = detail::unwrap(locate(world, point));
        wrong += found.status != detail::unwrap(locate(plain, point)).status ? 1 : 0;
        if (found.status != PathStatus::found) continue;
        const Location expected = plainly_modified(annotations.modifiers, point);
        wrong +=
            found.cost != expected.cost || found.medium != expected.medium || found.areas != expected.areas ? 1 : 0;
        modified += expected.medium != "air" ? 1 : 0;
    }
    CHECK(modified > 20);
    CHECK(wrong == 0);
}

TEST_CASE("overlapping costs multiply before they are held to their range") {
    const Bounds volume{{0, 0, 0}, {8, 8, 8}};
    const auto cost_of = [&](double a, double b, double c) {
        const World world = bake_living_world(unit_agent(), {volume}, {}, {{{volume, a}, {volume, b}, {volume, c}}});
        return detail::unwrap(locate(world.snapshot(), {4, 4, 4})).cost;
    };
    CHECK(cost_of(0.02, 0.02, 100) == Approx(0.04));
    CHECK(cost_of(0.02, 0.02, 1) == 0.01);
}

TEST_CASE("a world refuses annotations that make no sense") {
    const auto problem = [](const Annotations& annotations) {
        const Result<World> world = World::create(unit_agent(), annotations);
        return world ? "" : world.error().message;
    };
    CHECK_THAT(problem({.modifiers = {{.volume = {{0, 0, 0}, {1, 1, 1}}, .cost = 0}}}), ContainsSubstring("from 0.01"));
    CHECK_THAT(problem({.links = {{.name = "a"}, {.name = "a"}}}), ContainsSubstring("two links are named 'a'"));
    CHECK_THAT(problem({.links = {{.name = "a", .cost = -1}}}), ContainsSubstring("not -1"));
    CHECK_THAT(problem({.rules = {{"air", "air"}}}), ContainsSubstring("two different mediums"));
}

}  // namespace
}  // namespace nav::test

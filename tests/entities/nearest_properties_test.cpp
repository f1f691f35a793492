#include <map>

#include "entities/helpers.h"
#include "support/catch.h"

namespace nav::test {
namespace {

constexpr Bounds cluttered_space{{0, 0, 0}, {90, 30, 70}};

Annotations random_annotations(Random& random, bool areas, bool links) {
    Annotations annotations{.rules = {{.from = "air", .to = "water", .cost = 4}}};
    for (int i = 0; areas && i < 4; ++i) {
        const Vec3 centre = random.point_in(cluttered_space);
        annotations.modifiers.push_back({.volume = Bounds{centre, centre}.grown(random.between(5, 14)),
                                         .cost = random.between(0.6, 4),
                                         .medium = i == 0 ? "water" : ""});
    }
    for (int i = 0; links && i < 5; ++i) {
        annotations.links.push_back({.name = std::to_string(i),
                                     .from = random.point_in(cluttered_space),
                                     .to = random.point_in(cluttered_space),
                                     .cost = random.between(0, 8),
                                     .one_way = i % 2 == 0});
    }
    return annotations;
}

/// Finds the expected answer by a path query to each entity that can be reached.
std::map<EntityId, double> separate_costs(Query& query, const Snapshot& world, const Vec3& from) {
    std::map<EntityId, double> costs;
    for (const Entity* entity : list_entities(world)) {
        const Path path = unwrap(query.find_path(world, from, entity->at));
        if (path.status == PathStatus::found) costs[entity->id] = path.cost;
    }
    return costs;
}

TEST_CASE("each answer of nearest costs within 5% of its rank among separate path queries") {
    const int seed = GENERATE(range(0, 8));
    CAPTURE(seed);
    Random random(seed);
    Triangles scene = random_soup(random, cluttered_space, 60, 16);
    for (const double x : {30.0, 60.0}) {
        const Vec3 hole = random.point_in(cluttered_space.grown(-4));
        add_wall(scene, {{x, 0, 0}, {x, 30, 70}}, Bounds{hole, hole}.grown(4));
    }
    add_box(scene, {{36, 4, 20}, {54, 26, 50}});
    World world = bake_living_world(unit_agent(), {cluttered_space}, scene,
                                    random_annotations(random, (seed & 1) != 0, (seed & 2) != 0));
    for (int i = 0; i < 12; ++i) add(world, {random.point_in(cluttered_space)});
    const Snapshot snapshot = world.snapshot();

    Query paths;
    EntityQuery query;
    for (std::size_t round = 0; round < 8; ++round) {
        const Vec3 from = random.point_in(cluttered_space);
        CAPTURE(from);
        const std::map<EntityId, double> costs = separate_costs(paths, snapshot, from);
        std::vector<double> ranked;
        ranked.reserve(costs.size());
        for (const auto& [id, cost] : costs) ranked.push_back(cost);
        std::ranges::sort(ranked);

        const NearestOptions options{.count = 1 + 3 * (round % 3), .with_paths = true};
        const Nearest nearest = unwrap(query.nearest(snapshot, from, options));
        REQUIRE(nearest.entities.size() == std::min(options.count, ranked.size()));
        for (std::size_t i = 0; i < nearest.entities.size(); ++i) {
            const FoundEntity& found = nearest.entities[i];
            CHECK(costs.contains(found.entity->id));
            CHECK(found.cost <= 1.05 * ranked[i]);
            CHECK(found.path.cost == found.cost);
            if (found.path.transitions.empty()) {
                check_clear_path(found.path, found.path.points.front(), found.approach, snapshot, scene);
            }
        }
        CHECK(ids_of(unwrap(EntityQuery().nearest(snapshot, from, options))) == ids_of(nearest));

        Ids by_region = ids_of(unwrap(query.nearest(snapshot, from, {.count = 99, .order = NearestOrder::region})));
        std::ranges::sort(by_region);
        CHECK(std::ranges::equal(by_region, costs, {}, {}, [](const auto& entry) { return entry.first; }));
    }
}

}  // namespace
}  // namespace nav::test

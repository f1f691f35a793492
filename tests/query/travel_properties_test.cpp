#include <numeric>

#include "geometry/distance.h"
#include "query/travel_reference.h"

namespace nav::test {
namespace {

/// The volume covers a part of each of eight tiles.
constexpr Bounds travel_volume{{-14, -6, -4}, {14, 8, 4}};

Vec3 random_voxel_centre(Random& random) {
    const Vec3 point = random.point_in(travel_volume);
    return {std::floor(point.x) + 0.5, std::floor(point.y) + 0.5, std::floor(point.z) + 0.5};
}

Annotations random_annotations(Random& random) {
    constexpr std::array costs{0.2, 0.5, 1.0, 2.0, 4.0, 30.0};
    const auto one_in = [&](std::size_t count) { return random.below(count) == 0; };
    Annotations made;
    for (std::size_t i = random.below(6); i > 0; --i) {
        const Vec3 middle = random.point_in(travel_volume);
        const Vec3 half = random.point_in({{1, 1, 1}, {8, 10, 10}});
        made.modifiers.push_back({{middle - half, middle + half},
                                  costs.at(random.below(costs.size())),
                                  one_in(4) ? "lava" : "",
                                  one_in(3) ? "water" : ""});
    }
    for (std::size_t i = random.below(5); i > 0; --i) {
        made.links.push_back({"link" + std::to_string(i), random_voxel_centre(random), random_voxel_centre(random),
                              "jump",
                              one_in(4) ? std::nullopt : std::optional(3.0 * static_cast<double>(random.below(3))),
                              one_in(4) ? "warp" : "", one_in(2), !one_in(6)});
    }
    for (std::size_t i = random.below(3); i > 0; --i) {
        const bool down = one_in(2);
        made.rules.push_back({down ? "air" : "water", down ? "water" : "air", "cross",
                              2.0 * static_cast<double>(random.below(3)), one_in(4) ? "warp" : "", one_in(3)});
    }
    return made;
}

Triangles random_partitions(Random& random) {
    Triangles walls;
    for (std::size_t i = random.below(3); i > 0; --i) {
        const double x = random.between(-10, 10);
        const Vec3 hole = random.point_in(travel_volume.grown(2));
        add_wall(walls, {{x, -20, -20}, {x, 20, 20}}, Bounds{hole, hole}.grown(2.5));
    }
    return walls;
}

/// The ratios of the paths' costs to those of the reference grid.
struct Excess {
    double sum = 0;
    double worst = 0;
    int count = 0;

    void add(double cost, double reference) {
        const double ratio = (cost + 1) / (reference + 1);
        sum += ratio;
        worst = std::max(worst, ratio);
        ++count;
    }
};

TEST_CASE("Every finder agrees with a dense grid about areas, rules and links") {
    std::vector<PathOptions> finders = every_finder();
    finders.push_back({.sight = Sight::sphere, .smooth = 4});
    finders.push_back({.algorithm = Algorithm::astar, .straight_line = false, .shortcut = true});
    std::vector<Excess> excess(finders.size());
    Query query;
    int unreachable = 0;
    int with_transitions = 0;
    // The last four have a target behind a thin slab of a high-cost area, or a low-cost area off to one side.
    std::vector<std::uint64_t> seeds(30);
    std::iota(seeds.begin(), seeds.end(), 1);
    seeds.insert(seeds.end(), {64, 66, 174, 260});
    for (const std::uint64_t seed : seeds) {
        Random random(seed);
        const Annotations annotations = random_annotations(random);
        const Snapshot world =
            bake_living_world(unit_agent(), {travel_volume}, random_partitions(random), annotations).snapshot();
        Traveller traveller;
        if (seed % 2 == 0) traveller.abilities = {"warp"};
        if (seed % 3 == 0) traveller.exclude_areas = {"lava"};
        if (seed % 7 == 0) traveller.mediums = {"air"};
        const TravelReference reference(world, travel_volume, annotations, traveller);
        for (int pair = 0; pair < 6; ++pair) {
            const Vec3 from = random_voxel_centre(random);
            const Vec3 to = random_voxel_centre(random);
            if (!reference.is_open(from) || detail::unwrap(locate(world, to)).status != PathStatus::found) continue;
            const double least = reference.least_cost(from, to);
            const PathStatus expected = least == TravelReference::never ? PathStatus::unreachable : PathStatus::found;
            CHECK(detail::unwrap(reachable(world, from, {&to, 1}, 0, traveller)).front() == expected);
            for (std::size_t finder = 0; finder < finders.size(); ++finder) {
                CAPTURE(seed, pair, finder, from, to, least);
                PathOptions options = finders[finder];
                options.traveller = traveller;
                options.partial = expected != PathStatus::found && pair % 2 == 0;
                const Path path = ask_path(query, world, from, to, options);
                REQUIRE(path.status == (options.partial ? PathStatus::partial : expected));
                if (path.points.empty()) {
                    CHECK(path.stats.expanded == 0);
                    ++unreachable;
                    continue;
                }
                CHECK(!detail::verify_path(world, path));
                CHECK(std::abs(reference.cost_of(path) - path.cost) <= 1e-4 * (1 + path.cost));
                if (options.partial) continue;
                excess[finder].add(path.cost, least);
                with_transitions += path.transitions.empty() ? 0 : 1;
            }
        }
    }
    CHECK(unreachable > 20);
    CHECK(with_transitions > 100);
    for (std::size_t finder = 0; finder < finders.size(); ++finder) {
        CAPTURE(finder);
        const bool portal = finders[finder].algorithm == Algorithm::portal;
        CHECK(excess[finder].sum / excess[finder].count < (portal ? 1 : 1.05));
        // These hold for the seeds above, and are no bound for every world.
        if (portal) CHECK(excess[finder].worst < 1.04);
    }
}

}  // namespace
}  // namespace nav::test

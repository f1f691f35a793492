#pragma once

#include <queue>

#include "geometry/distance.h"
#include "nav/flow_field.h"
#include "support/catch.h"
#include "support/worlds.h"

// Flow fields are checked against a search over plain voxels, and by a flight that tests each leg against those voxels.

namespace nav::test {

inline constexpr double no_flow = Bounds::infinity;

/// Walls and stray triangles across the corner of eight tiles, in voxels of size 1; and its plain reference.
class FlowScene {
public:
    static constexpr Bounds volume{{-12, -6, -12}, {12, 6, 12}};

    FlowScene(Random& random, bool annotated) : triangles(random_soup(random, volume, 6, 8)) {
        for (int axis : {0, 2, 0}) {
            Bounds wall = volume.grown(1);
            wall.min[axis] = wall.max[axis] = random.between(-9, 9);
            const Vec3 hole = random.point_in(volume);
            add_wall(triangles, wall, Bounds{hole, hole}.grown(random.between(1, 4)));
        }
        grid = read_voxels(bake().snapshot(), volume);
        if (annotated) annotate(random);
        goal = free_point(random);
    }

    [[nodiscard]] World bake() const { return bake_living_world(unit_agent(), {volume}, triangles, annotations); }

    /// Half of the points lie on faces, edges or corners of voxels.
    Vec3 free_point(Random& random) const {
        while (true) {
            Vec3 point = random.point_in(volume);
            for (std::size_t axis = random.below(6); axis < 3; ++axis) {
                point[static_cast<int>(axis)] = std::floor(point[static_cast<int>(axis)]);
            }
            if (multiplier(grid.cell_at(point)) != no_flow) return point;
        }
    }

    [[nodiscard]] double multiplier(const Cell& cell) const {
        double product = grid.blocked(cell) ? no_flow : 1;
        for (const Modifier& modifier : annotations.modifiers) {
            if (!modifier.volume.contains(grid.centre(cell))) continue;
            product *= modifier.area == "fire" ? no_flow : modifier.cost;
        }
        return product;
    }
    [[nodiscard]] bool wet(const Cell& cell) const {
        return !annotations.modifiers.empty() && annotations.modifiers[0].volume.contains(grid.centre(cell));
    }

    /// Dijkstra's search back from the goal, over the centres of voxels and their 26 neighbours.
    [[nodiscard]] std::vector<double> reference_costs() const {
        std::vector<double> multipliers;
        multipliers.reserve(grid.size());
        for (std::size_t i = 0; i < grid.size(); ++i) multipliers.push_back(multiplier(grid.cell(i)));
        std::vector<double> costs(grid.size(), no_flow);
        std::priority_queue<std::pair<double, std::size_t>> open;
        const auto offer = [&](const Cell& cell, double cost) {
            if (multipliers[grid.index_of(cell)] == no_flow || cost >= costs[grid.index_of(cell)]) return;
            costs[grid.index_of(cell)] = cost;
            open.emplace(-cost, grid.index_of(cell));
        };
        offer(grid.cell_at(goal), 0);
        while (!open.empty()) {
            const auto [negated, index] = open.top();
            open.pop();
            if (-negated > costs[index]) continue;
            const Cell to = grid.cell(index);
            for (int n = 0; n < 27; ++n) {
                const Cell from{to[0] + n % 3 - 1, to[1] + n / 3 % 3 - 1, to[2] + n / 9 - 1};
                if (!grid.blocked(from)) offer(from, step_cost(multipliers, from, to) - negated);
            }
            for (const Link& link : annotations.links) {
                if (!link.ability.empty()) continue;
                if (grid.cell_at(link.to) == to) offer(grid.cell_at(link.from), link.cost.value_or(0) - negated);
                if (grid.cell_at(link.from) == to && !link.one_way) {
                    offer(grid.cell_at(link.to), link.cost.value_or(0) - negated);
                }
            }
        }
        return costs;
    }

    Triangles triangles;
    Grid grid{volume, 1};
    Annotations annotations;
    Traveller traveller{.exclude_areas = {"fire"}};
    Vec3 goal;

private:
    void annotate(Random& random) {
        const auto box = [&](double size) {
            const Vec3 centre = random.point_in(volume);
            return Bounds{centre, centre}.grown(size);
        };
        annotations.modifiers = {{.volume = box(6), .cost = 1.5, .medium = "water"},
                                 {.volume = box(5), .cost = 4},
                                 {.volume = box(4), .cost = 0.5},
                                 {.volume = box(3), .area = "fire"}};
        annotations.rules = {{.from = "air", .to = "water", .action = "dive", .cost = 2, .one_way = true}};
        if (random.below(3) != 0) annotations.rules.push_back({.from = "water", .to = "air", .action = "rise"});
        for (int i = 0; i < 4; ++i) {
            annotations.links.push_back({.name = "link" + std::to_string(i),
                                         .from = free_point(random),
                                         .to = free_point(random),
                                         .action = "jump",
                                         .cost = i < 2 ? 0 : 5,
                                         .ability = i == 3 ? "magic" : "",
                                         .one_way = i % 2 == 0});
        }
    }

    [[nodiscard]] double step_cost(const std::vector<double>& multipliers, const Cell& from, const Cell& to) const {
        const double length = distance(grid.centre(from), grid.centre(to));
        const double flight = length * (multipliers[grid.index_of(from)] + multipliers[grid.index_of(to)]) / 2;
        if (length <= 1) {
            if (wet(from) == wet(to)) return flight;
            // The second rule is free, and works both ways.
            if (annotations.rules.size() == 2) return flight;
            return wet(to) ? flight + 2 : no_flow;
        }
        for (int n = 0; n < 8; ++n) {
            const Cell by{((n & 1) != 0 ? from : to)[0], ((n & 2) != 0 ? from : to)[1], ((n & 4) != 0 ? from : to)[2]};
            if (multipliers[grid.index_of(by)] == no_flow || wet(by) != wet(to)) return no_flow;
        }
        return flight;
    }
};

/// Checks that the line is clear, allowed and in one medium, and returns its cost.
inline double fly_leg(const FlowScene& scene, const Vec3& from, const Vec3& to) {
    const std::array line{from, to};
    REQUIRE(scene.grid.admits(line));
    REQUIRE(clearance_of(line, scene.triangles, 1) >= unit_agent().keep_out() - 1e-9);
    const int parts = 1 + static_cast<int>(distance(from, to) * 8);
    double cost = 0;
    bool one_medium = true;
    for (int i = 0; i < parts; ++i) {
        const Cell cell = scene.grid.cell_at(from + (to - from) * ((i + 0.5) / parts));
        one_medium = one_medium && scene.wet(cell) == scene.wet(scene.grid.cell_at(from));
        cost += scene.multiplier(cell) * distance(from, to) / parts;
    }
    REQUIRE((one_medium && cost < no_flow));
    return cost;
}

/// Between two points that keep 1/256 of a voxel from every voxel's faces, the line keeps that from blocked ones.
inline void check_margin(const Grid& grid, const Vec3& from, const Vec3& to) {
    const Bounds margin = Bounds{Vec3{}, Vec3{}}.grown(0.99 / 256);
    for (const Vec3& end : {from, to}) {
        if (grid.cell_at(end + margin.min) != grid.cell_at(end + margin.max)) return;
    }
    for (int which = 0; which < 8; ++which) {
        const Vec3 aside = detail::corner_of(margin, which);
        REQUIRE(grid.admits(std::array{from + aside, to + aside}));
    }
}

/// Returns the flight's cost. For its first waypoints, it samples again after `share` of the distance, as if disturbed.
inline double fly_field(const FlowScene& scene, const FlowField& field, Vec3 at, double share) {
    double cost = 0;
    double stated = no_flow;
    for (int step = 0; step < 150; ++step) {
        const FlowSample sample = field.sample(at);
        REQUIRE(sample.status == PathStatus::found);
        if (share == 1) REQUIRE(sample.cost <= std::exchange(stated, sample.cost) + 1e-9);
        const double away = distance(at, sample.waypoint);
        REQUIRE(distance(at + sample.heading * away, sample.waypoint) < 1e-9);
        const Vec3 next = share == 1 || step >= 8 || away < 1 ? sample.waypoint : at + sample.heading * (away * share);
        check_margin(scene.grid, at, next);
        cost += fly_leg(scene, std::exchange(at, next), next);
        if (at != sample.waypoint) continue;
        if (sample.target == FlowTarget::goal) {
            REQUIRE(at == scene.goal);
            return cost;
        }
        if (sample.target != FlowTarget::transition) continue;
        REQUIRE(at == sample.transition_from);
        REQUIRE(sample.transition->link != "link3");
        REQUIRE(scene.wet(scene.grid.cell_at(at)) == (sample.transition->from_medium == "water"));
        at = sample.transition_to;
        REQUIRE(scene.wet(scene.grid.cell_at(at)) == (sample.transition->to_medium == "water"));
        cost += sample.transition->cost;
    }
    FAIL("the flight does not end");
    return no_flow;
}

}  // namespace nav::test

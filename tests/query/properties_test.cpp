#include "support/catch.h"
#include "support/files.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

/// A random soup in a volume of 30 to 40 voxels a side, around a corner where eight tiles meet.
struct Soup {
    explicit Soup(int seed) : random(seed) {
        const std::array<AgentProfile, 4> agents{{{.radius = 0.5, .voxel_size = 1},
                                                  {.radius = 0.25, .clearance = 0.25, .voxel_size = 0.5},
                                                  {.radius = 0.2137, .clearance = 0.05, .voxel_size = 0.37},
                                                  {.radius = 0.125, .voxel_size = 1}}};
        agent = agents[seed % 4];
        const double v = agent.voxel_size;
        const Vec3 corner = seed % 3 == 0 ? Vec3{-3, 1000, 17} * (64 * v) : Vec3{};
        const Bounds reach{Vec3{15, 15, 15} * v, Vec3{20, 20, 20} * v};
        volume = {corner - random.point_in(reach), corner + random.point_in(reach)};
        triangles = random_soup(random, volume.grown(v), 40 + seed % 5 * 90, 24 * v);
        parts = {volume};
        if (seed % 2 == 1) {
            // Two chunks that touch, or overlap, off the lattice.
            parts.push_back(volume);
            parts[0].max.x = parts[1].min.x = corner.x + random.between(-9, 9) * v;
            if (seed % 4 == 1) parts[0].max.x += 4.3 * v;
        }
    }

    Random random;
    AgentProfile agent;
    Bounds volume;
    std::vector<Bounds> parts;
    Triangles triangles;
};

Cell random_free_cell(Random& random, const Grid& grid) {
    for (;;) {
        const Cell cell = grid.cell(random.below(grid.size()));
        if (!grid.blocked(cell)) return cell;
    }
}

/// Holds random queries to a flood fill of `grid`. Both answers must come up.
void check_against_flood_fill(Random& random, const Snapshot& world, const Grid& grid, const Triangles& triangles) {
    const std::vector<std::uint32_t> labels = grid.flood_fill();
    const std::uint32_t pieces = std::ranges::max(labels);
    REQUIRE(pieces > 0);
    Query query;
    int found = 0;
    int unreachable = 0;
    for (int round = 0; round < 60; ++round) {
        const Cell start = random_free_cell(random, grid);
        Cell goal = random_free_cell(random, grid);
        // Chance alone would seldom pick a small pocket.
        if (round % 3 == 0) goal = grid.cell(std::ranges::find(labels, 1 + random.below(pieces)) - labels.begin());
        const Vec3 from = round % 2 == 0 ? grid.centre(start) : random.point_in(grid.cube(start));
        const Vec3 to = round % 2 == 0 ? grid.centre(goal) : random.point_in(grid.cube(goal));
        const Path path = path_between(query, world, from, to);
        CAPTURE(from, to, path.points);
        if (labels[grid.index_of(start)] == labels[grid.index_of(goal)]) {
            ++found;
            check_clear_path(path, from, to, world, triangles);
            CHECK(grid.admits(path.points));
        } else {
            ++unreachable;
            CHECK(path.status == PathStatus::unreachable);
            CHECK(path.stats.expanded == 0);
            CHECK(path.points.empty());
        }
    }
    CHECK(found > 0);
    CHECK((unreachable > 0) == (pieces > 1));
}

}  // namespace

TEST_CASE("in random soups, paths are clear and exist exactly where a flood fill goes") {
    const int seed = GENERATE(range(0, sanitized() ? 8 : 40));
    CAPTURE(seed);
    Soup soup(seed);
    const Snapshot world = bake_world(soup.agent, soup.parts, soup.triangles);
    const Grid baked = read_voxels(world, soup.volume);

    Grid exact(soup.volume, soup.agent.voxel_size);
    exact.block_near(soup.triangles, soup.agent.keep_out());
    for (std::size_t index = 0; index < exact.size(); ++index) {
        const Cell cell = exact.cell(index);
        if (exact.blocked(cell) && !baked.blocked(cell)) FAIL("free, but too near a triangle: " << exact.centre(cell));
    }
    check_against_flood_fill(soup.random, world, baked, soup.triangles);
}

TEST_CASE("in voxel noise, paths keep to free voxels and exist exactly where a flood fill goes") {
    // Free voxels stop joining up across a grid when about 69% are blocked.
    const int percent_blocked = GENERATE(2, 15, 40, 60, 66);
    CAPTURE(percent_blocked);
    Random random(percent_blocked);
    const Bounds volume{{-11, 53, -13}, {13, 75, 10}};
    Grid grid(volume, 1);
    std::vector<Cell> blocked;
    for (std::size_t index = 0; index < grid.size(); ++index) {
        if (random.between(0, 100) >= percent_blocked) continue;
        blocked.push_back(grid.cell(index));
        grid.block(blocked.back());
    }
    check_against_flood_fill(random, bake_voxel_world(volume, blocked), grid, {});
}

TEST_CASE("every point of a path is a valid start with snapping off") {
    const int seed = GENERATE(range(100, sanitized() ? 104 : 112));
    CAPTURE(seed);
    Soup soup(seed);
    const Snapshot world = bake_world(soup.agent, soup.parts, soup.triangles);
    Query query;
    int bends = 0;
    for (int round = 0; round < 2000 && bends < 60; ++round) {
        const Vec3 goal = soup.random.point_in(soup.volume);
        const Path path = path_between(query, world, soup.random.point_in(soup.volume), goal);
        CAPTURE(path.points);
        for (std::size_t i = 1; i < path.points.size(); ++i) {
            const Vec3 midway = (path.points[i - 1] + path.points[i]) / 2;
            for (const Vec3& start : {midway, path.points[i]}) {
                check_clear_path(path_between(query, world, start, goal), start, goal, world, soup.triangles);
            }
            bends += i > 1 ? 1 : 0;
        }
    }
    CHECK(bends >= 60);
}

TEST_CASE("in random soups, snapping keeps to its distance and crosses no triangle") {
    const int seed = GENERATE(range(200, sanitized() ? 204 : 212));
    CAPTURE(seed);
    Soup soup(seed);
    const Snapshot world = bake_world(soup.agent, soup.parts, soup.triangles);
    Query query;
    int snapped = 0;
    for (int round = 0; round < 150; ++round) {
        const Vec3 asked = soup.random.point_in(soup.volume.grown(-soup.agent.voxel_size));
        const double limit = soup.random.between(0.5, 4) * soup.agent.voxel_size;
        CAPTURE(asked, limit);
        const Result<Path> path = query.find_path(world, asked, asked, {.snap = limit});
        REQUIRE(path);
        if (path->status == PathStatus::start_blocked) continue;
        REQUIRE(path->status == PathStatus::found);
        const Vec3 start = path->points.front();
        check_clear_path(*path, start, start, world, soup.triangles);
        CHECK(path->start_moved == Approx(distance(asked, start)).margin(1e-9));
        CHECK(path->start_moved <= limit);
        CHECK(clearance_of(std::array{asked, start}, soup.triangles, 1) > 1e-9);
        CHECK(path_between(query, world, start, start).status == PathStatus::found);
        snapped += start == asked ? 0 : 1;
    }
    CHECK(snapped > 0);
}

}  // namespace nav::test

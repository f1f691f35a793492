#include "finders.h"

#include <queue>

#include "support/files.h"
#include "world/graph/world_state.h"

namespace nav::test {
namespace {

using detail::VoxelBox;

/// The nodes of the octree, found from single voxels by halving each cell until its parts are uniform.
void add_free_nodes(const VoxelBox& cube, const VoxelBox& extent, const Grid& grid, std::vector<VoxelBox>& nodes) {
    const VoxelBox part = cube.clipped(extent);
    if (part.empty()) return;
    const int side = cube.hi[0] - cube.lo[0];
    bool all_free = side < detail::tile_size;
    for (int x = part.lo[0]; all_free && x < part.hi[0]; ++x) {
        for (int y = part.lo[1]; y < part.hi[1]; ++y) {
            for (int z = part.lo[2]; z < part.hi[2]; ++z) all_free = all_free && !grid.blocked({x, y, z});
        }
    }
    if (all_free) nodes.push_back(part);
    for (int i = 0; i < 8 && !all_free && side > 1; ++i) {
        const int half = side / 2;
        const Cell lo{cube.lo[0] + i % 2 * half, cube.lo[1] + i / 2 % 2 * half, cube.lo[2] + i / 4 * half};
        add_free_nodes(VoxelBox::cube(lo, half), extent, grid, nodes);
    }
}

/// The length of a step, which bends on the shared face where the line would miss it.
double step_length(const VoxelBox& first, const Vec3& a, const VoxelBox& second, const Vec3& b) {
    const VoxelBox face = first.clipped(second);
    int flat = 0;
    while (face.lo[flat] != face.hi[flat]) ++flat;
    Vec3 via = a + (b - a) * ((face.lo[flat] - a[flat]) / (b[flat] - a[flat]));
    for (int axis = 0; axis < 3; ++axis) {
        if (axis != flat) via[axis] = std::clamp(via[axis], face.lo[axis] + 1.0 / 256, face.hi[axis] - 1.0 / 256);
    }
    return distance(a, via) + distance(via, b);
}

/// Returns infinity when there is no route.
double dijkstra_length(const std::vector<VoxelBox>& nodes, const std::vector<std::vector<std::size_t>>& edges,
                       std::size_t start, const Vec3& from, std::size_t goal, const Vec3& to) {
    const auto point = [&](std::size_t node) {
        const Bounds box = detail::bounds_of(nodes[node]);
        return node == start ? from : (node == goal ? to : (box.min + box.max) / 2);
    };
    std::vector<bool> settled(nodes.size());
    std::priority_queue<std::pair<double, std::size_t>> open;
    for (open.emplace(0, start); !open.empty();) {
        const auto [negated, node] = open.top();
        open.pop();
        if (node == goal) return -negated;
        if (settled[node]) continue;
        settled[node] = true;
        for (const std::size_t next : edges[node]) {
            if (!settled[next])
                open.emplace(negated - step_length(nodes[node], point(node), nodes[next], point(next)), next);
        }
    }
    return Bounds::infinity;
}

/// A corridor one voxel wide with an L and a U in it, in solid rock.
Snapshot bent_corridor(int offset) {
    std::vector<Cell> blocked;
    for (int i = 0; i < 12 * 12 * 3; ++i) {
        const int x = i % 12;
        const int y = i / 12 % 12;
        const bool open = (y == 1 && x >= 1 && x <= 9) || (x == 9 && y >= 1 && y <= 8) ||
                          (y == 8 && x >= 7 && x <= 9) || (x == 7 && y >= 3 && y <= 8);
        if (!open || i / 144 != 1) blocked.push_back({x + offset, y + offset, i / 144 + offset});
    }
    const Vec3 corner = Vec3{1, 1, 1} * offset;
    return bake_voxel_world({corner, corner + Vec3{12, 12, 3}}, blocked);
}

}  // namespace

TEST_CASE("A* is as short as Dijkstra on the same graph, and the any-angle finders reach the same") {
    const int seed = GENERATE(range(0, sanitized() ? 2 : 6));
    CAPTURE(seed);
    Random random(seed);
    // Eight cells meet at the origin. Odd seeds leave some of them open, and one seed has a wall right across.
    const auto whole = [&](double low, double high) { return std::floor(random.between(low, high)); };
    const Bounds volume{{whole(-40, -9), whole(-20, -9), whole(-20, -9)}, {whole(9, 20), whole(9, 20), whole(9, 20)}};
    Grid grid(volume, 1);
    std::vector<Cell> blocked;
    for (std::size_t index = 0; index < grid.size(); ++index) {
        const Cell cell = grid.cell(index);
        const bool cluttered = (seed % 2 == 0 || cell[0] >= 0) && std::abs(cell[0] - 3) < 5 && cell[1] < 6;
        if ((cluttered && random.below(12) == 0) || (seed == 2 && cell[2] == 4)) blocked.push_back(cell);
    }
    for (const Cell& cell : blocked) grid.block(cell);
    const Snapshot world = bake_voxel_world(volume, blocked);

    const detail::CellMap& cells = detail::Access::state(world).cells;
    std::vector<VoxelBox> nodes;
    cells.for_each([&](detail::Slot slot) {
        const detail::Cell& cell = cells[slot];
        if (cell.tile) add_free_nodes(cell.node(), detail::voxels_in(volume, 1), grid, nodes);
        nodes.insert(nodes.end(), cell.open_boxes.begin(), cell.open_boxes.end());
    });
    std::vector<std::vector<std::size_t>> edges(nodes.size());
    for (std::size_t a = 0; a < nodes.size(); ++a) {
        const VoxelBox around = nodes[a].grown(1);
        for (std::size_t b = 0; b < a; ++b) {
            if (!around.overlaps(nodes[b]) || !nodes[a].shares_face(nodes[b])) continue;
            edges[a].push_back(b);
            edges[b].push_back(a);
        }
    }

    Query query;
    for (int round = 0; round < 15; ++round) {
        const std::size_t start = random.below(nodes.size());
        const std::size_t goal = (start + 1 + random.below(nodes.size() - 1)) % nodes.size();
        const Vec3 from = random.point_in(detail::bounds_of(nodes[start]));
        const Vec3 to = random.point_in(detail::bounds_of(nodes[goal]));
        const double shortest = dijkstra_length(nodes, edges, start, from, goal, to);
        for (const Algorithm algorithm : {Algorithm::astar, Algorithm::theta, Algorithm::lazy_theta}) {
            const Path path = ask_path(query, world, from, to, {.algorithm = algorithm, .straight_line = false});
            CAPTURE(algorithm, from, to, path.points);
            REQUIRE((path.status == PathStatus::found) == std::isfinite(shortest));
            if (path.points.empty()) continue;
            CHECK(grid.admits(path.points));
            if (algorithm == Algorithm::astar) CHECK(path.length == Approx(shortest).epsilon(1e-6));
        }
    }
}

TEST_CASE("steps between thin, clipped and huge nodes stay in free space") {
    // An L of two slabs, whose centres do not see each other, and a speck of geometry far down one of them.
    Triangles scene;
    add_box(scene, {{900, 1, 1}, {902, 3, 3}});
    const Snapshot world = bake_world(unit_agent(), {{{3, 0, 0}, {1000, 7, 7}}, {{3, 7, 0}, {8, 3000, 7}}}, scene);
    const Vec3 from{990, 2, 2};
    const Vec3 to{5, 2900, 3};
    Query query;
    for (const PathOptions& options : every_clear_option()) {
        const Path path = ask_path(query, world, from, to, options);
        check_clear_path(path, from, to, world, scene);
        CHECK(verifies(world, path));
    }
}

TEST_CASE("no option depends on the level's unit") {
    const Slalom metres;
    const double unit = GENERATE(100.0, 1.0 / 64);
    const Slalom scaled(unit);
    Query query;
    for (const PathOptions& options : every_clear_option()) {
        CAPTURE(unit, options.algorithm, options.sight, options.smooth);
        const Path expected = ask_path(query, *metres.world, metres.from, metres.to, options);
        const Path path = ask_path(query, *scaled.world, scaled.from, scaled.to, options);
        check_clear_path(path, scaled.from, scaled.to, *scaled.world, scaled.triangles);
        CHECK(path.stats.expanded == expected.stats.expanded);
        CHECK(path.length == Approx(expected.length * unit).epsilon(1e-9));
    }
}

TEST_CASE("the options of the octree finders do what they are for") {
    const Slalom scene;
    Query query;
    const auto with = [&](const PathOptions& options) {
        return ask_path(query, *scene.world, scene.from, scene.to, options);
    };
    constexpr Algorithm astar = Algorithm::astar;
    const Path plain = with({.algorithm = astar});
    for (const PathOptions& hasty : {PathOptions{.algorithm = astar, .heuristic_scale = 3},
                                     {.algorithm = astar, .cost = TraversalCost::fixed},
                                     {.algorithm = astar, .heuristic = Heuristic::manhattan},
                                     {.algorithm = astar, .size_compensation = true}}) {
        CHECK(with(hasty).stats.expanded < plain.stats.expanded);
        CHECK(with(hasty).length >= plain.length - 1e-4);
    }
    CHECK(with({.algorithm = astar, .heuristic_scale = 0}).length == Approx(plain.length));
    CHECK(with({.algorithm = astar, .shortcut = true}).length < plain.length);
    const Path theta = with({.algorithm = Algorithm::theta});
    const Path lazy = with({.algorithm = Algorithm::lazy_theta});
    CHECK(std::max(theta.length, lazy.length) < plain.length);
    CHECK(lazy.stats.sight_tests < theta.stats.sight_tests);

    const Path ray = with({.algorithm = Algorithm::theta, .sight = Sight::ray});
    CHECK(ray.sight == Sight::ray);
    CHECK(ray.length < theta.length);
    CHECK(clearance_of(ray.points, scene.triangles, 1) > 0);
}

TEST_CASE("no finder's ties depend on loading or on earlier queries") {
    Triangles pillar;
    add_box(pillar, {{-6, -20, -6}, {6, 20, 6}});
    const auto chunks = bake_parts(unit_agent(), {{{-40, -8, -30}, {2, 8, 30}}, {{-2, -8, -30}, {40, 8, 30}}}, pillar);
    const Snapshot forwards = load_world(unit_agent(), chunks).snapshot();
    const Snapshot backwards = load_world(unit_agent(), std::array{chunks[1], chunks[0]}).snapshot();
    const Slalom other;
    Query used;
    for (const PathOptions& options : every_clear_option()) {
        Query fresh;
        const Path expected = ask_path(fresh, forwards, {-30, 0, 0}, {30, 0, 0}, options);
        REQUIRE(expected.points.size() > 2);
        ask_path(used, *other.world, other.from, other.to, options);
        CHECK(ask_path(used, backwards, {-30, 0, 0}, {30, 0, 0}, options).points == expected.points);
    }
}

TEST_CASE("smoothing a one-voxel corridor is clear, keeps its ends, and is the same far from the origin") {
    constexpr int far = 10'000;
    const Snapshot here = bent_corridor(0);
    const Snapshot there = bent_corridor(far);
    const Grid grid = read_voxels(here, here.bounds());
    const Vec3 from{1.5, 1.5, 1.5};
    const Vec3 to{7.5, 3.5, 1.5};
    const Vec3 offset{far, far, far};
    Query query;
    for (PathOptions options : every_finder()) {
        options.smooth = 8;
        const Path path = ask_path(query, here, from, to, options);
        CAPTURE(options.algorithm, path.points);
        check_clear_path(path, from, to, here, {});
        CHECK(grid.admits(path.points));
        CHECK(largest_turn(path.points) < 25);
        for (const Vec3& point : path.points) CHECK(path_between(query, here, point, to).status == PathStatus::found);

        const Path distant = ask_path(query, there, from + offset, to + offset, options);
        REQUIRE(distant.points.size() == path.points.size());
        for (std::size_t i = 0; i < path.points.size(); ++i) {
            CHECK(distance(distant.points[i] - offset, path.points[i]) < 1e-6);
        }
    }
}

TEST_CASE("every finder, smoothed, copes with ends that are the same, adjacent or in sight") {
    const Slalom scene;
    Query query;
    for (PathOptions options : every_finder()) {
        options.smooth = 4;
        options.straight_line = GENERATE(false, true);
        for (const Vec3& to : {scene.from, scene.from + Vec3{0.25, 0, 0}, scene.from + Vec3{0, -0.5, 0}}) {
            const Path path = ask_path(query, *scene.world, scene.from, to, options);
            check_clear_path(path, scene.from, to, *scene.world, scene.triangles);
            CHECK(path.length == Approx(distance(scene.from, to)));
        }
    }
}

TEST_CASE("a position along a path is held to its ends") {
    Path path;
    path.points = {{0, 0, 0}, {4, 0, 0}, {4, 0, 0}, {4, 2, 0}};
    CHECK(path.position_at(-1) == Vec3{});
    CHECK(path.position_at(std::nan("")) == Vec3{});
    CHECK(path.position_at(1) == Vec3{1, 0, 0});
    CHECK(path.position_at(4) == Vec3{4, 0, 0});
    CHECK(path.position_at(5) == Vec3{4, 1, 0});
    CHECK(path.position_at(Bounds::infinity) == Vec3{4, 2, 0});
}

}  // namespace nav::test

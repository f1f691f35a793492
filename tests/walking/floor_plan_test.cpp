// Holds the floor plans, and the walks through them, to plain references that know only which voxels are ground.
#include <map>
#include <queue>

#include "format/container.h"
#include "nav/bake.h"
#include "nav/spatial.h"
#include "nav/stepped_search.h"
#include "walking/course.h"
#include "world/graph/ground/ground.h"
#include "world/graph/ground/height_line.h"
#include "world/graph/ground/placed_polygon.h"

namespace nav::test {
namespace {

using detail::Ground;
using detail::Voxel;
using detail::voxel_at;

/// Rolling ground with boxes, ramps and bridges on it.
Triangles cluttered_ground(std::uint64_t seed) {
    Random random(seed + 300);
    const double hill = seed % 4 < 2 ? 0 : random.between(0.5, 2);
    Triangles scene = strip_through({{-9, 0, 0}, {-4, hill, 0}, {-1, hill, 0}, {3, -hill, 0}, {9, 0, 0}}, 18);
    for (int i = 0; i < 16; ++i) {
        const bool is_bridge = i % 4 == 0;
        const Vec3 at = random.point_in({{-8, is_bridge ? 1.0 : -2.0, -8}, {6, is_bridge ? 2.5 : -1.0, 6}});
        Triangles box;
        add_box(box, {at, at + (is_bridge ? Vec3{9, 0.2, 2} : random.point_in({{0.3, 1, 0.3}, {3, 5, 3}}))});
        std::ranges::copy(Turn{at, is_bridge ? Vec3{0, 0, 1} : Vec3{0, 1, 0}, random.between(-0.6, 0.6)}(box),
                          std::back_inserter(scene));
    }
    return scene;
}

/// The ground's voxels, one by one.
class PlainGround {
public:
    explicit PlainGround(const Snapshot& world) : ground_(detail::Access::state(world)) {}

    /// Returns the lowest voxel of the band that a walker gets to from another, in the column beside it.
    [[nodiscard]] std::optional<Voxel> step(Voxel from, int axis, int sense) const {
        for (from = bottom_of(from); ground_.holds(from); ++from[up_]) {
            Voxel next = from;
            next[axis] += sense;
            if (ground_.holds(next)) return bottom_of(next);
        }
        return std::nullopt;
    }

    /// Tries the columns under a line in their order. The line must pass through no corner.
    [[nodiscard]] bool joins(const Vec3& from, const Vec3& to) const {
        std::map<double, int> borders;
        for (const int axis : {0, 3 - up_}) {
            const auto [low, high] = std::minmax({voxel_at(from)[axis], voxel_at(to)[axis]});
            for (int side = low + 1; side <= high; ++side)
                borders[(side - from[axis]) / (to[axis] - from[axis])] = axis;
        }
        std::optional at = bottom_of(voxel_at(from));
        for (const auto& [share, axis] : borders) {
            at = step(*at, axis, to[axis] > from[axis] ? 1 : -1);
            if (!at) return false;
        }
        return at == bottom_of(voxel_at(to));
    }

    /// Returns the length in plan of the shortest way between the middles of columns, by steps to any of eight.
    [[nodiscard]] std::map<Voxel, double> lengths_from(const Vec3& from) const {
        std::map<Voxel, double> lengths;
        std::priority_queue<std::pair<double, Voxel>, std::vector<std::pair<double, Voxel>>, std::greater<>> open;
        for (open.emplace(0, bottom_of(voxel_at(from))); !open.empty();) {
            const auto [length, at] = open.top();
            open.pop();
            if (!lengths.emplace(at, length).second) continue;
            for (const int sense : {-1, 1}) {
                if (const auto next = step(at, 3 - up_, sense)) open.emplace(length + 1, *next);
                const auto next = step(at, 0, sense);
                if (!next) continue;
                open.emplace(length + 1, *next);
                for (const int turn : {-1, 1}) {
                    const auto diagonal = step(*next, 3 - up_, turn);
                    if (diagonal && step(at, 3 - up_, turn)) open.emplace(length + std::sqrt(2), *diagonal);
                }
            }
        }
        return lengths;
    }

    [[nodiscard]] Voxel bottom_of(Voxel voxel) const {
        while (ground_.holds(voxel)) --voxel[up_];
        ++voxel[up_];
        return voxel;
    }

    /// Whether a line is in the ground's voxels at every hundredth of a voxel.
    [[nodiscard]] bool holds_line(std::span<const Vec3> points, double scale = 1) const {
        for (std::size_t i = 1; i < points.size(); ++i) {
            const int count = static_cast<int>(100 * distance(points[i - 1], points[i]) / scale) + 1;
            for (int part = 0; part < count; ++part) {
                Vec3 at = detail::lerp(points[i - 1], points[i], (part + 0.5) / count) / scale;
                at[up_] += detail::touching;
                if (!ground_.holds(voxel_at(at))) return false;
            }
        }
        return true;
    }

    /// Whether `Ground::survey` gets to the end of a line, and gives only heights that are in the ground's voxels.
    [[nodiscard]] bool holds_survey(const Vec3& from, const Vec3& to) const {
        std::vector<detail::BandStretch> stretches;
        if (!ground_.survey(from, to, stretches)) return false;
        for (std::size_t i = 0; i < stretches.size(); ++i) {
            const double end = i + 1 < stretches.size() ? stretches[i + 1].from : ground_.level_distance(from, to);
            for (int part = 0; stretches[i].from + 0.01 + 0.3 * part < end; ++part) {
                const detail::BandStretch band = stretches[i].at(stretches[i].from + 0.01 + 0.3 * part);
                for (const double height : {band.low + 1e-3, band.high - 1e-3}) {
                    if (!ground_.holds(voxel_at(ground_.point_along(from, to, band.from, height)))) return false;
                }
            }
        }
        return true;
    }

private:
    Ground ground_;
    int up_ = ground_.up();
};

std::vector<Vec3> points_on(const Snapshot& world, std::uint32_t count, std::uint64_t seed) {
    return unwrap(random_points(world, {.count = count, .seed = seed})).points;
}

std::vector<Vec3> middles_of_columns(const Snapshot& world, std::vector<Vec3> points) {
    const Ground ground(detail::Access::state(world));
    const double size = world.agent().voxel_size;
    for (Vec3& point : points) {
        Vec3 middle = detail::centre_of(voxel_at(point / size));
        middle[ground.up()] = point[ground.up()] / size;
        point = ground.foothold(middle).value_or(middle) * size;
    }
    return points;
}

double length_in_plan(const Path& path, const Ground& ground) {
    double length = 0;
    for (std::size_t i = 1; i < path.points.size(); ++i)
        length += ground.level_distance(path.points[i - 1], path.points[i]);
    return length;
}

TEST_CASE("A walk along a line gets as far as one from column to column, and its trail is within the ground") {
    const auto seed = GENERATE(range<std::uint64_t>(0, 8));
    WalkedCourse course(cluttered_ground(seed), seed);
    const Snapshot world = course.world.snapshot();
    const Ground ground(detail::Access::state(world));
    const PlainGround plain(world);
    const double size = world.agent().voxel_size;
    const std::vector<Vec3> points = points_on(world, 300, seed);
    int joined = 0;
    for (std::size_t i = 1; i < points.size(); ++i) {
        CAPTURE(seed, i);
        const Vec3 from = points[i - 1] / size;
        const Vec3 to = points[i] / size;
        const bool joins = plain.joins(from, to);
        joined += joins ? 1 : 0;
        REQUIRE(ground.joins(from, to) == joins);
        std::vector trail{from};
        REQUIRE((ground.walk(from, to, &trail) == to) == joins);
        if (i % 8 == 0) REQUIRE(plain.holds_line(trail));
        if (joins) REQUIRE(plain.holds_survey(from, to));
    }
    CHECK(joined > 15);
    CHECK(joined < 285);
}

TEST_CASE("A line through the corners of columns is walked only if it can pass them on both sides") {
    const auto seed = GENERATE(0U, 1U, 2U, 7U);
    WalkedCourse course(cluttered_ground(seed), seed);
    const Snapshot world = course.world.snapshot();
    const Ground ground(detail::Access::state(world));
    const PlainGround plain(world);
    const int across = 3 - ground.up();
    std::array<int, 2> outcomes{};
    for (const Vec3& point : middles_of_columns(world, points_on(world, 400, seed))) {
        // Between the middles of columns, these headings run along an axis or meet corners exactly.
        const auto small = [&] { return std::array{0, 1, -1, 3, -3}[course.random.below(5)]; };
        const double count = 1.0 + static_cast<double>(course.random.below(20));
        Vec3 from = detail::centre_of(voxel_at(point / world.agent().voxel_size));
        Vec3 aim = from;
        aim.x += count * small();
        aim[across] += count * small();
        if (!ground.holds(voxel_at(from)) || aim == from) continue;
        const Vec3 to = ground.over(from, aim);
        Vec3 aside;
        aside.x = 1e-6 * (aim[across] - from[across]);
        aside[across] = -1e-6 * (aim.x - from.x);
        const bool joins = plain.joins(from + aside, to + aside) && plain.joins(from - aside, to - aside);
        CAPTURE(seed, from, to);
        REQUIRE(ground.joins(from, to) == joins);
        if (joins) REQUIRE(plain.holds_survey(from, to));
        ++outcomes[joins ? 1 : 0];
    }
    CHECK(std::ranges::min(outcomes) > 40);
}

TEST_CASE("A line on a deck is not led off it by the plane of a steep ramp beside it") {
    // The ramp ends below the deck, but its plane goes on up through it. Few turns put both into one block of columns.
    const auto [gain, deck, radius] = GENERATE(std::tuple(0.7, 0.8, 0.4), std::tuple(1.0, 1.6, 0.2));
    Triangles scene = strip_through({{-3, -3 * gain, 0}, {0, 0, 0}}, 12);
    std::ranges::copy(strip_through({{0.2, deck, 0}, {3, deck, 0}}, 12), std::back_inserter(scene));
    AgentProfile agent = guard_agent();
    agent.radius = radius;
    agent.voxel_size = 0.25;
    agent.walk = Walking{.height = 1.8, .step = 0.5, .slope = 60};
    WalkedCourse course(scene, 6, agent);
    const Snapshot world = course.world.snapshot();
    const Ground ground(detail::Access::state(world));
    const PlainGround plain(world);
    const Bounds on_deck{{0.3, deck, -5}, {1.7, deck, 5}};
    int joined = 0;
    for (int i = 0; i < 400; ++i) {
        const Vec3 from = course(course.random.point_in(on_deck)) / agent.voxel_size;
        const Vec3 to = course(course.random.point_in(on_deck)) / agent.voxel_size;
        if (!ground.joins(from, to)) continue;
        CAPTURE(from, to);
        REQUIRE(plain.holds_survey(from, to));
        ++joined;
    }
    CHECK(joined > 100);
}

TEST_CASE("A walker's path is within the ground, and about as short as the best way from column to column") {
    const auto seed = GENERATE(range<std::uint64_t>(0, 8));
    WalkedCourse course(cluttered_ground(seed), seed);
    const Snapshot world = course.world.snapshot();
    const Ground ground(detail::Access::state(world));
    const PlainGround plain(world);
    const double size = world.agent().voxel_size;
    const Vec3 start = unwrap(project(world, course({8, 0, 8}))).point;
    const std::map<Voxel, double> lengths = plain.lengths_from(start / size);
    double ours = 0;
    double best = 0;
    for (Vec3 goal : points_on(world, 30, seed)) {
        // Round numbers put an end on the side of its column.
        if (const Vec3 on_side{std::floor(goal.x / size) * size, goal.y, goal.z}; seed % 2 == 0) goal = on_side;
        const Path path = unwrap(course.query.find_path(world, start, goal));
        CAPTURE(seed, goal);
        const auto known = lengths.find(plain.bottom_of(voxel_at(goal / size + Vec3{1e-6, 0, 0})));
        REQUIRE((path.status == PathStatus::found) == (known != lengths.end()));
        if (path.status != PathStatus::found) continue;
        REQUIRE(plain.holds_line(path.points, size));
        CHECK(length_in_plan(path, ground) / size <= 1.12 * known->second + 2);
        ours += length_in_plan(path, ground) / size;
        best += known->second;
    }
    REQUIRE(best > 0);
    CHECK(ours < 0.98 * best);
}

TEST_CASE("A walker keeps to catwalks that are one column wide, whichever way they turn") {
    const auto seed = GENERATE(range<std::uint64_t>(0, 6));
    constexpr double size = 0.125;
    Random random(seed);
    Triangles scene;
    // The rims take a column on each side, so a square of three columns leaves one.
    for (int walk = 0; walk < 12; ++walk) {
        Vec3 at{55, 0, 55};
        for (int stretch = 0; stretch < 40; ++stretch) {
            Vec3 next = at;
            next[stretch % 2 * 2] += std::floor(random.between(-7, 8));
            Bounds plank{at, at};
            plank.add(next);
            add_box(scene, {(plank.min - Vec3{1, 1, 1}) * size, (plank.max + Vec3{2, 0, 2}) * size});
            at = next;
        }
    }
    AgentProfile agent = guard_agent();
    agent.voxel_size = size;
    // These seeds leave the scene on the lattice, with y or z up.
    WalkedCourse course(scene, seed % 2 * 15, agent);
    const Snapshot world = course.world.snapshot();
    const std::vector<Vec3> ends = middles_of_columns(world, points_on(world, 150, seed));
    for (std::size_t i = 1; i < ends.size(); ++i) {
        CAPTURE(seed, i);
        const Path path = unwrap(course.query.find_path(world, ends[i - 1], ends[i]));
        REQUIRE(path.status == PathStatus::found);
        REQUIRE(PlainGround(world).holds_line(path.points, size));
    }
}

TEST_CASE("A walker goes round the nearer end of a wall that stands between two stacks") {
    Triangles scene;
    add_box(scene, {{0, -0.1, 0}, {24, 0, 8}});
    add_wall(scene, {{8, 0, 1.5}, {8, 3, 6.5}});
    AgentProfile agent = guard_agent();
    agent.voxel_size = 0.125;
    WalkedCourse course(scene, 0, agent);
    for (const double across : {2.0, 6.0}) {
        CHECK(course.path({7, 0, across}, {17, 0, across}).length < 10.7);
        CHECK(course.path({17, 0, across}, {7, 0, across}).length < 10.7);
    }
}

TEST_CASE("A walker's paths follow edits, and are those of a world that was edited before any query") {
    const auto seed = GENERATE(range<std::uint64_t>(0, 3));
    WalkedCourse used(cluttered_ground(seed), seed);
    WalkedCourse fresh(cluttered_ground(seed), seed);
    const Snapshot before = used.world.snapshot();
    const std::vector<Vec3> ends = points_on(before, 20, seed);
    const auto paths_in = [&](const Snapshot& world) {
        std::vector<std::vector<Vec3>> paths;
        for (std::size_t i = 1; i < ends.size(); ++i) {
            paths.push_back(unwrap(used.query.find_path(world, ends[i - 1], ends[i])).points);
            REQUIRE(PlainGround(world).holds_line(paths.back(), world.agent().voxel_size));
        }
        return paths;
    };
    const auto at_first = paths_in(before);
    Random random(seed);
    std::vector<ObstacleId> ids;
    for (int i = 0; i < 4; ++i) {
        const Vec3 at = used(random.point_in({{-7, 0, -7}, {7, 1, 7}}));
        const auto block = [&](Edit& edit) { return edit.block(Obstacle::sphere(at, 1.5)); };
        ids.push_back(unwrap(used.world.edit(block)));
        paths_in(used.world.snapshot());
        unwrap(fresh.world.edit(block));
    }
    CHECK(paths_in(used.world.snapshot()) != at_first);
    CHECK(paths_in(used.world.snapshot()) == paths_in(fresh.world.snapshot()));
    CHECK(paths_in(before) == at_first);
    for (const ObstacleId id : ids) unwrap(used.world.edit([&](Edit& edit) { edit.unblock(id); }));
    CHECK(paths_in(used.world.snapshot()) == at_first);
}

TEST_CASE("A walker's search that is cut short gives a path that can be walked, and shows where it looked") {
    WalkedCourse course(cluttered_ground(1), 1);
    const Snapshot world = course.world.snapshot();
    const std::vector<Vec3> ends = points_on(world, 30, 1);
    int partial = 0;
    for (std::size_t i = 1; i < ends.size(); ++i) {
        const Path path = unwrap(course.query.find_path(world, ends[i - 1], ends[i], {.budget = 3, .partial = true}));
        REQUIRE(PlainGround(world).holds_line(path.points, world.agent().voxel_size));
        CHECK(distance(path.points.back(), ends[i]) <= distance(ends[i - 1], ends[i]) + 0.01);
        partial += path.status == PathStatus::partial && path.length > 0 ? 1 : 0;

        SteppedSearch search;
        unwrap(search.begin(world, ends[i - 1], ends[i], {},
                            [](const SearchEvent& event) { REQUIRE(event.bounds.grown(1e-3).contains(event.point)); }));
        while (!search.done()) unwrap(search.advance(1, Step::neighbour));
        CHECK(unwrap(search.path()).points == unwrap(course.query.find_path(world, ends[i - 1], ends[i])).points);
    }
    CHECK(partial > 5);
}

TEST_CASE("A relief has the least rectangle around its columns, and their floors are between its planes") {
    const auto seed = GENERATE(2U, 3U, 6U);
    WalkedCourse course(cluttered_ground(seed), seed);
    const Snapshot world = course.world.snapshot();
    const detail::WorldState& state = detail::Access::state(world);
    const auto side_in = [&] { return static_cast<std::uint8_t>(course.random.below(65)); };
    int sloping = 0;
    for (detail::Slot slot = 0; slot < state.cells.slot_limit(); ++slot) {
        const detail::GroundStack* const stack = state.stacks.of(slot);
        if (stack == nullptr) continue;
        const detail::FloorPlan& plan = stack->plan(state.cells);
        for (std::uint32_t i = 0; i < 12 * plan.polygons().size(); ++i) {
            const auto [first_x, end_x] = std::minmax({side_in(), side_in()});
            const auto [first_row, end_row] = std::minmax({side_in(), side_in()});
            const detail::Reliefs::Relief relief =
                stack->reliefs(state.cells).within(i / 12, {{first_x, first_row}, {end_x, end_row}});
            const detail::FloorPlan::Polygon& polygon = plan.polygons()[i / 12];
            detail::Reliefs::Columns held{{64, 64}, {0, 0}};
            double farthest = 0;
            for (auto row = std::max(first_row, polygon.first_row); row < std::min(end_row, polygon.end_row); ++row) {
                const detail::StackBands::Run& run = plan.run_of(polygon, row);
                for (auto x = std::max(first_x, run.from); x < std::min(end_x, run.to); ++x) {
                    held = {{std::min(held.lo[0], x), std::min(held.lo[1], row)},
                            {std::max<std::uint8_t>(held.hi[0], x + 1), std::max<std::uint8_t>(held.hi[1], row + 1)}};
                    const detail::Band band = plan.bands().band(run, x);
                    const double feet = std::clamp<double>(band.surface(), band.low, band.high);
                    farthest = std::max(farthest, std::abs(feet - relief.height_at(x + 0.5, row + 0.5)));
                }
            }
            CHECK(relief.columns == held);
            CHECK(farthest <= relief.half_thickness + 1e-4);
            sloping += !held.empty() && relief.gain != std::array{0.0F, 0.0F} ? 1 : 0;
        }
    }
    CHECK(sloping > 30);
}

TEST_CASE("pick finds a walker a place whenever a dense sampling does, and one about as near") {
    const auto seed = GENERATE(range<std::uint64_t>(0, 10));
    AgentProfile agent = guard_agent();
    if (seed >= 5) agent.walk->drop = agent.walk->jump = 2.5;
    // The floor plans know nothing of the fire, so a pick that it misleads has to start again over boxes.
    Annotations annotations;
    if (seed % 5 >= 3) {
        for (const double x : {-14, -7, 0, 7, 14})
            annotations.modifiers.push_back({.volume = {{x, -50, -50}, {x + 1, 50, 50}}, .area = "fire"});
    }
    const PathOptions travel{.traveller = {.exclude_areas = std::vector<std::string>(seed % 5 == 4 ? 1 : 0, "fire")}};
    WalkedCourse course(cluttered_ground(seed), seed, agent, annotations);
    const Snapshot world = course.world.snapshot();
    const Vec3 up = course({0, 1, 0}) - course({});
    const auto is_hidden = [&](const Vec3& eye, const Vec3& point) { return is_parted(course.triangles, eye, point); };
    const std::vector<Vec3> samples = middles_of_columns(world, points_on(world, 1500, seed));
    int found = 0;
    for (std::size_t i = 0; i < 12; ++i) {
        CAPTURE(seed, i);
        const Vec3 from = samples[2 * i];
        const Vec3 eye = samples[2 * i + 1] + up * 1.5;
        // The start itself is never the answer.
        const bool seeks_cover = !is_hidden(eye, from + up * 1.4);
        const auto fits = [&](const Vec3& place) {
            const auto hides = [&](double height) { return is_hidden(eye, place + up * height); };
            return seeks_cover ? hides(1.8) && hides(1.4) && hides(0.9) && hides(0.036) : !hides(1.4);
        };
        PickOptions options{.within = course.random.between(2, 9), .path = travel};
        (seeks_cover ? options.hidden_from : options.visible_from).push_back(eye);
        double sampled = Bounds::infinity;
        for (const Vec3& place : samples) {
            if (distance(from, place) > std::min(sampled, options.within) || !fits(place)) continue;
            const Path path = unwrap(course.query.find_path(world, from, place, travel));
            if (path.status == PathStatus::found && path.goal_moved == 0 && path.length <= options.within)
                sampled = std::min(sampled, path.length);
        }
        const std::vector<PickedPlace> places = unwrap(pick(course.query, world, from, options)).places;
        for (const PickedPlace& place : places) {
            CHECK((fits(place.at) && place.length <= options.within));
            CHECK(unwrap(course.query.find_path(world, from, place.at, travel)).goal_moved == 0);
        }
        if (sampled == Bounds::infinity) continue;
        ++found;
        REQUIRE(!places.empty());
        CHECK(places.front().length <= 1.15 * sampled + 2 * world.agent().voxel_size);
        options.within = sampled + 1e-6;
        CHECK(unwrap(pick(course.query, world, from, options)).status == PathStatus::found);
    }
    CHECK(found >= 3);
}

TEST_CASE("A walker's chunk with forged bytes is refused, or gives paths that end where they should") {
    Triangles scene = strip_through({{-3, 0, 0}, {0, 0, 0}, {3, 1, 0}}, 4);
    add_box(scene, {{-1, 0, -1}, {0, 3, 1}});
    const BakedChunk baked = unwrap(bake_chunk({"yard", guard_agent(), {{{-4, -1, -3}, {4, 4, 3}}}}, scene, 1));
    const detail::Bytes payload = detail::unpack_container(detail::FileKind::chunk, baked.chunk, "yard");
    Random random(5);
    Query query;
    int refused = 0;
    int found = 0;
    for (int trial = 0; trial < 300; ++trial) {
        detail::Bytes forged = payload;
        forged[static_cast<std::size_t>(random.between(0, static_cast<double>(forged.size())))] ^=
            static_cast<std::byte>(1 << trial % 8);
        World world = unwrap(World::create(guard_agent()));
        if (!world.load_chunk(detail::pack_container(detail::FileKind::chunk, forged))) {
            ++refused;
            continue;
        }
        const Path path = unwrap(query.find_path(world.snapshot(), {-2, 0, 0}, {2, 0.67, 0}));
        if (path.status != PathStatus::found) continue;
        ++found;
        CHECK(std::ranges::all_of(path.points, detail::is_finite));
        CHECK((path.points.front().x == -2 && path.points.back().x == 2));
    }
    CHECK((refused > 30 && found > 30));
}

TEST_CASE("A walker takes a ladder, or goes round a marsh, where that is cheaper than the plain way") {
    // A long ramp leads up to a balcony, which runs back over its foot.
    Triangles scene = strip_through({{-12, 0, 0}, {12, 0, 0}}, 12);
    Triangles upper = strip_through({{-10, 4, 0}, {2, 4, 0}, {10, 0, 0}}, 3);
    scene.insert(scene.end(), upper.begin(), upper.end());
    const Vec3 below{-9, 0, 0};
    const Vec3 above{-6, 4, 0};
    WalkedCourse plain(scene, 0);
    // The way steps onto the ramp from its side.
    plain.footing = Footing::nearby;
    CHECK(plain.path(below, above).length > 30);
    WalkedCourse ladder(scene, 0, guard_agent(),
                        {.links = {{.name = "ladder", .from = {-4, 0, 2}, .to = {-4, 4, 0.5}, .action = "climb"}}});
    CHECK(actions_of(ladder.path(below, above)) == std::vector<std::string>{"climb"});
    CHECK(ladder.path({-9, 0, 3}, {11, 0, -3}).transitions.empty());

    WalkedCourse marsh(scene, 0, guard_agent(), {.modifiers = {{.volume = {{-2, -1, 2}, {0, 1, 5}}, .cost = 20}}});
    const Path round = marsh.path({-9, 0, 4}, {11, 0, 4});
    CHECK(round.cost < 21);
    CHECK(round.length > 20.02);
}

}  // namespace
}  // namespace nav::test

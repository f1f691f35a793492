#include <algorithm>
#include <atomic>
#include <future>
#include <map>

#include "authoring/bake/world_baker.h"
#include "base/failure.h"
#include "format/index.h"
#include "nav/inspect.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/levels.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::unwrap;

double total_length(const Snapshot& world, std::span<const Scenario> scenarios, std::span<const Triangle> triangles) {
    Query query;
    double sum = 0;
    for (const Scenario& scenario : scenarios) {
        // An end may be in one of the few voxels that only the baker blocks, and is then snapped.
        const Path path = unwrap(query.find_path(world, scenario.from, scenario.to));
        REQUIRE(path.status == PathStatus::found);
        check_clear_path(path, path.points.front(), path.points.back(), world, triangles);
        sum += path.length;
    }
    return sum;
}

std::vector<std::vector<Vec3>> routes_in(const Snapshot& world, std::span<const Scenario> scenarios) {
    Query query;
    std::vector<std::vector<Vec3>> routes;
    for (const Scenario& s : scenarios) routes.push_back(unwrap(query.find_path(world, s.from, s.to)).points);
    return routes;
}

/// Holds a world cut into `parts` to the single bake of `whole`, and to itself in every order of loading.
void check_seamless(const AgentProfile& agent, const Bounds& whole, const std::vector<Bounds>& parts,
                    const Triangles& scene, const std::vector<Scenario>& scenarios) {
    const std::vector<BakedChunk> chunks = bake_parts(agent, parts, scene);
    const Snapshot cut = load_world(agent, chunks).snapshot();
    CHECK(total_length(cut, scenarios, scene) ==
          Approx(total_length(bake_world(agent, {whole}, scene), scenarios, scene)).epsilon(0.02));
    const auto routes = routes_in(cut, scenarios);
    for (std::array order{0, 1, 2}; std::ranges::next_permutation(order).found;) {
        const std::array reordered{chunks[order[0]], chunks[order[1]], chunks[order[2]]};
        CHECK((routes_in(load_world(agent, reordered).snapshot(), scenarios) == routes));
    }
}

TEST_CASE("dungeon cut into three volumes is as good as the single bake, in any load order", "[data]") {
    const auto data = data_dir();
    if (!data) return;
    std::vector<Scenario> scenarios = read_scenarios(*data / "scenarios/dungeon.scen");
    REQUIRE(scenarios.size() == 300);
    if (sanitized()) scenarios.resize(30);
    const Bounds whole{{-25.5, -0.5, -90.5}, {49.5, 40.5, 9}};
    const std::vector<Bounds> parts{{whole.min, {49.5, 40.5, -51.37}},
                                    {{-25.5, -0.5, -51.37}, {13.13, 40.5, 9}},
                                    {{13.13, -0.5, -51.37}, whole.max}};
    check_seamless({.radius = 0.25}, whole, parts, read_level(*data / "levels/dungeon.obj"), scenarios);
}

TEST_CASE("paths cross touching and overlapping volumes with an obstacle on each seam") {
    const double overlap = GENERATE(0.0, 7.3);
    Triangles scene;
    add_box(scene, {{45, -1, 4}, {55, 25, 30}});
    add_wall(scene, {{101.5, 0, 0}, {101.5, 24, 40}}, {{0, 15, 28}, {0, 21, 34}});
    const Bounds whole{{0, 0, 0}, {150, 24, 40}};
    const std::vector<Bounds> parts{
        {whole.min, {50.3 + overlap, 24, 40}}, {{50.3, 0, 0}, {101.5 + overlap, 24, 40}}, {{101.5, 0, 0}, whole.max}};
    Random random(3);
    std::vector<Scenario> scenarios(20);
    for (Scenario& s : scenarios)
        s = {random.point_in({{1, 1, 1}, {40, 23, 39}}), random.point_in({{110, 1, 1}, {149, 23, 39}})};
    check_seamless(unit_agent(), whole, parts, scene, scenarios);
}

TEST_CASE("paths keep their distance from a neighbour's wall just outside the volume") {
    const TempDir folder;
    Triangles wall;
    add_wall(wall, {{20.5, -5, -5}, {20.5, 25, 25}});
    detail::WorldSpec spec{.agents = {{.radius = 1, .voxel_size = 0.5}}};
    spec.sublevels.push_back({"room", {}, {{{0, 0, 0}, {20, 20, 20}}}});
    spec.sublevels.push_back({"neighbour", {{folder.write("wall.obj", obj_text(wall))}}, {{{20, 0, 0}, {40, 20, 20}}}});
    detail::bake_world(spec, folder / "baked", {.threads = 1});
    const Snapshot world = unwrap(World::open(folder / "baked", {.sublevels = {{"room"}}})).snapshot();
    Query query;
    CHECK(path_between(query, world, {19.9, 2, 2}, {19.9, 18, 18}).status == PathStatus::start_blocked);
    const Path path = unwrap(query.find_path(world, {19.9, 2, 2}, {19.9, 18, 18}));
    REQUIRE(path.status == PathStatus::found);
    CHECK(clearance_of(path.points, wall, 1) >= 1 - 1e-4);
}

TEST_CASE("a thin volume is not padded to a cube, and an empty one costs next to nothing") {
    Query query;
    const Snapshot thin = bake_world(unit_agent(), {{{0, 0, 0}, {1000, 20, 20}}}, {});
    CHECK(path_between(query, thin, {1, 1, 1}, {999, 19, 19}).status == PathStatus::found);
    CHECK(path_between(query, thin, {1, 1, 1}, {500, 20.5, 10}).status == PathStatus::outside);
    const Snapshot vast = bake_world(unit_agent(), {{{0, 0, 0}, {1e5, 1e5, 1e5}}}, {});
    CHECK(path_between(query, vast, {1, 1, 1}, {99'999, 99'999, 99'999}).status == PathStatus::found);
    CHECK(report_memory(vast).total.resident_bytes < 16'000);
}

TEST_CASE("terrain in centimetres with a radius meant for metres is refused with the likely cause") {
    Random random(5);
    const Bounds land{{0, 0, 0}, {200'000, 20'000, 200'000}};
    Triangles terrain(50);
    for (Triangle& t : terrain) t = {random.point_in(land), random.point_in(land), random.point_in(land)};
    const Result<BakedChunk> baked = bake_chunk({"land", {.radius = 0.25}, {land}}, terrain, 1);
    REQUIRE(!baked);
    CHECK_THAT(baked.error().message, ContainsSubstring(" GB") && ContainsSubstring("centimetres"));
}

TEST_CASE("memory stays near linear in the size of a porous space that two chunks share") {
    const auto resident = [](double height) {
        Triangles grate;
        for (double at = 0.5; at < 64; at += 4) {
            add_wall(grate, {{at, 0, 0}, {at, 64, 64}});
            add_wall(grate, {{0, at, 0}, {64, at, 64}});
            add_wall(grate, {{0, 0, at}, {64, 64, at}});
        }
        const std::vector<Bounds> halves{{{0, 0, 0}, {30, height, 64}}, {{30, 0, 0}, {64, height, 64}}};
        return report_memory(bake_world(unit_agent(), halves, grate)).total.resident_bytes;
    };
    CHECK(resident(64) < 5 * resident(16));
}

/// Some volumes are large and empty, so that open nodes are split and joined again.
BakedChunk random_chunk(Random& random, const std::string& name, const Bounds& space) {
    ChunkSettings settings{name, unit_agent()};
    for (std::size_t count = 1 + random.below(5); count > 0; --count) {
        const Vec3 centre = random.point_in(space);
        const Vec3 half = random.point_in({{4, 4, 4}, {70, 40, 70}}) * (random.below(6) == 0 ? 4 : 1);
        settings.volumes.push_back({centre - half, centre + half});
    }
    const Triangles soup = random_soup(random, space, static_cast<int>(random.below(3)) * 4, 30);
    return unwrap(bake_chunk(settings, soup, 1));
}

TEST_CASE("after any loads, swaps and unloads a world answers as a fresh one of the same chunks") {
    Random random(GENERATE(1U, 2U, 3U));
    const Bounds space{{-90, -30, -90}, {90, 30, 90}};
    World world = unwrap(World::create(unit_agent()));
    std::map<std::string, BakedChunk> loaded;
    Query query;
    int bent = 0;
    for (int step = 0; step < 40; ++step) {
        const std::string name = fmt::format("part{}", random.below(5));
        if (loaded.contains(name) && random.below(2) == 0) {
            unwrap(world.unload({name}));
            loaded.erase(name);
        } else {
            const BakedChunk& baked = loaded[name] = random_chunk(random, name, space);
            unwrap(world.load_chunk(baked.chunk, baked.collision));
        }
        std::vector<BakedChunk> chunks;
        chunks.reserve(loaded.size());
        for (const auto& [key, baked] : loaded) chunks.push_back(baked);
        const Snapshot fresh = load_world(unit_agent(), chunks).snapshot();
        REQUIRE(world.snapshot().sublevels() == fresh.sublevels());
        for (int i = 0; i < 40; ++i) {
            const Vec3 from = random.point_in(space.grown(20));
            const Vec3 to = random.point_in(space.grown(20));
            const Path expected = unwrap(query.find_path(fresh, from, to));
            const Path actual = unwrap(query.find_path(world.snapshot(), from, to));
            CAPTURE(step, from, to);
            // Only the world with a past knows the volumes of what it has unloaded.
            REQUIRE((actual.status == PathStatus::not_loaded ? PathStatus::outside : actual.status) == expected.status);
            REQUIRE(actual.points == expected.points);
            REQUIRE(actual.stats.expanded == expected.stats.expanded);
            bent += expected.points.size() > 2 ? 1 : 0;
        }
    }
    CHECK(bent > 10);
}

/// Three sublevels in a row, with a floor and, in the middle one, a wall with a hole.
struct Row {
    static Triangles scene(double hole) {
        Triangles triangles;
        add_wall(triangles, {{0, 1.5, 0}, {120, 1.5, 24}});
        add_wall(triangles, {{60, 0, 0}, {60, 24, 24}}, {{0, 14, hole}, {0, 20, hole + 6}});
        return triangles;
    }

    Row() {
        detail::WorldSpec spec{.agents = {unit_agent()}};
        spec.sublevels.push_back({"a", {}, {{{0, 0, 0}, {40.3, 24, 24}}}});
        spec.sublevels.push_back({"b", {{folder.write("b.obj", obj_text(scene(1)))}}, {middle}});
        spec.sublevels.push_back({"c", {}, {{{80.7, 0, 0}, {120, 24, 24}}}});
        detail::bake_world(spec, folder / "baked", {.threads = 2});
    }

    /// From the floor, so that threads race to read the collision pages.
    static std::vector<Vec3> across(Query& query, const Snapshot& world) {
        return unwrap(query.find_path(world, {5, 1.6, 12}, {115, 1.6, 12})).points;
    }

    static constexpr Bounds middle{{40.3, 0, 0}, {80.7, 24, 24}};
    TempDir folder;
};

/// Runs `change` several times beside threads that query, and returns how many answers `is_right` refused. Each change
/// waits for new answers, so that the two do overlap.
template <class Change, class IsRight>
int wrong_answers_during(const World& world, const Change& change, const IsRight& is_right) {
    std::atomic<int> answers = 0;
    std::atomic<int> wrong = 0;
    std::vector<std::jthread> readers(3);
    for (std::jthread& reader : readers) {
        reader = std::jthread([&](const std::stop_token& stop) {
            for (Query query; !stop.stop_requested(); answers.fetch_add(1, std::memory_order_relaxed)) {
                const Snapshot snapshot = world.snapshot();
                if (!is_right(snapshot, Row::across(query, snapshot))) ++wrong;
            }
        });
    }
    for (int round = 0; round < 20; ++round) {
        change(round);
        const int target = answers.load(std::memory_order_relaxed) + 6;
        while (answers.load(std::memory_order_relaxed) < target) std::this_thread::yield();
    }
    readers.clear();
    return wrong;
}

TEST_CASE("sublevels stream in and out under concurrent queries", "[threads]") {
    const Row row;
    World world = unwrap(World::open(row.folder / "baked"));
    const Snapshot first = world.snapshot();
    Query query;
    const std::vector<Vec3> route = Row::across(query, first);
    REQUIRE(route.size() > 2);
    const auto stream = [&](int round) {
        auto other = std::async(std::launch::async, [&] { return world.unload({"c"}) && world.load({"c"}); });
        unwrap(round % 2 == 0 ? world.unload({"b"}) : world.load({"b"}));
        CHECK(other.get());
    };
    CHECK(wrong_answers_during(world, stream, [&](const Snapshot& snapshot, const std::vector<Vec3>& points) {
              return snapshot.sublevels().size() == 3 ? points == route : points.empty();
          }) == 0);
    CHECK(Row::across(query, world.snapshot()) == route);
    unwrap(world.unload({"a", "b", "c"}));
    CHECK(Row::across(query, first) == route);
}

TEST_CASE("a chunk baked in the background is swapped in under concurrent queries", "[threads]") {
    const Row row;
    World world = unwrap(World::open(row.folder / "baked"));
    const auto swap = [&](int round) {
        std::async(std::launch::async, [&] {
            const Triangles scene = Row::scene(round % 2 == 0 ? 17 : 1);
            const BakedChunk baked = unwrap(bake_chunk({"b", unit_agent(), {Row::middle}}, scene, 2));
            unwrap(world.load_chunk(baked.chunk, baked.collision));
        }).get();
    };
    Query query;
    const std::vector<Vec3> before = Row::across(query, world.snapshot());
    swap(0);
    const std::vector<Vec3> after = Row::across(query, world.snapshot());
    CHECK(clearance_of(before, Row::scene(17), 0.5) < 0.5);
    REQUIRE(after.size() > 2);
    CHECK(clearance_of(after, Row::scene(17), 0.5) >= 0.5 - 1e-4);
    CHECK(wrong_answers_during(world, swap, [&](const Snapshot&, const std::vector<Vec3>& points) {
              return points == before || points == after;
          }) == 0);
    CHECK(Row::across(query, world.snapshot()) == before);
}

TEST_CASE("variants are refused together, and a refused change changes nothing") {
    const Row row;
    detail::Index index = detail::read_index(row.folder / "baked");
    index.sublevels[0].incompatible = {1};
    index.load_sets = {{"west", {0, 2}}};
    row.folder.write("baked/world.navindex", detail::as_text(detail::encode_index(index)));
    CHECK(!World::open(row.folder / "baked"));

    World world = unwrap(World::open(row.folder / "baked", {.load_set = "west"}));
    const Result<> refused = world.load({"b"});
    REQUIRE(!refused);
    CHECK_THAT(refused.error().message, ContainsSubstring("'a' and 'b' cannot be loaded together"));
    CHECK(!world.load_chunk(unwrap(bake_chunk({"b", unit_agent(), {Row::middle}}, {}, 1)).chunk));
    CHECK(!world.unload({"a", "nowhere"}));
    CHECK(world.snapshot().sublevels() == std::vector<std::string>{"a", "c"});
    unwrap(world.unload({"a"}));
    unwrap(world.load({"b"}));
    CHECK(!world.load({"a"}));
}

}  // namespace
}  // namespace nav::test

// What the files of each format mean, for ever. Expected values may be added here, but not changed.

#include "authoring/bake/world_baker.h"
#include "authoring/manifest/manifest.h"
#include "base/failure.h"
#include "format/format_one.h"
#include "inspect/explain/blockage.h"
#include "inspect/verify/verify.h"
#include "nav/entities.h"
#include "nav/spatial.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::detail {
namespace {

using NameList = std::vector<std::string>;

Snapshot opened_as(const std::filesystem::path& folder, const std::string& agent, const std::string& load_set) {
    return unwrap(World::open(folder, {.agent = agent, .load_set = load_set})).snapshot();
}

void check_stored_sublevels(const Index& index) {
    CHECK(index.frame == Frame{5e5, true, true});
    CHECK((index.agents == std::vector<AgentProfile>{{"drone", 0.5, 0, 1}, {"tug", 1, 0.25, 2}}));
    const Bounds gate{{80, 0, 0}, {96, 24, 16}};
    const std::vector<IndexedSublevel> sublevels{{"cells-cube", {{{0, -40, -2}, {8, -32, 10}}}},
                                                 {"gate-open", {gate}, {2}},
                                                 {"gate-shut", {gate}},
                                                 {"hall", {{{0, 0, 0}, {80, 24, 16}}, {{0, 24, 0}, {16, 40, 16}}}},
                                                 {"props ❤", {}},
                                                 {"yard", {{{96, -16, -16}, {272, 144, 144}}}}};
    CHECK(std::ranges::equal(index.sublevels, sublevels, [](const auto& a, const auto& b) {
        return a.name == b.name && a.volumes == b.volumes && a.incompatible == b.incompatible;
    }));
    CHECK(index.chunks.size() == 10);
    CHECK(load_set_members(index, "day") == NameList{"cells-cube", "gate-open", "hall", "props ❤", "yard"});
    CHECK(load_set_members(index, "night") == NameList{"gate-shut", "hall", "yard"});

    const auto fields = [](const LevelCheck& c) {
        return std::tie(c.name, c.from, c.to, c.connect, c.max_length, c.agents, c.load_set, c.filter);
    };
    const std::vector<LevelCheck> checks{{"the way out", {4, 4, 8}, {104, 12, 8}, true, 200, {0}, "day", "plain"},
                                         {"check 2", {4, 4, 8}, {100, 4, 4}, false, {}, {0, 1}, "night", ""}};
    CHECK(std::ranges::equal(index.checks, checks, {}, fields, fields));
}

void check_stored_annotations(const Snapshot& world) {
    const auto& [modifiers, links, rules] = world.annotations();
    const auto of_modifier = [](const Modifier& m) { return std::tie(m.volume, m.cost, m.area, m.medium); };
    const std::vector<Modifier> areas{{{{34, 8, 0}, {42, 16, 16}}, 3, "draught", ""},
                                      {{{104, 36, 4}, {112, 44, 12}}, 2, "", "water"}};
    CHECK(std::ranges::equal(modifiers, areas, {}, of_modifier, of_modifier));
    const auto of_link = [](const Link& l) {
        return std::tie(l.name, l.from, l.to, l.action, l.cost, l.ability, l.one_way, l.enabled);
    };
    const std::vector<Link> ways{{"chute", {4, 4, 8}, {4, -36, 4}, "slide", 7, "small", true, true},
                                 {"hatch", {76, 12, 8}, {104, 12, 8}, "hatch", {}, "", false, false}};
    CHECK(std::ranges::equal(links, ways, {}, of_link, of_link));
    const auto of_rule = [](const MediumRule& r) {
        return std::tie(r.from, r.to, r.action, r.cost, r.ability, r.one_way);
    };
    const std::vector<MediumRule> dives{{"air", "water", "dive", 4, "swim", true},
                                        {"water", "air", "surface", 0, "", true}};
    CHECK(std::ranges::equal(rules, dives, {}, of_rule, of_rule));

    using Text = std::string;
    const std::vector<Entity> entities{
        {{20, 4, 8},
         {{"kind", Text("crate")},
          {"full", true},
          {"mass", 2.5},
          {"holds", JsonText{R"(["fuel",{"bolts":3}])"}},
          {"名前", Text("箱")}},
         Obstacle::box({{-1, -1, -1}, {1, 1, 1}}),
         "hall",
         1},
        {{36, 4, 8}, {{"kind", Text("ball")}, {"full", false}}, Obstacle::sphere({0, 0, 1}, 1.5), "hall", 2},
        {{12.5, 20.5, 12.5}, {}, Obstacle::voxel({}), "props ❤", 3},
        {{108, 4, 20}, {{"kind", Text("charger")}, {"name", Text("Dock")}, {"watts", 40.0}}, {}, "yard", 4},
        {{108, 4, 40}, {{"name", Text("Door")}}, Obstacle::box({{-2, -2, -2}, {2, 2, 2}}), "yard", 5}};
    CHECK(std::ranges::equal(list_entities(world), entities, [](const Entity* a, const Entity& b) { return *a == b; }));
}

void check_stored_filters(const Snapshot& world) {
    const auto fields = [](const PathOptions& o) {
        return std::tie(o.snap, o.algorithm, o.heuristic_scale, o.hierarchy, o.cost, o.heuristic, o.size_compensation,
                        o.sight, o.straight_line, o.shortcut, o.smooth, o.budget, o.partial, o.traveller);
    };
    const std::vector<std::pair<std::string, PathOptions>> filters{
        {"everything",
         {2.5,
          Algorithm::lazy_theta,
          1.5,
          Hierarchy::never,
          TraversalCost::fixed,
          Heuristic::manhattan,
          true,
          Sight::sphere,
          false,
          true,
          3,
          5'000'000'000,
          true,
          {"air", {"air", "water"}, {"swim", "small"}, {"draught"}}}},
        {"alcove", {.algorithm = Algorithm::theta, .hierarchy = Hierarchy::always}},
        {"bare", {.algorithm = Algorithm::astar, .sight = Sight::ray}},
        {"plain", {}}};
    for (const auto& [name, options] : filters) {
        CAPTURE(name);
        const PathOptions stored = unwrap(world.filter(name));
        CHECK((fields(stored) == fields(options)));
    }
}

/// Each answer follows from the levels, whatever the baker and the finders.
void check_answers(const std::filesystem::path& folder) {
    const Snapshot day = opened_as(folder, "drone", "day");
    const Snapshot tug = opened_as(folder, "tug", "day");
    const Vec3 start{4, 4, 8};
    Query query;
    const auto path = [&](const Snapshot& world, const Vec3& to, const PathOptions& options = {}) {
        Path found = unwrap(query.find_path(world, start, to, options));
        CHECK(!verify_path(world, found));
        return found;
    };
    for (const Algorithm algorithm : {Algorithm::portal, Algorithm::astar, Algorithm::theta, Algorithm::lazy_theta}) {
        const Path out = path(day, {104, 12, 8}, {.algorithm = algorithm, .hierarchy = Hierarchy::always});
        CHECK(out.status == PathStatus::found);
        // Round the wall and the baffle.
        CHECK((out.length > 104 && out.length < 200));
    }
    CHECK(path(tug, {52, 4, 10}).status == PathStatus::found);
    CHECK(path(tug, {64, 4, 10}).status == PathStatus::unreachable);
    CHECK(path(opened_as(folder, "drone", "night"), {104, 12, 8}).status == PathStatus::unreachable);
    CHECK(!World::open(folder, {.agent = "drone", .sublevels = NameList{"gate-open", "gate-shut"}}));
    CHECK(unwrap(query.find_path(day, {8, 32, 8}, start)).forced_filter == "alcove");

    for (const auto& [ability, to, action] :
         {std::tuple{"small", Vec3{4, -36, 4}, "slide"}, std::tuple{"swim", Vec3{108, 40, 8}, "dive"}}) {
        CHECK(path(day, to).status == PathStatus::unreachable);
        CHECK(path(day, to, {.traveller = {.abilities = {ability}}}).transitions.at(0).action == action);
    }
    CHECK(unwrap(locate(day, {38, 12, 8})).areas == NameList{"draught"});
    const Nearest charger = unwrap(EntityQuery().nearest(day, start, {.filter = {{{"watts", 40.0}}}}));
    CHECK(charger.entities.at(0).entity->id == 4);

    CHECK(unwrap(raycast(day, {10, 10, 8}, {10, 10, 0}, Sight::ray)).point.z == Approx(1.6));
    CHECK(unwrap(raycast(day, {26, 10, 8}, {40, 10, 8})).point.x == Approx(29));
    CHECK(unwrap(project(day, {10, 10, 1.7})).point.z == Approx(3).margin(0.1));
    const auto blockage = [&](const Vec3& at) {
        return find_blockage(Access::state(day), std::vector<Voxel>{voxel_at(at)}, at);
    };
    const Blocker wall = blockage({30.2, 8, 8}).blockers.at(0);
    CHECK((wall.file == "hall.obj" && wall.node == "Wall"));
    CHECK(blockage({6, 16, 10.5}).blockers.at(0).file == "square.obj");
    for (const Vec3& at : {Vec3{98.5, 80.5, 100.5}, Vec3{114.5, 95.5, 100.5}})
        CHECK(blockage(at).blockers.at(0).node == "Mat");
    CHECK(blockage({20, 4, 8}).cause == Blockage::Cause::obstacle);
    CHECK(blockage({190, 60, 60}).cause == Blockage::Cause::unseeded);
}

TEST_CASE("the world of each format opens, and its manifest bakes, with the same meaning") {
    const test::TempDir scratch;
    const std::string format = GENERATE("format-1", "format-2", "");
    std::filesystem::path folder = format_one_dir().parent_path() / format / "world";
    if (format.empty()) {
        folder = scratch / "baked";
        bake_world(read_manifest(format_one_dir() / "source/world.toml").spec, folder, {.threads = 2});
    }
    CAPTURE(folder);
    CHECK(unwrap(verify_files(folder_source(folder))).collision_files == 10);
    check_stored_sublevels(read_index(folder));
    check_stored_annotations(opened_as(folder, "drone", "day"));
    check_stored_filters(opened_as(folder, "drone", "day"));
    check_answers(folder);
}

TEST_CASE("the chunks of format 1 hold what they held") {
    // The index has the hashes of all other files.
    CHECK(hash_bytes(read_file(format_one_dir() / "world" / index_file_name)) == 0xd0a8648a10d3597dU);
    // Blocked voxels in tiles, solid nodes, the largest's shift, boxes, regions, gates, detours and triangles.
    using Counts = std::array<std::uint64_t, 8>;
    for (const auto& [sublevel, expected] : {std::pair{"hall", Counts{17203, 0, 6, 70, 2, 12, 750, 10}},
                                             std::pair{"yard", Counts{1015326, 1, 7, 101, 56, 0, 0, 556}}}) {
        const FormatOneFiles files(sublevel);
        Counts counts{};
        auto& [blocked, solids, shift, boxes, regions, gates, detours, triangles] = counts;
        for (const ChunkBlock& block : decode_chunk(files.chunk, sublevel).blocks) {
            shift = std::max<std::uint64_t>(shift, block.shift);
            solids += block.tile ? 0 : 1;
            if (!block.tile) continue;
            TileBits bits;
            block.tile->octree.expand_into(bits);
            blocked += bits.count();
            // The octree and the boxes are stored apart, and agree only when both are read rightly.
            bits.flip(block.tile->extent.at());
            for (const TileBox& box : block.tile->core) bits.flip(box.at());
            CHECK(bits.count() == 0);
            boxes += block.tile->core.size();
            regions += block.tile->region_count();
            gates += block.tile->routes().gates.size();
            for (const std::uint16_t detour : block.tile->routes().detours) detours += detour;
        }
        triangles = Collision({files.collision}, files.entry.chunk.hash, sublevel).triangle_count();
        CHECK(counts == expected);
    }
}

TEST_CASE("the copies of shapes of format 1 lie where they lay") {
    const Bytes file = read_file(format_one_dir() / "copies.navcollision");
    std::map<std::string, std::vector<Triangle>> found;
    Collision({file}, FormatOneFiles("hall").entry.chunk.hash, "copies")
        .for_each_sourced({}, Bounds{{}, {}}.grown(100), [&](const Triangle& triangle, const TriangleSource& source) {
            found[source.file + " " + source.part].push_back(triangle);
        });
    const decltype(found) expected{
        {"a.obj plain", {{{0, 0, 1.5}, {76, 0, 1.5}, {0, 24, 1.5}}}},
        {"b.glb turned", {{{10, 4, 2}, {10, 6, 2}, {10, 4, 8}}}},
        {"b.glb mirrored", {{{40, 8, 2}, {40, 12, 2}, {36, 8, 2}}, {{40, 8, 2}, {40, 8, 6}, {40, 12, 2}}}}};
    CHECK((found == expected));
}

TEST_CASE("the groups of a page, one by one, hold its triangles and those of its copies") {
    const Bytes file = read_file(format_one_dir() / "copies.navcollision");
    const Collision collision({file}, FormatOneFiles("hall").entry.chunk.hash, "copies");
    std::vector<Triangle> all;
    collision.for_each_sourced({}, Bounds{{}, {}}.grown(100),
                               [&](const Triangle& triangle, const TriangleSource&) { all.push_back(triangle); });
    std::vector<Triangle> by_group;
    for (std::size_t page = 0; page < collision.page_count(); ++page) {
        for (std::size_t group = 0; group < collision.page_at(page)->groups.size(); ++group)
            collision.for_each_in_group({}, page, group, [&](const Triangle& one) { by_group.push_back(one); });
    }
    CHECK((all.size() == 4 && by_group == all));
}

TEST_CASE("the voxel map of format 1 opens") {
    const Snapshot world = opened_as(format_one_dir() / "map", "", "");
    Query query;
    const Path path = unwrap(query.find_path(world, {0.5, 0.5, 0.5}, {7.5, 0.5, 0.5}));
    CHECK(path.status == PathStatus::found);
    // Through the one hole, in the far corner. It is verified with no collision file.
    CHECK(path.length > 10);
    CHECK(!verify_path(world, path));
}

}  // namespace
}  // namespace nav::detail

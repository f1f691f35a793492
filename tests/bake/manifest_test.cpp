#include "bake/manifest/manifest.h"

#include "bake/plan.h"
#include "bake/world_baker.h"
#include "core/failure.h"
#include "core/system.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/levels.h"
#include "support/worlds.h"

namespace nav::detail {
namespace {

using Strings = std::vector<std::string>;

/// A folder of levels whose manifest starts with a drone, on lines 1 to 3.
struct Project : test::TempDir {
    Strings warnings;

    Project() {
        write("room.obj", test::box_obj_text({{0, 0, 0}, {10, 10, 10}}));
        const std::array<float, 18> square{-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, -1, 1, 0, 1, -1, 0, 1};
        write("square.bin", as_text(std::as_bytes(std::span(square))));
    }

    /// Meshes 0 and 1 are a level square from -1 to 1, of stone and of glass.
    void write_gltf(const std::string& name, const std::string& nodes) const {
        write(name, R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "square.bin", "byteLength": 72}],
            "bufferViews": [{"buffer": 0, "byteLength": 72}], "materials": [{"name": "stone"}, {"name": "glass"}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}],
            "meshes": [{"name": "Slab", "primitives": [{"attributes": {"POSITION": 0}, "material": 0}]},
                       {"name": "Pane", "primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}],
            "nodes": [)" +
                        nodes + "]}");
    }

    Manifest read(const std::string& rest) const {
        return read_manifest(write("world.toml", "[[agent]]\nname = 'drone'\nradius = 0.25\n" + rest));
    }

    BakePlan plan(const std::string& rest) {
        const Manifest manifest = read(rest);
        warnings = manifest.warnings;
        const WorldSpec spec = checked(manifest.spec);
        LevelStore store(spec, 0);
        std::vector<FileScan> scans;
        for (std::size_t file = 0; file < store.size(); ++file) {
            scans.push_back(decode_scan(encode_scan(LevelFile(store.path(file)).scan())).value());
        }
        return plan_bake(spec, store, scans, {.warning = [&](const std::string& text) { warnings.push_back(text); }});
    }

    Snapshot bake(const std::string& rest, const OpenOptions& options = {}) const {
        bake_world(read(rest).spec, *this / "out", {.threads = 2});
        return unwrap(World::open(*this / "out", options)).snapshot();
    }
};

void check_mentions(const std::string& text, const std::string& part) {
    INFO(text << "\nshould have: " << part);
    CHECK(text.find(part) != std::string::npos);
}

PathStatus status_between(const Snapshot& world, const Vec3& from, const Vec3& to) {
    Query query;
    return test::path_between(query, world, from, to).status;
}

Strings facts_of(const ChunkJob& job) {
    Strings facts;
    for (const JobFact& fact : describe(job.settings)) facts.push_back(fact.value);
    for (const ChunkInput& input : job.inputs) {
        for (const JobFact& fact : describe(input)) facts.push_back(fact.value);
    }
    return facts;
}

const std::string room_sublevel =
    "[[sublevel]]\nname = 'room'\ngeometry = ['room.obj']\nvolumes = [{ min = [0, 0, 0], max = [10, 10, 10] }]\n";

TEST_CASE("a manifest without a world table converts nothing") {
    const Project project;
    project.write_gltf("hangar.gltf", R"({"mesh": 0})");
    const WorldSpec spec = project
                               .read(R"([[sublevel]]
        name = "hangar"
        geometry = ["hangar.gltf", { file = "room.obj", translate = [4, 0, 2] }]
        volumes = [{ min = [0, 0, 0], max = [64, 32, 64] }])")
                               .spec;
    CHECK((spec.agents == std::vector<AgentProfile>{{"drone", 0.25, 0, 0.5}}));
    const SublevelSpec& hangar = spec.sublevels.at(0);
    CHECK(hangar.geometry.at(0).file == project / "hangar.gltf");
    CHECK((hangar.geometry.at(0).placement == Transform{}));
    CHECK(hangar.geometry.at(1).name == "room.obj");
    CHECK((hangar.geometry.at(1).placement == Transform{.origin = {4, 0, 2}}));
    CHECK((hangar.volumes == std::vector<Bounds>{{{0, 0, 0}, {64, 32, 64}}}));
}

TEST_CASE("a file is converted, scaled, turned and moved, in that order") {
    const Project project;
    project.write_gltf("a.gltf", R"({"mesh": 0})");
    const std::string unreal = "world = { unit = 'cm', up = 'z', handedness = 'left' }\n";
    const std::vector<std::tuple<std::string, std::string, Vec3>> cases{
        {unreal, "file = 'a.gltf'", {100, 300, 200}},
        {"world = { up = 'z' }\n", "file = 'a.gltf'", {1, -3, 2}},
        {"world = { handedness = 'left', unit = 0.5 }\n", "file = 'a.gltf'", {-2, 4, 6}},
        {unreal, "file = 'room.obj'", {1, 2, 3}},
        {unreal + "import.obj = { unit = 'm', handedness = 'right' }\n", "file = 'room.obj'", {100, -200, 300}},
        {unreal, "file = 'a.gltf', unit = 'cm', rotate = [0, 0, 90], translate = [10, 0, 0]", {7, 1, 2}},
        {"", "file = 'a.gltf', scale = [2, 1, -1], rotate = [90, -270, 0]", {2, 3, -2}},
        {"", "file = 'a.gltf', rotate = [0.5, 0.5, 0.5, 0.5], scale = 2", {6, 2, 4}}};
    for (const auto& [frames, entry, expected] : cases) {
        INFO(frames << entry);
        const std::string text = fmt::format(
            "{}agent = {{ name = 'a', radius = 1 }}\nsublevel = {{ name = 's', geometry = {{ {} }} }}", frames, entry);
        const WorldSpec spec = read_manifest(project.write("world.toml", text)).spec;
        CHECK(spec.sublevels.at(0).geometry.at(0).placement.point({1, 2, 3}) == expected);
    }
}

TEST_CASE("mirrored level: a glTF in metres lands where a left-handed, z-up engine in centimetres has it") {
    const Project project;
    project.write_gltf("a.gltf", R"({"mesh": 0, "translation": [0.01, 0.03, 0.06], "scale": [0.01, 1, 0.01]})");
    const Snapshot world = project.bake(R"([world]
        unit = "cm"
        up = "z"
        handedness = "left"
        [[sublevel]]
        name = "a"
        geometry = "a.gltf"
        volumes = { min = [-9, -9, -9], max = [9, 9, 9] })");
    CHECK(status_between(world, {1.5, 6, 3}, {}) == PathStatus::start_blocked);
    for (const Vec3& elsewhere : {Vec3{1.5, -6, 3}, Vec3{-1.5, 6, 3}, Vec3{1.5, 3, 6}, Vec3{1.5, 6, -3}}) {
        CHECK(status_between(world, elsewhere, {}) == PathStatus::found);
    }
}

TEST_CASE("water baked as solid: an exclusion removes it, for the world or for one agent") {
    const Project project;
    project.write_gltf("pool.gltf", R"({"name": "Water", "mesh": 1, "scale": [9, 1, 9]})");
    const std::string pool = R"(
        [[agent]]
        name = "fish"
        radius = 0.25
        collision.exclude = ["Wat*"]
        [[sublevel]]
        name = "pool"
        geometry = "pool.gltf"
        volumes = { min = [-4, -4, -4], max = [4, 4, 4] }
    )";
    const auto dive = [&](const std::string& text, const std::string& agent) {
        return status_between(project.bake(text, {.agent = agent}), {0, 2, 0}, {0, -2, 0});
    };
    CHECK(dive(pool, "drone") == PathStatus::unreachable);
    CHECK(dive(pool, "fish") == PathStatus::found);
    CHECK(dive(pool + "[collision]\nexclude = 'Water'", "drone") == PathStatus::found);
}

TEST_CASE("wall just outside: paths keep their distance from a neighbour's wall") {
    const Project project;
    test::Triangles wall;
    test::add_wall(wall, {{10.125, 0, 3}, {10.125, 10, 7}});
    project.write("wall.obj", test::obj_text(wall));
    const std::string text = R"([[sublevel]]
        name = "wall"
        geometry = "wall.obj"
        [[sublevel]]
        name = "open"
        volumes = { min = [0, 0, 0], max = [10, 10, 10] }
    )";
    const Vec3 from{9.95, 5, 1};
    const Vec3 to{9.95, 5, 9};
    Query query;
    const Snapshot world = project.bake(text);
    test::check_clear_path(test::path_between(query, world, from, to), from, to, world, wall);
    const Snapshot without = project.bake(text + "occluders = []", {.sublevels = Strings{"open"}});
    CHECK(test::path_between(query, without, from, to).points.size() == 2);
}

TEST_CASE("collision filters go by node, object, group and material") {
    Project project;
    project.write_gltf("a.gltf", R"({"name": "Props", "children": [1]}, {"children": [2]}, {"name": "Crate", "mesh": 0},
                                    {"name": "Window", "mesh": 1})");
    project.write("b.obj",
                  "v 0 0 0\nv 1 0 0\nv 0 1 0\no Tree\ng trunk wood\nf 1 2 3\ng leaves\nusemtl glass\nf 1 2 3\n");
    const auto kept = [&](const std::string& filter) {
        const BakePlan plan = project.plan(
            "[[sublevel]]\nname = 's'\ngeometry = ['a.gltf', 'b.obj']\nvolumes = { fit = true, padding = 1 }\n"
            "[collision]\n" +
            filter);
        std::string names;
        for (const ChunkInput& input : plan.jobs.at(0).inputs) {
            std::vector<Triangle> triangles;
            TriangleSources sources;
            LevelFile(project / input.name).gather(input, regions_of(plan.jobs[0].settings), triangles, sources);
            for (const SourceRun& run : sources) names += run.source.file + ":" + run.source.part + " ";
        }
        return names;
    };
    CHECK(kept("exclude = ['Props', 'wood']") == "a.gltf:Window b.obj:Tree ");
    CHECK(kept("exclude = [{ material = 'glass' }, { object = 'T?e?' }]") == "a.gltf:Crate ");
    CHECK(kept("include = ['Slab', { group = '*' }]\nexclude = 'leaves'") == "a.gltf:Crate b.obj:Tree ");
    CHECK(project.warnings.empty());
    CHECK(kept("exclude = [{ node = 'glass' }, 'Windoe']") == "a.gltf:Crate a.gltf:Window b.obj:Tree b.obj:Tree ");
    REQUIRE(project.warnings.size() == 2);
    check_mentions(project.warnings[0], "world.toml:9: 'glass' matches no node");
    check_mentions(project.warnings[1], "did you mean 'Window'?");
}

TEST_CASE("markers give volumes, seeds and check points, and obstruct nothing") {
    Project project;
    project.write_gltf("a.gltf", R"({"name": "Nav.flat", "scale": [4, 3, 2]},
        {"name": "Nav.mesh", "children": [2, 3], "translation": [9, 0, 0]}, {"mesh": 0},
        {"mesh": 0, "translation": [0, 5, 0]}, {"name": "Seed", "mesh": 0, "translation": [1, 1, 1]},
        {"name": "Spawn.1", "mesh": 0}, {"name": "Spawn.2", "translation": [0, 2, 0]},
        {"name": "Nav.all", "children": [0, 1]})");
    const std::string text = R"([[sublevel]]
        each = { file = "a.gltf", translate = [100, 0, 0] }
        [[check]]
        name = "exit"
        from = { node = "Spawn.*" }
        to = { node = "Seed", sublevel = "a" }
        [markers]
        volumes = "Nav.*"
        seeds = "Seed"
    )";
    check_mentions(guarded([&] { return project.plan(text); }).error().message, "'Spawn.1' of a.gltf has a mesh");
    const BakePlan plan = project.plan(text + "points = 'Spawn*'");
    const ChunkJob& job = plan.jobs.at(0);
    CHECK((job.settings.volumes == std::vector<Bounds>{{{96, -3, -2}, {104, 3, 2}}, {{108, 0, -1}, {110, 5, 1}}}));
    CHECK((job.settings.seeds == std::vector<Vec3>{{101, 1, 1}}));
    CHECK(job.inputs.empty());
    REQUIRE(plan.index.checks.size() == 2);
    CHECK(plan.index.checks[1].name == "exit from a/Spawn.2");
    CHECK(plan.index.checks[1].from == Vec3{100, 2, 0});
    CHECK(plan.index.checks[1].to == Vec3{101, 1, 1});
}

TEST_CASE("seeds drop a sealed room unless another volume reaches into it") {
    const Project project;
    const std::string text =
        "[[sublevel]]\neach = 'room.obj'\nvolumes = { fit = true, padding = 3 }\nseeds = [[-2, 5, 5]]\n";
    const std::string inner = "[[sublevel]]\nname = 'inner'\nvolumes = { min = [6, 6, 6], max = [8, 8, 8] }";
    CHECK(status_between(project.bake(text), {2, 2, 2}, {4, 4, 4}) == PathStatus::start_blocked);
    CHECK(status_between(project.bake(text + inner), {2, 2, 2}, {7, 7, 7}) == PathStatus::found);
}

TEST_CASE("variants are baked without each other, and no load set holds both") {
    Project project;
    const std::string text = room_sublevel + R"(occluders = ["lamp*"]
        [[sublevel]]
        name = "ruin"
        geometry = { file = "room.obj", scale = 0.5 }
        volumes = { fit = true }
        occluders = []
        [[sublevel]]
        name = "lamp"
        geometry = { file = "room.obj", scale = 0.1, translate = [8, 8, 8] }
        [[sublevel]]
        name = "lost"
        geometry = { file = "room.obj", translate = [99, 0, 0] }
        [[load_set]]
        name = "set"
    )";
    const BakePlan plan = project.plan(text + "sublevels = ['room', 'l*']");
    CHECK(plan.jobs.at(0).inputs.size() == 2);
    CHECK(plan.jobs.at(1).inputs.size() == 1);
    CHECK(plan.index.sublevels.at(2).incompatible == std::vector<std::uint32_t>{3});
    CHECK(plan.index.load_sets.at(0).sublevels == std::vector<std::uint32_t>{0, 1, 2});
    REQUIRE(project.warnings.size() == 1);
    check_mentions(project.warnings[0], "world.toml:17: sublevel \"lost\": has no volume and obstructs nothing");
    check_mentions(guarded([&] { return project.plan(text + "sublevels = '*'"); }).error().message,
                   R"(holds "room" and "ruin")");
}

TEST_CASE("a job changes with what is in its reach, and with nothing else") {
    const auto facts = [](int near, int far, const std::string& more = "") {
        Project project;
        project.write_gltf("a.gltf", fmt::format(R"({{"mesh": 0, "translation": [{}, 0, 0]}},
            {{"mesh": 1, "translation": [{}, 5, 5]}})",
                                                 far, near));
        return facts_of(
            project
                .plan(room_sublevel + "seeds = [[1, 1, 1]]\n[[sublevel]]\nname = 'side'\n" +
                      fmt::format("geometry = 'a.gltf'\nvolumes = {{ min = [10, 0, 0], max = [{}, 9, 9] }}\n", far) +
                      more)
                .jobs.at(0));
    };
    const Strings usual = facts(5, 50);
    CHECK(facts(5, 60) == usual);
    CHECK(facts(5, 50, "[[check]]\nfrom = [1, 1, 1]\nto = [2, 2, 2]\n[[load_set]]\nname = 'a'\nsublevels = '*'") ==
          usual);
    CHECK(facts(5, 50, "[collision]\nexclude = 'stone'") == usual);
    CHECK(facts(5, 50, "[collision]\nexclude = 'glass'") != usual);
    CHECK(facts(6, 50) != usual);
}

TEST_CASE("filters reach queries, the smallest volume forces its own, and neither changes a job") {
    Project project;
    const auto sublevel = [](const std::string& outer, const std::string& inner) {
        return "[[sublevel]]\nname = 'room'\ngeometry = ['room.obj']\nvolumes = [{ fit = true" + outer +
               " }, { min = [1, 1, 1], max = [3, 3, 3]" + inner + " }, { min = [20, 0, 0], max = [30, 9, 9] }]\n";
    };
    const std::string manifest = sublevel(", filter = 'plain'", ", filter = 'tuned'") +
                                 "[[filter]]\nname = 'plain'\n[[filter]]\nname = 'tuned'\nhierarchy = 'Never'\n"
                                 "heuristic_scale = 2.5\nbudget = 70\nstraight_line = false\n";
    const Snapshot world = project.bake(manifest);
    const PathOptions tuned = unwrap(world.filter("tuned"));
    CHECK(tuned.hierarchy == Hierarchy::never);
    CHECK(tuned.heuristic_scale == 2.5);
    CHECK(tuned.budget == 70);
    CHECK(!tuned.straight_line);
    CHECK(!tuned.snap);

    const auto forced_at = [&](const Vec3& from) {
        return unwrap(Query().find_path(world, from, {6, 6, 6})).forced_filter;
    };
    CHECK(forced_at({2, 2, 2}) == "tuned");
    CHECK(forced_at({5, 5, 5}) == "plain");
    CHECK(forced_at({25, 5, 5}).empty());
    CHECK(facts_of(project.plan(manifest).jobs.at(0)) == facts_of(project.plan(sublevel("", "")).jobs.at(0)));
}

TEST_CASE("a damaged scan is refused") {
    Bytes bytes = encode_scan(LevelFile(test::source_dir() / "testdata/sample/hangar.glb").scan());
    CHECK(encode_scan(decode_scan(bytes).value()) == bytes);
    CHECK(!decode_scan(ByteView(bytes).first(3)));
    CHECK(!decode_scan(ByteView(bytes).first(bytes.size() - 1)));
    bytes[40] ^= std::byte{1};
    CHECK(!decode_scan(bytes));
}

TEST_CASE("globs and includes find files from the manifest that names them") {
    const Project project;
    for (const char* name : {"b.obj", "deep/er/a.obj", "._b.obj", "b.mtl"})
        project.write(std::string("art/") + name, "");
    project.write("parts/one.toml",
                  "include = '../*.toml'\n[[sublevel]]\neach = '../art/**/*'\nname = '{folder}-{stem}'");
    const Manifest manifest =
        read_manifest(project.write("world.toml", "include = ['parts/*']\n[[agent]]\nname = 'drone'\nradius = 1"));
    Strings found;
    for (const SublevelSpec& sublevel : manifest.spec.sublevels) {
        found.push_back(sublevel.name + " " + sublevel.geometry.at(0).name);
    }
    CHECK(found == Strings{"art-b art/b.obj", "er-a art/deep/er/a.obj"});
    CHECK(manifest.sources.files == std::vector{project / "parts/one.toml", project / "world.toml"});
    CHECK(manifest.sources.folders == std::vector{project.path(), project / "art", project / "art/deep",
                                                  project / "art/deep/er", project / "parts"});
}

TEST_CASE("a manifest may be saved as Windows saves it") {
    const Project project;
    project.write("art/trees/oak.obj", "");
    const std::string text =
        "[[agent]] # it's a \"drone\r\nname = 'a\\z'\r\nradius = 1\r\n[[sublevel]]\r\nname = \"caf\\u00e9\"\r\n"
        R"(geometry = ["art\trees\oak.obj", "art\\trees\\oak.obj", 'art\trees\oak.obj', ".\art\*\*.obj"])";
    std::string wide = "\xFF\xFE";
    for (const char c : text) wide += {c, '\0'};
    for (const std::string& saved : {text, "\xEF\xBB\xBF" + text, wide}) {
        const WorldSpec spec = read_manifest(project.write("world.toml", saved)).spec;
        CHECK(spec.agents.at(0).name == "a\\z");
        CHECK(spec.sublevels.at(0).name == "caf\xC3\xA9");
        CHECK(spec.sublevels.at(0).geometry.size() == 4);
        for (const PlacedFile& placed : spec.sublevels[0].geometry) CHECK(placed.name == "art/trees/oak.obj");
    }
}

TEST_CASE("a fault in a manifest is named with its line and a suggestion") {
    Project project;
    const std::string sublevel = "[[sublevel]]\nname = 's'\n";
    const std::string check = room_sublevel + "[[check]]\nfrom = [1, 1, 1]\n";
    const std::vector<std::array<std::string, 3>> cases{
        {"clearence = 1", ":4: unknown key 'clearence'", "did you mean 'clearance'?"},
        {"[[sublevels]]", ":4: unknown key", "did you mean 'sublevel'?"},
        {"include = 'a.toml'", ":4: ", "above the first table"},
        {"voxel_size = '1'", ":4: 'voxel_size' must be a number", "without quotes"},
        {"[[filter]]\nname = 'f'\nsmoth = 1", ":6: unknown key 'smoth'", "did you mean 'smooth'?"},
        {"[[filter]]\nname = 'f'\nsmooth = 1.5", ":6: 'smooth'", "a whole number"},
        {"[[filter]]\nname = 'f'\nsmooth = 65", ":6: 'smooth'", "at most 64"},
        {"[[filter]]\nname = 'f'\nsight = 1", ":6: 'sight'", "one of 'octree', 'ray', 'sphere'"},
        {"[[filter]]\nname = 'f'\n[[filter]]\nname = 'f'", ":6: filter 'f'", "already defined"},
        {sublevel + "volumes = [{ fit = true, filter = 'tigt' }]\n[[filter]]\nname = 'tight'", ":6: there is no filter",
         "did you mean 'tight'?"},
        {"clearance = -1", ":4: ", "0 or more"},
        {"clearance = nan", ":4: ", "finite"},
        {"clearance = 0,5", ":4: not valid TOML", "clearance = 0,5"},
        {"[[agent]]\nname = 'drone'\nradius = 1", ":4: agent 'drone' is already defined", "world.toml:1"},
        {"[[agent]]\nname = 'bee'", ":4: ", "needs 'radius'"},
        {"[world]\nup = 'x'", ":5: ", "'y', 'z'"},
        {"[import.obj]\nup = 'z'", ":4: ", "needs a [world]"},
        {sublevel + "geometry = [\n'rom.obj']", ":7: ", "did you mean 'room.obj'?"},
        {sublevel + "geometry = '*.glb'", ":6: ", "matches no file"},
        {sublevel + "geometry = 'square.bin'", ":6: ", "not a mesh file"},
        {sublevel + "geometry = { file = 'room.obj', rotate = 90 }", ":6: ", "degrees about"},
        {sublevel + "volumes = { min = [0, 0], max = [1, 1, 1] }", ":6: 'min' must be [x, y, z]", "a list of 2"},
        {sublevel + "volumes = { min = [0, 2, 0], max = [1, 1, 1] }", ":6: ", "above its maximum along y"},
        {sublevel + "seeds = [1, 2, 3]", ":6: ", "a list of points"},
        {room_sublevel + "occluders = ['rooms']", ":8: ", "did you mean 'room'?"},
        {check + "to = [2, 2, 2]\nagents = 'drones'", ":11: ", "did you mean 'drone'?"},
        {check + "to = { node = 'Exit' }", ":10: ", "'Exit' matches no node"}};
    for (const auto& [text, place, hint] : cases) {
        INFO(text);
        const auto result = guarded([&, &rest = text] { return project.plan(rest); });
        REQUIRE(!result);
        check_mentions(result.error().message, "world.toml" + place);
        check_mentions(result.error().message, hint);
    }
}

TEST_CASE("wildcards match as their definition says") {
    const std::function<bool(std::string_view, std::string_view)> plain = [&](auto pattern, auto name) {
        if (pattern.empty()) return name.empty();
        if (pattern[0] == '*')
            return plain(pattern.substr(1), name) || (!name.empty() && plain(pattern, name.substr(1)));
        return !name.empty() && (pattern[0] == '?' || pattern[0] == name[0]) &&
               plain(pattern.substr(1), name.substr(1));
    };
    test::Random random(3);
    for (int round = 0; round < 3000; ++round) {
        std::string pattern(random.below(6), ' ');
        std::string name(random.below(7), ' ');
        for (char& c : pattern) c = "ab*?"[random.below(4)];
        for (char& c : name) c = "ab*"[random.below(3)];
        INFO(pattern << " " << name);
        REQUIRE(wildcard_match(pattern, name) == plain(pattern, name));
    }
    CHECK(wildcard_match("caf?", "caf\xC3\xA9"));
}

TEST_CASE("the sample world bakes without a warning, and its checks hold") {
    const test::TempDir folder;
    const Manifest manifest = read_manifest(test::source_dir() / "testdata/sample/world.toml");
    Strings warnings = manifest.warnings;
    bake_world(manifest.spec, folder.path(), {.threads = 2},
               {.warning = [&](const std::string& text) { warnings.push_back(text); }});
    CHECK(warnings.empty());
    const Index index = read_index(folder.path());
    REQUIRE(index.checks.size() == 9);
    for (const LevelCheck& check : index.checks) {
        for (const std::uint32_t agent : check.agents) {
            INFO(check.name << " for " << index.agents[agent].name);
            const World world =
                unwrap(World::open(folder.path(), {.agent = index.agents[agent].name, .load_set = check.load_set}));
            const Path path = unwrap(Query().find_path(world.snapshot(), check.from, check.to));
            CHECK(path.status == (check.connect ? PathStatus::found : PathStatus::unreachable));
            CHECK(path.length <= check.max_length.value_or(Bounds::infinity));
        }
    }
}

TEST_CASE("marked volumes join across the rounding of floats, and a real gap is a warning") {
    Project project;
    const std::string text = "[markers]\nvolumes = 'Nav*'\n[[sublevel]]\neach = 'a.gltf'\n";
    const auto place_second = [&](const std::string& x) {
        project.write_gltf(
            "a.gltf",
            R"({"name": "Nav1", "scale": [1.2499999, 1, 1]}, {"name": "Nav2", "translation": [)" + x + ", 0, 0]}");
    };
    place_second("2.2500002");
    CHECK(status_between(project.bake(text), {0, 0, 0}, {3, 0, 0}) == PathStatus::found);
    place_second("2.9");
    project.plan(text);
    REQUIRE(!project.warnings.empty());
    check_mentions(project.warnings.back(), "do not join");
}

TEST_CASE("a marker keeps its volume when its copy hangs from it") {
    Project project;
    project.write_gltf("a.gltf", R"({"name": "Nav", "scale": [5, 5, 5], "children": [1]}, {"name": "Nav.001"})");
    const BakePlan plan = project.plan("[markers]\nvolumes = 'Nav*'\n[[sublevel]]\neach = 'a.gltf'\n");
    CHECK(plan.index.sublevels.at(0).volumes.size() == 2);
}

TEST_CASE("a sublevel without a volume cannot be loaded with one that leaves it out") {
    const Project project;
    project.bake(room_sublevel + "occluders = []\n[[sublevel]]\nname = 'door'\ngeometry = 'room.obj'\n");
    World world = unwrap(World::open(project / "out"));
    CHECK(!world.load({"door"}));
    unwrap(world.unload({"room"}));
    unwrap(world.load({"door"}));
    CHECK(!world.load({"room"}));
    unwrap(world.unload({"door"}));
    unwrap(world.load({"room"}));

    unwrap(world.unload({"room"}));
    project.bake("[[sublevel]]\neach = 'room.obj'\nvolumes = { fit = true, padding = 7 }\n");
    check_mentions(world.load({"room"}).error().message, "was baked again");
}

TEST_CASE("a neighbour that is baked against two variants is a warning") {
    Project project;
    project.plan(room_sublevel +
                 "[[sublevel]]\neach = 'room.obj'\nname = 'a'\nvolumes = { fit = true }\n"
                 "occluders = ['room']\n[[sublevel]]\neach = 'room.obj'\nname = 'b'\n");
    REQUIRE(project.warnings.size() == 1);
    check_mentions(project.warnings[0], R"(baked against both "a" and "b")");
}

TEST_CASE("generated sublevels can be left out, refined and given files of their own") {
    const Project project;
    for (const char* name : {"l-a.obj", "l-b.obj", "l-c.obj", "p-l-a.obj", "p-l-b.obj"}) project.write(name, "");
    const WorldSpec spec =
        project
            .read(
                "[world]\nunit = 'Meters'\n[[sublevel]]\neach = ['l-*.obj', '!l-c.obj']\n"
                "geometry = 'p-{stem}.obj'\nvolumes = { fit = true }\n[[sublevel]]\nname = 'l-b'\noccluders = []\n")
            .spec;
    REQUIRE(spec.sublevels.size() == 2);
    CHECK(!spec.sublevels[0].occluders.has_value());
    CHECK(spec.sublevels[1].occluders.has_value());
    CHECK(spec.sublevels[1].fitted_volume.has_value());
    CHECK(spec.sublevels[1].geometry.at(1).name == "p-l-b.obj");
    const auto error = [&](const std::string& text) {
        return guarded([&] { return project.read(text); }).error().message;
    };
    check_mentions(error("[[sublevel]]\nname = 'a,b'\n"), "comma");
    check_mentions(error("[[sublevel]]\nvolumes = { fit = true,\npadding = 1 }\n"), "one line");
}

}  // namespace
}  // namespace nav::detail

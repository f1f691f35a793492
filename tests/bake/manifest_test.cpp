#include "project.h"

namespace nav::detail {
namespace {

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

TEST_CASE("globs and includes find files from the manifest that names them") {
    const Project project;
    for (const char* name : {"b.obj", "deep/er/a.obj", "._b.obj", "b.mtl"})
        project.write(std::string("art/") + name, "");
    project.write("parts/one.toml",
                  "include = '../*.toml'\n[[sublevel]]\neach = '../art/**/*'\nname = '{folder}-{stem}'");
    BakeInputs inputs;
    const Manifest manifest = read_manifest(
        project.write("world.toml", "include = ['parts/*']\n[[agent]]\nname = 'drone'\nradius = 1"), &inputs);
    Strings found;
    for (const SublevelSpec& sublevel : manifest.spec.sublevels) {
        found.push_back(sublevel.name + " " + sublevel.geometry.at(0).name);
    }
    CHECK(found == Strings{"art-b art/b.obj", "er-a art/deep/er/a.obj"});
    CHECK(inputs.paths() == std::vector{project.path(), project / "art", project / "art/deep", project / "art/deep/er",
                                        project / "parts", project / "parts/one.toml", project / "world.toml"});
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
        {"[[filter]]\nname = 'f'\naltitude = 10", ":6: 'altitude'", "[min, max]"},
        {"[[filter]]\nname = 'f'\naltitude = [20, 10]", ":6: 'altitude'", "the lower height first"},
        {"[[filter]]\nname = 'f'\nmedium_costs = { air = 0.5 }", ":6: 'air'", "from 1 to"},
        {sublevel + "volumes = [{ fit = true }]\n[[filter]]\nname = 'f'\nmedium_costs = { aer = 2 }",
         ":9: there is no medium", "'air'"},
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

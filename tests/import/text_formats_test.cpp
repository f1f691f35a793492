#include "authoring/import/estimate.h"
#include "authoring/import/obj/reader.h"
#include "authoring/import/voxel_map.h"
#include "base/workers.h"
#include "import/readers.h"
#include "support/files.h"

namespace nav::detail {
namespace {

using namespace std::string_literals;
using test::check_refusal;
using test::placed_triangles;

constexpr const char* three_vertices = "v 0 0 0\nv 1000000.01 0 0\nv 0 0.3 0\n";

TEST_CASE("an OBJ reads the same however it was saved") {
    const std::string v = three_vertices;
    std::string utf16 = "\xFF\xFE";
    for (const char c : v + "f 1 2 3\r\n") utf16 += {c, '\0'};
    const std::string text =
        GENERATE_COPY(v + "f 1 2 3", "\xEF\xBB\xBF" + v + "f 1 2 3\n", utf16, v + "f -3 -2 -1\n", "f 1 2 3\n" + v,
                      v + "f 1/1 2//2 +3/-3/3 # comment\n", v + "f 1 \\\r\r\n2 3\r\r\n", v + "usemtl a\\\nF 1 2 3\n",
                      v + "v 1. 1. 1.#note\nf 1 2 3\n", v + "f 1 2 3#comment\n\x1A", v + "f 1 \\\r\n2\\ \n 3\n",
                      "# from C:\\levels\\\n" + v + "f 1 2 3\n", "mtllib C:\\levels\\\n" + v + "f 1 2 3\n",
                      v + "v 9 9 9\nl 1 4\np 4\nvt 0 0\nvn 0 0 1\ns off\nf 1 2 3\n",
                      "v 0 0 0 1\rv +1.00000001e6 0 0 .5 .5 .5\r\r V\t0  \\\r.3\t0# c\rF 1 2 3\r"s);
    CAPTURE(text);
    const Scene scene = parse_obj(text, "a.obj");
    CHECK(placed_triangles(scene) == std::vector<Triangle>{{{0, 0, 0}, {1000000.01, 0, 0}, {0, 0.3, 0}}});
    CHECK(scene.meshes.at(0).vertices.size() == 3);
    CHECK(scene.warnings.empty());
}

TEST_CASE("what holds no surface does not stop an OBJ, and a name's backslash takes no statement") {
    const Scene scene = parse_obj(
        "v 0 0 0 nan -nan(ind) INF\nv 1 0 0 1.#QNAN 0 0\nv 0 1 0\nf 1 2\nf 1\n"
        "usemtl textures\\\no Wall\\\ng stone\\\ns off\nf 1 2 3\n",
        "a.obj");
    CHECK(scene.warnings == std::vector{"a.obj:4: skipped a face with fewer than three corners (2 such faces)"s});
    REQUIRE(scene.meshes.size() == 1);
    CHECK(scene.meshes[0].object == "Wall");
    CHECK(scene.meshes[0].groups == std::vector{"stone"s});
    CHECK(scene.meshes[0].material == "textures");
}

TEST_CASE("an OBJ has one mesh for each set of names") {
    const Scene scene = parse_obj(three_vertices +
                                      "o Main hall # lit\ng walls caf\xE9\nusemtl Material #25\nf 1 2 3\n"
                                      "usemtl water\nf 1 2 3\nusemtl Material #25\nf 3 2 1\ng\nf 1 2 3\no unused\n"s,
                                  "a.obj");
    REQUIRE(scene.meshes.size() == 3);
    CHECK(scene.meshes[0].object == "Main hall");
    CHECK(scene.meshes[0].groups == std::vector{"walls"s, "caf\xC3\xA9"s});
    CHECK(scene.meshes[0].material == "Material #25");
    CHECK(scene.meshes[0].triangles.size() == 2);
    CHECK(scene.meshes[1].material == "water");
    CHECK(scene.meshes[2].groups.empty());
}

TEST_CASE("a bad OBJ line is refused with its place and cause") {
    const auto row = GENERATE(table<std::string, std::string>({
        {"f 1 2 4\nf 1 2 3\n", "the face uses vertex 4, but the file has 3"},
        {"f 1 2 -4\n", "the face uses vertex -4, but only 3 come before it"},
        {"f 0 1 2\n", "the face uses vertex 0"},
        {"f 1 2 18446744073709551617\n", "'18446744073709551617' is too large"},
        {"f 1 2 3.0\n", "'3.0' is not a corner"},
        {"f 1 2 /3\n", "'/3' is not a corner"},
        {"f 1 2 3/1f 1 2 3\n", "'3/1f' is not a corner"},
        {"f 1 2", "the file ends in the middle of a face"},
        {"f 1/1 2/2 3", "the file ends in the middle of a face"},
        {"f 1 2 3 \\\n", "the file ends in the middle of a statement"},
        {"f1 2 3\n", "'f1' is not an OBJ statement"},
        {"v 1 2\n", "a vertex needs three coordinates"},
        {"v 1,5 2 3\n", "'1,5' has a decimal comma"},
        {"v 1 nan 3\n", "'nan' is not a finite number"},
        {"v 1 2 -1.#IND00\n", "'-1.#IND00' is not a finite number"},
        {"v 1.#QNAN0 2 3\n", "'1.#QNAN0' is not a finite number"},
        {"vn 0 0.", "the file ends in the middle of a statement"},
        {"f 1//1 2//2 3//", "the file ends in the middle of a face"},
        {"v 1 2 1e39\n", "a coordinate is beyond the limit"},
        {"v 1 2 3 v 4 5 6\n", "'v' is not a number"},
        {"vn 0 0 1f 1 2 3\n", "the line holds two statements"},
        {"vt 0 1v 1 2 3\n", "the line holds two statements"},
        {"s off f 1 2 3\n", "the line holds two statements"},
        {"surf 0 1 0 1 1 2 3\n", "free-form surfaces are not supported"},
    }));
    check_refusal([&] { parse_obj(three_vertices + std::get<0>(row), "a.obj"); }, "a.obj:4: " + std::get<1>(row));
}

TEST_CASE("doubtful OBJ lines are warned of") {
    const Scene scene = parse_obj("v 0 0 0\nv 4 4 0\nv 4 0 0\nv 0 2 0\nwobble 3\nf 1 2 3 4\n", "a.obj");
    CHECK(scene.warnings == std::vector{"a.obj:5: ignored the unknown statement 'wobble'"s,
                                        "a.obj:6: the face is tangled, so it may block more than its outline"s});
    CHECK(measure(scene).triangles == 2);
    CHECK(parse_obj(three_vertices + "f 1 2 3\nv 1 2 3."s, "a.obj").warnings ==
          std::vector{"a.obj:5: the file ends with vertices that no face uses; it may be cut off"s});
    CHECK(parse_obj(three_vertices + "v 1 2 3."s, "a.obj").warnings.size() == 1);
}

TEST_CASE("an OBJ face may have very many corners") {
    const int corners = test::sanitized() ? 1000 : 100'000;
    // A saw, whose teeth make it concave.
    std::string text = fmt::format("v {} -1 0\nv 0 -1 0\n", corners - 3);
    for (int i = 0; i < corners - 2; ++i) text += fmt::format("v {} {} 0\n", i, i % 2);
    text += 'f';
    for (int i = 1; i <= corners; ++i) text += fmt::format(" {}{}", i, i % 100 == 1 ? " \\\n" : "");
    const Scene scene = parse_obj(text, "a.obj");
    CHECK(scene.warnings.empty());
    CHECK(measure(scene).triangles == static_cast<std::uint64_t>(corners - 2));
    CHECK(measure(scene).area == 1.5 * (corners - 3));
}

TEST_CASE("OBJ names keep what TinyOBJLoader might take for a comment or a separator") {
    const Scene scene = parse_obj(three_vertices + "o #1\ta\ng #2\vb\nusemtl #3\nf 1 2 3\no\nusemtl\nf 1 2 3\n"s, "a");
    REQUIRE(scene.meshes.size() == 2);
    CHECK(scene.meshes[0].object == "#1\ta");
    CHECK(scene.meshes[0].material == "#3");
    CHECK(scene.meshes[1].groups == std::vector{"#2"s, "b"s});
    CHECK((scene.meshes[1].object + scene.meshes[1].material).empty());
}

TEST_CASE("an OBJ of many parts has the same triangles, names and first fault on any number of threads") {
    // The comments are long, and of many lengths, so that parts end at every kind of statement.
    std::string text;
    std::vector<Triangle> expected;
    const auto add = [&](const std::string& statement) {
        text += statement + " # " + std::string(text.size() % 997, 'x') + "\r\n";
    };
    while (text.size() < obj_part_bytes * (obj_parts_at_once + 3)) {
        const double x = static_cast<double>(expected.size()) / 7;
        add(fmt::format("o {}", expected.size()));
        for (const char* rest : {"0 0", "1 0", "0 1"}) add(fmt::format("v {} {}", x, rest));
        add("f -3 \\\r\n-2 -1");
        expected.push_back({{x, 0, 0}, {x, 1, 0}, {x, 0, 1}});
    }
    Workers workers(GENERATE(1U, 4U));
    const Scene scene = parse_obj(text, "a.obj", &workers);
    CHECK((placed_triangles(scene) == expected));
    REQUIRE(scene.meshes.size() == expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) REQUIRE(scene.meshes[i].object == std::to_string(i));

    const std::string later_faults = "v nan 0 0\n" + text.substr(0, text.find('\n', 2 * obj_part_bytes)) + "\nf 1 \\\n";
    check_refusal([&] { parse_obj(text + "f 0 1 2\n" + later_faults, "a.obj", &workers); },
                  fmt::format("a.obj:{}: the face uses vertex 0", 6 * expected.size() + 1));
}

TEST_CASE("a glTF's estimate follows what it declares, and leaves faults to the reader") {
    const test::TempDir dir;
    const auto peak = [&](const std::string& json) { return estimate_import(dir.write("a.gltf", json), 0, 1e9).peak; };
    const std::string mesh = R"("accessors": [{"count": 3000000}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])";
    CHECK(peak("{" + mesh + R"(, "nodes": [{"mesh": 0}]})") > 84e6);
    CHECK(peak("{" + mesh + R"(, "nodes": [{"mesh": 1}, {"mesh": "0"}, {"mesh": -1}, 7]})") < 1e5);
    CHECK(peak("{" + mesh) < 1e5);
}

TEST_CASE("a file is read by its extension in any case, and must be what that says") {
    const test::TempDir dir;
    CHECK(measure(import_scene(dir.write("A.OBJ", three_vertices + "f 1 2 3\n"s))).triangles == 1);
    check_refusal([&] { import_scene(dir.write("a.fbx", "x")); }, "export it as .obj, .gltf or .glb");
    check_refusal([&] { import_scene(dir.write("a.obj", "some words\n")); }, "this is not an OBJ file");
    for (const char* name : {"b.obj", "b.gltf", "b.GLB"}) {
        check_refusal([&] { import_scene(dir / name); }, name + ": cannot open"s);
        check_refusal([&] { import_scene(dir.write(name, "")); }, name + ": the file is empty"s);
        check_refusal([&] { import_scene(dir.write(name, "version https://git-lfs.github.com/spec/v1\n")); },
                      name + ": this is a Git LFS pointer"s);
    }
}

TEST_CASE("a voxel map lists blocked voxels, or free ones") {
    const VoxelMap map = parse_voxel_map("\xEF\xBB\xBFvoxel 2 3 4\r\n1 2 3\r\n\r\n0\t0 1 # note", "m");
    CHECK(map.size == Voxel{2, 3, 4});
    CHECK(map.listed == std::vector<Voxel>{{1, 2, 3}, {0, 0, 1}});
    CHECK(map.solid().empty());
    const VoxelMap reversed = parse_voxel_map("rev_voxel 2 1 2\n1 0 0\n", "m");
    CHECK(reversed.listed == std::vector<Voxel>{{1, 0, 0}});
    CHECK(reversed.solid() == VoxelBox{{0, 0, 0}, {2, 1, 2}});
}

TEST_CASE("a bad voxel map is refused with its place and cause") {
    const auto row = GENERATE(table<std::string, std::string>({
        {"\n", "m: the file is empty"},
        {"version 1\n", "m:1: a .3dmap starts with 'voxel X Y Z'"},
        {"voxel 2 0 2\n", "m:1: y is 0, but must be from 1"},
        {"voxel 2 2 99999999999\n", "m:1: z is 99999999999"},
        {"rev_voxel 9999 9999 9999\n", "m:1: the grid is over the limit"},
        {"voxel 2 2 2\n2 0 0\n", "m:2: x is 2, but must be from 0 to 1"},
        {"voxel 2 2 2\n0 -1 0\n", "m:2: y is -1"},
        {"voxel 2 2 2\n0 1", "m:2: expected three whole numbers, but found 2"},
        {"voxel 2 2 2\n0 1 1 1\n", "m:2: '1' follows the three numbers"},
        {"voxel 2 2 2\n0 1 0.5\n", "m:2: '0.5' is not a whole number"},
    }));
    check_refusal([&] { parse_voxel_map(std::get<0>(row), "m"); }, std::get<1>(row));
}

}  // namespace
}  // namespace nav::detail

#include <algorithm>
#include <limits>
#include <random>

#include "authoring/import/gltf/meshopt.h"
#include "base/bytes.h"
#include "import/gltf_sample.h"
#include "platform/paths.h"
#include "support/files.h"

namespace nav::detail {
namespace {

using namespace std::string_literals;
using test::check_refusal;
using test::packed;
using test::placed_triangles;
using Sample = test::GltfSample;

std::vector<Triangle> unit_square() {
    return {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{1, 0, 0}, {1, 1, 0}, {0, 1, 0}}};
}

TEST_CASE("what does not bear on geometry is no obstacle") {
    const auto [from, to] = GENERATE(table<std::string, std::string>({
        {R"("scene": 0)", R"("images": [{"uri": "gone.png"}, 7], "animations": [{}], "cameras": [{}])"},
        {R"("scene": 0)", R"("extensionsRequired": ["KHR_texture_basisu", "KHR_materials_unlit"])"},
        {R"("scene": 0)", R"("extensionsUsed": ["ACME_anything"])"},
        {R"("scene": 0, "scenes": [{"nodes": [0]}],)", ""},
        {R"("mesh": 0)", R"("mesh": 0.0)"},
        {R"("byteLength": 60})", R"("byteLength": 60}, {"byteLength": 9, "uri": "animation.bin"})"},
        {R"("scene": 0)", R"("extensionsRequired": ["KHR_lights_punctual", "KHR_node_selectability", "MSFT_lod"])"},
        {R"("scene": 0)",
         R"("extensionsRequired": ["EPIC_blend_modes", "EPIC_hdri_backdrops", "OMI_environment_sky"])"},
        {R"("2.0")", R"("2.1", "minVersion": "2.0")"},
        {R"("mesh": 0)", R"("mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"_ID": 1}}})"},
        {"floor", "Latin-1 \xE9"},
    }));
    CAPTURE(to);
    CHECK(Sample().with(from, to).triangles() == unit_square());
}

TEST_CASE("strips and fans keep their winding") {
    const Sample unindexed = Sample().with(R"("indices": 1)", R"("mode": 5)");
    CHECK(unindexed.triangles() == unit_square());
    CHECK(unindexed.with(R"("mode": 5)", R"("mode": 6)").triangles() ==
          std::vector<Triangle>{{{1, 0, 0}, {0, 1, 0}, {0, 0, 0}}, {{0, 1, 0}, {1, 1, 0}, {0, 0, 0}}});
    CHECK(unindexed.with(R"("mode": 5)", R"("mode": 1)").read().meshes.empty());
}

TEST_CASE("nodes keep their names, extras, parents and transforms") {
    const Scene scene =
        Sample()
            .with_node(R"("name": "top", "translation": [10, 0, 0], "scale": [-2, 2, 2], "children": [1]},
        {"name": "leaf", "mesh": 0, "rotation": [0, 0, 1, 1], "extras": {"nav": [5000000000, null]})")
            .read();
    REQUIRE(scene.nodes.size() == 2);
    CHECK(scene.nodes[0].name == "top");
    CHECK(scene.nodes[0].extras.empty());
    CHECK(scene.nodes[1].parent == 0);
    CHECK(scene.nodes[1].extras == R"({"nav":[5000000000,null]})");
    CHECK(scene.instances.at(0).node == 1);
    CHECK(scene.meshes.at(0).object == "floor");
    CHECK(scene.meshes.at(0).material == "stone");
    CHECK(placed_triangles(scene).at(0) == Triangle{{10, 0, 0}, {12, 0, 0}, {10, 2, 0}});
    CHECK(measure(scene).area == 4);
    CHECK(measure(scene).bounds == Bounds{{10, 0, 0}, {12, 2, 0}});
}

TEST_CASE("instances are placed inside their node, and share one mesh") {
    const Sample turned = Sample().with_instances(R"("TRANSLATION": 3, "ROTATION": 2)");
    CHECK(measure(turned.with_node(R"("mesh": 0, "scale": [3, 1, 1])").read()).bounds == Bounds{{0, -1, 0}, {3, 0, 0}});
    const Scene four = Sample().with_instances(R"("TRANSLATION": 0)").read();
    CHECK(four.meshes.size() == 1);
    CHECK(measure(four).triangles == 8);
    CHECK(measure(four).bounds == Bounds{{0, 0, 0}, {2, 2, 0}});
}

TEST_CASE("sparse accessors need no dense data") {
    const Sample sparse =
        Sample().with(R"("bufferView": 0,)", R"("sparse": {"count": 2, "values": {"bufferView": 0, "byteOffset": 12},
        "indices": {"bufferView": 1, "byteOffset": 1, "componentType": 5121}},)");
    CHECK(sparse.triangles() == std::vector<Triangle>{unit_square()[0], {{1, 0, 0}, {0, 0, 0}, {0, 1, 0}}});
    check_refusal([&] { return sparse.with(R"("count": 2)", R"("count": 3)").read(); },
                  "sparse indices do not increase");
    check_refusal([&] { return sparse.with(R"("count": 4)", R"("count": 2)").read(); }, "a sparse index is 2");
}

TEST_CASE("what is left out of a glTF is warned of") {
    const auto [from, to, warning] = GENERATE(table<std::string, std::string, std::string>({
        {R"("mesh": 0)", R"("mesh": 0, "skin": 0)",
         "nodes[0]: its mesh keeps its rest shape, since its skin or morph targets cannot be applied: there is no "
         "skins[0]; the file has 0"},
        {R"("nodes": [0])", "", "left out 1 of 1 meshes, which the default scene does not use"},

        {R"("mesh": 0)", R"("mesh": 0}, {"mesh": 0)",
         "left out 1 of 2 nodes, which have meshes but are not in the default scene"},
        {R"("scene": 0)", R"("extensionsUsed": ["KHR_materials_ior", "CESIUM_RTC"])",
         "ignored the extension 'CESIUM_RTC'; if it adds or moves geometry, that is missed"},
        {"2.0", "2.1", "read version '2.1' as glTF 2.0; geometry in newer forms is left out"},
        {"POSITION", "NORMAL", "meshes[0]: primitives[0] has no positions and is left out"},
    }));
    CHECK(Sample().with(from, to).read().warnings == std::vector{"a.glb: " + warning});
    CHECK(Sample().read().warnings.empty());
}

TEST_CASE("a buffer that is partly zeros, or of another export, is warned of") {
    const std::string primitive = R"({"attributes": {"POSITION": 0}, "indices": 1}, )";
    Sample sample = Sample().with(R"("primitives": [)", R"("primitives": [)" + test::repeated(primitive, 7));
    CHECK(sample.read().warnings.empty());
    const auto [first, count] = GENERATE(table<std::size_t, std::size_t>({{0, 48}, {48, 6}}));
    sample.binary.replace(first, count, count, '\0');
    CHECK(sample.read().warnings ==
          std::vector{"a.glb: 16 of 16 triangles have collapsed to a point; a buffer may be partly zeros"s});

    const test::TempDir dir;
    const auto warnings_with = [&](std::size_t extra) {
        dir.write("a.bin", Sample().binary + std::string(extra, '\0'));
        return parse_gltf(Sample().with_uri("a.bin").json, dir / "a.gltf").warnings;
    };
    CHECK(warnings_with(4).empty());
    CHECK(warnings_with(40).at(0).ends_with("'a.bin' has 100 bytes, not 60; it may be from another export"));
    check_refusal([] { parse_gltf("Kaydara FBX Binary  \0"s, "a.GLB"); }, "a.GLB: this is not a GLB file");
}

TEST_CASE("a bad glTF is refused with its place and cause") {
    const std::string mesh = R"("mesh": 0)";
    const auto row = GENERATE_COPY(table<std::string, std::string, std::string>({
        {"2.0", "1.0", "a.glb: glTF version '1.0' cannot be read"},
        {R"("2.0")", R"("2.1", "minVersion": "2.1")", "asset.minVersion: it needs a reader of glTF '2.1'"},
        {R"("scene": 0)", R"("extensionsRequired": ["KHR_materials_displacement"])", "'KHR_materials_displacement'"},
        {R"("VEC4")", R"("VEC5")", "accessors[2]: there is no type 'VEC5'"},
        {"5120", "7", "accessors[2]: there is no componentType 7"},
        {R"("byteLength": 48)", R"("byteLength": 48, "byteStride": 13)", "bufferViews[0]: its byteStride of 13"},
        {"asset", "tessa", "a.glb: this is not a glTF file: 'asset' is missing"},
        {R"("scene": 0)", R"("extensionsRequired": ["ACME_bend"])", "the required extension 'ACME_bend'"},
        {R"("scene": 0)", R"("scene": 1)", "a.glb: scene: there is no scenes[1]; the file has 1"},
        {R"("scene": 0)", R"("extras": )" + std::string(100'000, '['), "line 1, column 240: the JSON is nested deeper"},
        {"[0]", "[0, 0]", "nodes[0]: it is in the scene twice"},
        {mesh, mesh + R"(}, {"children": [0])", "nodes[0]: it is both a root of the scene and a child of nodes[1]"},
        {mesh, R"("mesh": 1)", "nodes[0].mesh: there is no meshes[1]"},
        {mesh, R"("mesh": "0")", "nodes[0].mesh: expected a whole number"},
        {mesh, R"("mesh": -1)", "nodes[0].mesh: expected a whole number"},
        {mesh, R"("mesh": 4294967296)", "nodes[0].mesh: expected a whole number"},
        {mesh, R"("mesh": NaN)", "line 2, column 28: the JSON is not valid at 'NaN}],'"},
        {mesh, R"("children": [0])", "nodes[0]: it is its own ancestor"},
        {mesh, mesh + R"(}, {"children": [2]}, {"children": [1])", "nodes[1]: it is its own ancestor"},
        {mesh, R"("children": [1]}, {"children": [2]}, {"children": [1])", "nodes[1]: it is a child of both"},
        {mesh, R"("translation": [1, null, 2])", "nodes[0].translation[1]: expected a number, but found 'null'"},
        {mesh, R"("translation": [1, 2])", "nodes[0].translation: expected 3 numbers, but found 2"},
        {mesh, R"("translation": [1, 2, 1e999])", "line 2, column 42: the number '1e999' is too large"},
        {mesh, R"("scale": [1, 2, 1e300])", "nodes[0]: it is moved or scaled beyond the limit"},
        {mesh, mesh + R"(, "scale": [1e12, 1, 1], "translation": [1e12, 0, 0])", "nodes[0]: it puts its mesh at"},
        {mesh, R"("rotation": [0, 0, 0, 0])", "nodes[0]: (0, 0, 0, 0) is not a rotation"},
        {mesh, R"("matrix": [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1])", "the last row of its matrix"},
        {mesh, R"("matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1], "scale": [2, 2, 2])", "both a matrix and"},
        {"attributes", "attribute", "meshes[0].primitives[0]: 'attributes' is missing"},
        {R"("POSITION": 0)", R"("POSITION": 4)", "POSITION: there is no accessors[4]"},
        {R"("POSITION": 0)", R"("POSITION": 2)", "accessors[2]: its type must be VEC3"},
        {R"("indices": 1)", R"("mode": 7)", "mode: expected a whole number from 0 to 6"},
        {R"("indices": 1)",
         R"("extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}})",
         "its Draco data is damaged"},
        {R"("bufferView": 0,)", "", "accessors[0]: it has no data"},
        {"5121", "5120", "accessors[1]: componentType 5120 is not allowed"},
        {R"("count": 4)", R"("count": 3)", "meshes[0]: primitives[0]: index 4 is 3, but there are 3 vertices"},
        {R"("count": 4)", R"("count": 5)", "accessors[0]: it ends at byte 60, but bufferViews[0] has 48"},
        {R"("count": 4)", R"("count": 4e15)", "accessors[0]: its count of 4000000000000000 is over the limit"},
        {R"("count": 6)", R"("count": 5)", "its 5 corners do not make whole triangles"},
        {R"("count": 6)", R"("count": 3e9)", "over the limit of 100000000 triangles"},
        {R"("byteLength": 48)", R"("byteLength": 61)", "bufferViews[0]: it ends at byte 61, but buffers[0] has 60"},
        {R"("byteLength": 48)", R"("byteLength": 48, "byteStride": 8)", "overlap at a stride of 8"},
        {R"("byteLength": 48)", R"("byteLength": 48, "extensions": {"EXT_meshopt_compression":
            {"buffer": 0, "byteLength": 48, "byteStride": 12, "count": 2e9, "mode": "ATTRIBUTES"}})",
         "decompresses to more than the limit"},
        {R"("byteLength": 60)", R"("byteLength": 64)", "buffers[0]: the binary chunk has 60 bytes, not 64"},
    }));
    check_refusal([&] { return Sample().with(std::get<0>(row), std::get<1>(row)).read(); }, std::get<2>(row));
}

TEST_CASE("bad instances and vertices are refused") {
    Sample sample;
    check_refusal([&] { return sample.with_instances(R"("TRANSLATION": 0, "SCALE": 3)").read(); }, "differ in count");
    check_refusal([&] { return sample.with_instances("").read(); }, "its instances have no translation");
    const Sample forest = sample.with_instances(R"("SCALE": 3)");
    check_refusal(
        [&] { return forest.with(R"("count": 1, "type": "VEC3")", R"("count": 1e9, "type": "VEC3")").read(); },
        "20000000 instances");
    check_refusal(
        [&] {
            return forest.with(R"("count": 1, "type": "VEC3")", R"("count": 1e6, "type": "VEC3")")
                .with(R"("count": 6)", R"("count": 3e6)")
                .read();
        },
        "triangles after instancing");
    sample.binary.replace(36, 4, packed({std::numeric_limits<float>::quiet_NaN()}));
    check_refusal([&] { return sample.read(); }, "vertex 3 is (nan, 1, 0)");
    check_refusal([&] { return sample.with(R"("count": 6)", R"("count": 3)").with_instances(R"("SCALE": 0)").read(); },
                  "nodes[0]: instances[3]: ");
}

TEST_CASE("a restart value is refused, and does not join two strips") {
    Sample sample = Sample().with(R"("indices": 1)", R"("indices": 1, "mode": 5)");
    sample.binary[51] = '\xFF';
    check_refusal([&] { return sample.read(); }, "index 3 is 255, but there are 4 vertices");
}

TEST_CASE("a GLB may have padding, chunks of other kinds and bytes after its end") {
    Sample sample;
    sample.json += "  \0\0"s;
    sample.binary += "\0\0\0"s;
    std::string bytes = sample.glb() + packed<std::uint32_t>({4, 0x45524F4D, 7});
    bytes.replace(8, 4, packed({static_cast<std::uint32_t>(bytes.size())}));
    CHECK(placed_triangles(parse_gltf(bytes + "\r\n", "a.glb")) == unit_square());
}

TEST_CASE("a data URI may be of any media type, in base64 or percent-encoded") {
    const std::string base64 = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAgD8AAAAAAAECAQMCAAAAAIAA";
    std::string escaped;
    for (const char c : Sample().binary) escaped += fmt::format("%{:02x}", static_cast<unsigned char>(c));
    const std::string uri = GENERATE_COPY("data:application/gltf-buffer;base64," + base64,
                                          " DATA:x/y;a=b;BASE64,\\r\\n" + base64 + "%3D", "data:," + escaped);
    CHECK(placed_triangles(parse_gltf(Sample().with_uri(uri).json, "a.gltf")) == unit_square());
}

TEST_CASE("Draco's own counts hold, and its integers are normalised as the accessor says") {
    // One face of three points, stored in sequence, with positions as bytes that are marked as normalised.
    const std::string body = "\1\3\1\0\1\2"s + "\1\1\0\2\3\1\0\0"s + "\0\0\0\xFF\0\0\0\xFF\0"s;
    const std::string metadata = "\1\0\1\1k\1v\0"s + "\0\2\1a\0\1\1b\0\0\1c\0\0"s;
    const std::string stream = GENERATE_COPY("DRACO\2\2\1\0\0\0"s + body, "DRACO\2\2\1\0\0\x80"s + metadata + body);
    const auto sample_of = [](const std::string& bytes) {
        return Sample().with_draco(bytes).with("5126", R"(5121, "normalized": true)");
    };
    CHECK(sample_of(stream).triangles() == std::vector{unit_square()[0]});
    CHECK(sample_of(stream).with(R"("count": 6)", R"("count": 0)").triangles() == std::vector{unit_square()[0]});
    CHECK(measure(sample_of(stream).with("true", "false").read()).bounds.max == Vec3{255, 255, 0});
    for (std::size_t size = 0; size < stream.size(); ++size) {
        check_refusal([&] { return sample_of(stream.substr(0, size)).read(); }, "its Draco data is damaged");
    }
}

TEST_CASE("a cut-off glTF or GLB is refused at every length") {
    for (const std::string& whole : {Sample().glb(), Sample().json}) {
        for (std::size_t size = 4; size < whole.size(); ++size) {
            check_refusal([&] { parse_gltf(whole.substr(0, size), "a.glb"); }, "cut off");
        }
    }
}

TEST_CASE("a damaged GLB is refused or gives a sound scene") {
    const std::string whole = Sample().with_instances(R"("TRANSLATION": 3, "ROTATION": 2)").glb();
    std::mt19937 random(1);
    for (int trial = 0; trial < 1000; ++trial) {
        std::string bytes = whole;
        char& victim = bytes[random() % bytes.size()];
        victim = static_cast<char>(victim ^ 1 << random() % 8);
        const auto scene = guarded([&] { return parse_gltf(bytes, "a.glb"); });
        REQUIRE((scene ? std::isfinite(measure(*scene).area) : scene.error().message.starts_with("a.glb:")));
    }
}

TEST_CASE("buffers are found within the project, and nowhere else") {
    const test::TempDir dir;
    const Sample sample;
    const auto read = [&](const std::string& uri, const std::filesystem::path& project = {}) {
        return import_scene(dir.write("game/art/levels/a.gltf", "\xEF\xBB\xBF" + sample.with_uri(uri).json), project);
    };
    for (const char* name : {"game/art/levels/a+b \xC3\xA9%.bin", "game/art/buffers/x.bin", "game/x.bin", "x.bin"})
        dir.write(path_from_utf8(name), sample.binary);
    CHECK(placed_triangles(read("a+b%20%C3%A9%.bin")) == unit_square());
    dir.write("game/art/levels/50%25.bin", sample.binary);
    CHECK(placed_triangles(read("50%25.bin")) == unit_square());
    CHECK(read("../buffers/x.bin").companions == std::vector<std::filesystem::path>{"../buffers/x.bin"});
    CHECK(placed_triangles(read(R"(.\\..\\buffers\\x.bin)")) == unit_square());
    CHECK(placed_triangles(read("../../x.bin", dir / "game")) == unit_square());

    for (const char* uri : {"../../x.bin", "%2e%2e%2f%2E%2E/x.bin", "a/../../../x.bin"}) {
        check_refusal([&] { read(uri); }, "climbs out of the project");
    }
    check_refusal([&] { read("../../../x.bin", dir / "game"); }, "climbs out of the project");
    for (const std::string& uri : {"https://example.invalid/x.bin"s, "C:/x.bin"s, (dir / "x.bin").generic_string()}) {
        check_refusal([&] { read(uri); }, "is remote or absolute");
    }
    check_refusal([&] { read("gone.bin"); }, "gone.bin: cannot open");
    check_refusal([&] { read("data:;base64,AAAA"); }, "has 3 bytes, not 60");
    dir.write("game/art/levels/lfs.bin", "version https://git-lfs.github.com/spec/v1\n" + std::string(90, 'x'));
    check_refusal([&] { read("lfs.bin"); }, "lfs.bin: this is a Git LFS pointer");
}

TEST_CASE("meshopt's version 1 attributes are decoded in each channel mode") {
    // Two elements. Byte 0 is literal, byte 1 has 1-bit deltas, byte 2 has 4-bit deltas, and byte 3 is all zero.
    const std::string block = "\xA1\x93"s + "\x03\x10" + "\x01\x02\x00\x02"s + "\x02\x4F\0\0\0\0\0\0\0\x81"s;
    const auto decoded = [&](const std::string& stream, char mode) {
        const std::string tail = std::string(19, '\0') + packed<std::uint32_t>({0x40302000}) + mode;
        return std::string(as_text(decode_meshopt(as_bytes(stream + tail), {.count = 2, .stride = 4})));
    };
    CHECK(decoded(block, 0) == packed<std::uint32_t>({0x403220FE, 0x40F12106}));
    CHECK(decoded(block, 1) == packed<std::uint32_t>({0x40321FFE, 0x3FF12106}));
    CHECK(decoded(block, 0x42) == packed<std::uint32_t>({0x70306000, 0x70387021}));
    check_refusal([&] { decoded(block, 3); }, "damaged");
    check_refusal([&] { decoded(block + "x", 0); }, "damaged");
    for (std::size_t size = 1; size < block.size(); ++size)
        check_refusal([&] { decoded(block.substr(0, size), 0); }, "damaged");
    check_refusal([&] { decode_meshopt(as_bytes(block), {.count = 4, .stride = 2, .mode = "TRIANGLES"}); },
                  "cannot give 4 elements");
}

}  // namespace
}  // namespace nav::detail

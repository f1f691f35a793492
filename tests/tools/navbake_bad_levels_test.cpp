#include <limits>
#include <map>

#include "authoring/text/text.h"
#include "import/gltf_sample.h"
#include "platform/files.h"
#include "tools/fixture.h"

namespace nav::tools {
namespace {

using namespace std::string_literals;
using test::GltfSample;
using test::repeated;

struct BadLevel {
    std::string file;
    std::string bytes;
    /// What follows the file's name in the message, and then a later part of it.
    std::string place;
    std::string cause;
};

constexpr const char* good_triangle = "v 0 0 0\nv 4 0 0\nv 0 4 4\nf 1 2 3\n";

std::map<std::filesystem::path, std::string> bytes_under(const std::filesystem::path& folder) {
    std::map<std::filesystem::path, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        files[entry.path()] = entry.is_directory() ? "" : detail::as_text(detail::read_file(entry.path()));
    }
    return files;
}

/// Bakes each level over a good bake of the same sublevel, in 400 MB of address space where the build allows a cap.
void check_bad_levels(const std::vector<BadLevel>& levels) {
    const test::TempDir dir;
    const auto navbake = [&](const std::string& file) {
        std::vector<std::string> command{"navbake", file, "-o", "out", "--threads", "1"};
        if (!file.ends_with(".3dmap")) command.insert(command.end(), {"--radius", "0.5"});
        if (test::can_cap_memory()) {
            command.front() = test::program_path("navbake");
            command.insert(command.begin(), {"sh", "-c", R"(ulimit -v 400000 && exec "$@")", "sh"});
        }
        return test::run(command, {}, {.folder = dir / "game/levels"});
    };
    dir.write("outside.bin", GltfSample().binary);
    dir.write("game/levels/short.bin", GltfSample().binary.substr(0, 30));
    dir.write("game/levels/lfs.bin", "version https://git-lfs.github.com/spec/v1\n");
    dir.write("game/levels/a.obj", good_triangle);
    REQUIRE(navbake("a.obj").exit_code == 0);
    const auto before = bytes_under(dir / "game/levels/out");
    for (const BadLevel& level : levels) {
        dir.write("game/levels/" + level.file, level.bytes);
        const test::Outcome outcome = navbake(level.file);
        CAPTURE(level.file, level.place, level.cause, outcome.err);
        CHECK(outcome.exit_code == 2);
        const std::size_t place = outcome.err.find(level.file + level.place);
        CHECK(outcome.err.find(level.cause, place) != std::string::npos);
        CHECK((bytes_under(dir / "game/levels/out") == before));
    }
}

TEST_CASE("navbake refuses a bad level with its file, place and cause, and keeps the last bake") {
    const GltfSample square;
    GltfSample not_a_number;
    not_a_number.binary.replace(36, 4, test::packed({std::numeric_limits<float>::quiet_NaN()}));
    const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    const std::string primitive = ": meshes[0]: primitives[0]: ";
    const std::string buffer = primitive + "accessors[0]: bufferViews[0]: buffers[0]: ";
    check_bad_levels({
        {"a.obj", good_triangle + "f 1 2 9\n"s, ":5: ", "uses vertex 9, but the file has 3"},
        {"a.obj", good_triangle + "v 1 nan 1\n"s, ":5: ", "'nan' is not a finite number"},
        {"a.obj", good_triangle + "f 1 2"s, ":5: ", "may be cut off"},
        {"a.obj", pointer, ": ", "Git LFS pointer"},
        {"a.obj", "v 0 0 0\nv 1 1 1\nl 1 2\np 1\n", ": ", "nothing to bake"},
        {"a.glb", square.with(R"("indices": 1)", R"("mode": 1)").glb(), ": ", "nothing to bake"},
        {"a.glb", square.with(R"("count": 4)", R"("count": 3)").glb(), primitive, "index 4 is 3"},
        {"a.glb", square.with(R"("count": 4)", R"("count": 5)").glb(), primitive + "accessors[0]", "ends at byte 60"},
        {"a.glb", square.with(R"("POSITION": 0)", R"("POSITION": 9)").glb(), ": meshes[0]", "no accessors[9]"},
        {"a.glb", not_a_number.glb(), primitive, "vertex 3 is (nan, 1, 0)"},
        {"a.glb", square.with_node(R"("mesh": 0, "children": [0])").glb(), ": nodes[0]: ", "its own ancestor"},
        {"a.glb", square.glb().substr(0, 500), ": the file has 500 of", "cut off"},
        {"a.glb", pointer, ": ", "Git LFS pointer"},
        {"a.gltf", square.json.substr(0, 100), ": line 2, column", "cut off"},
        {"a.gltf", square.with(R"("scene": 0)", R"("extensionsRequired": ["ACME_bend"])").json, ": ", "'ACME_bend'"},
        {"a.gltf", square.with_uri("short.bin").json, buffer + "'short.bin'", "cut off"},
        {"a.gltf", square.with_uri("lfs.bin").json, buffer + "lfs.bin", "Git LFS pointer"},
        {"a.gltf", square.with_uri("https://example.invalid/a.bin").json, buffer, "is remote"},
        {"a.gltf", square.with_uri("../../outside.bin").json, buffer, "climbs out of the project"},
        {"a.3dmap", "voxel 4 4 4\n1 4 1\n", ":2: ", "y is 4, but must be from 0 to 3"},
        {"a.3dmap", "voxel 4 4 4\n1 1", ":2: ", "expected three whole numbers"},
        {"a.3dmap", pointer, ": ", "Git LFS pointer"},
    });
}

/// A row of nodes, each the child of the one before.
std::string node_chain(int length) {
    std::string members;
    for (int node = 1; node < length; ++node) members += fmt::format(R"("children": [{}]}}, {{)", node);
    return members + R"("mesh": 0)";
}

TEST_CASE("navbake refuses a level over a limit before it spends the memory") {
    const GltfSample square;
    const GltfSample forest = square.with_instances(R"("TRANSLATION": 3)");
    const std::string primitive = ": meshes[0]: primitives[0]: ";
    const std::string too_much = "would unpack to";
    const std::string ninety_million = "\x80\x95\xF5\x2A";
    // 240 points, with a hundred attributes of 255 doubles.
    const std::string wide_attributes = "DRACO\2\2\1\0\0\0\x50\xF0\1\1"s + std::string(240, '\0') + "\1\x64" +
                                        repeated("\0\12\xFF\0\0"s, 100) + std::string(100, '\0');
    const auto meshopt = [&](const std::string& count) {
        return square
            .with(R"("byteLength": 48)", R"("byteLength": 48, "extensions": {"KHR_meshopt_compression":
            {"buffer": 0, "byteLength": 48, "byteStride": 12, "mode": "ATTRIBUTES", "count": )" +
                                             count + "}}")
            .glb();
    };
    std::vector<BadLevel> levels{
        {"a.obj", good_triangle + "v 0 2e12 0\n"s, ":5: ", "beyond the limit of 1e+12"},
        {"a.glb", square.with_node(R"("mesh": 0, "translation": [2e12, 0, 0])").glb(),
         ": nodes[0]: ", "limit of 1e+12"},
        {"a.gltf", repeated("[", 5000), ": line 1, column 201: ", "deeper than the limit of 200"},
        {"a.glb", square.with_sparse(1, 5121, 6, "6e8").glb(), ": nodes[0]: ", "limit of 100000000 triangles"},
        {"a.glb", square.with_sparse(1, 5121, 6, "2.7e8").glb(), primitive, too_much},
        {"a.glb", square.with_sparse(0, 5126, 4, "3e8").glb(), primitive + "accessors[0]: ", too_much},
        {"a.glb", forest.with_sparse(0, 5126, 1, "3e7").glb(), ": nodes[0]: ", "limit of 20000000 instances"},
        {"a.glb", forest.with_sparse(0, 5126, 1, "2e7").glb(), ": nodes[0]: ", too_much},
        {"a.glb", forest.with_sparse(0, 5126, 1, "1e6").with_sparse(1, 5121, 6, "3e6").glb(),
         ": nodes[0]: ", "limit of 10000000000 triangles after instancing"},
        {"a.glb", forest.with_sparse(0, 5126, 1, "1e6").with_sparse(1, 5121, 6, "3e3").glb(),
         ": nodes[0]: ", "make 1000000000 triangles after instancing"},
        {"a.glb", meshopt("2e9"), primitive, "decompresses to more than the limit"},
        {"a.glb", meshopt("1e8"), primitive, too_much},
        // Draco's faces, points and attributes.
        {"a.glb",
         square.with_draco("DRACO\2\2\1\1\0\0\0"s + ninety_million + ninety_million + '\0' + ninety_million + "\0\0"s)
             .glb(),
         primitive, too_much},
        {"a.glb", square.with_draco("DRACO\2\2\1\0\0\0\0"s + ninety_million + "\1\1\1\0\11\3\0\0\0"s).glb(), primitive,
         too_much},
        {"a.glb", square.with_draco(wide_attributes).glb(), primitive, too_much},
        {"a.3dmap", "voxel 9 9 99999999\n", ":1: ", "must be from 1 to 67108863"},
        {"a.3dmap", "rev_voxel 700 700 700\n", ":1: ", "limit of 250000000 voxels"},
    };
    if (!test::sanitized()) {
        const std::string long_line(detail::max_line_bytes / 2 + 1, ' ');
        const std::string shared = R"({"attributes": {"POSITION": 0}, "indices": 1}, )";
        GltfSample crowded = square.with(R"("primitives": [)", R"("primitives": [)" + repeated(shared, 2900))
                                 .with(R"("count": 6)", R"("count": 99999)")
                                 .with(R"("byteLength": 6)", R"("byteLength": 99999)")
                                 .with(R"("byteLength": 60)", R"("byteLength": 100060)");
        crowded.binary.resize(100'060);
        levels.insert(
            levels.end(),
            {{"a.obj", "f" + long_line + "\\\n" + long_line + "1 2 3\n", ":1: ", detail::long_line_problem()},
             {"a.3dmap", "voxel 1 1 1\n" + long_line + long_line, ":2: ", detail::long_line_problem()},
             {"a.obj", good_triangle + "f"s + repeated(" 1", 1'000'001), ":5: ", "limit of 1000000 corners"},
             {"a.obj", good_triangle + "o "s + repeated("long", 25'000) + repeated("\nusemtl a\nf 1 2 3", 10'000), ":",
              too_much},
             {"a.glb", crowded.glb(), ": ", too_much},
             {"a.glb", square.with_node(node_chain(10'001)).glb(), ": nodes[10000]: ", "limit of 10000 nodes"}});
    }
    check_bad_levels(levels);
}

TEST_CASE("under a cap on address space, threads reserve no heaps, and a file that does not fit is named") {
    if (test::skipped_unless(test::can_cap_memory(), "a cap on memory")) return;
    const test::TempDir dir;
    const auto traced_bake = [&](const std::string& kilobytes, const std::string& level) {
        const std::string capped = "ulimit -v " + kilobytes + R"( && exec strace -f -e trace=mmap "$@")";
        return test::run({"sh", "-c", capped, "sh", test::program_path("navbake"), level, "-o", "out", "--force",
                          "--radius", "0.005"},
                         {}, {.folder = dir / "."});
    };
    // Whether those reservations, of 64 MiB each, leave too little is down to chance, so look for them directly.
    dir.write("a.obj", good_triangle);
    const test::Outcome capped = traced_bake("2000000", "a.obj");
    CHECK(capped.exit_code == 0);
    CHECK(!test::mentions(capped.err, "MAP_NORESERVE"));
    CHECK(test::mentions(traced_bake("unlimited", "a.obj").err, "MAP_NORESERVE"));

    dir.write("b.obj", repeated("v 0 0 0\n", 3'000'000));
    CHECK(test::mentions(traced_bake("80000", "b.obj").err, "b.obj: out of memory"));
}

}  // namespace
}  // namespace nav::tools

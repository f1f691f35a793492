#include <fmt/format.h>

#include <list>

#include "common/json/json.h"
#include "common/platform/system.h"
#include "format/index.h"
#include "nav/world.h"
#include "platform/files.h"
#include "support/catch.h"
#include "support/levels.h"
#include "tools/fixture.h"

namespace nav::tools {
namespace {

namespace fs = std::filesystem;
using Reasons = std::map<std::string, std::string>;

/// Three rooms far apart, found in `world.toml`, and a crate with no volume that starts in the first.
struct Project : test::TempDir {
    Project() {
        for (const std::string name : {"a", "b", "c"}) write_room(name, 10);
        write("crate.obj", test::box_obj_text({{3, 3, 3}, {5, 5, 5}}));
        write_manifest();
    }

    void write_room(const std::string& name, double height) const {
        const double x = 100.0 * (name[0] - 'a');
        write(name + ".obj", test::box_obj_text({{x, 0, 0}, {x + 10, height, 10}}) + "unknown statement\n");
    }

    void write_manifest(std::string_view rooms = "abc", int crate_x = 0, double radius = 0.5) const {
        std::string text = fmt::format("[[agent]]\nname = 'drone'\nradius = {}\n", radius);
        for (const char room : rooms) {
            const int x = 100 * (room - 'a');
            text += fmt::format(
                "[[sublevel]]\nname = '{0}'\ngeometry = ['{0}.obj']\n"
                "volumes = [{{ min = [{1}, 0, 0], max = [{2}, 10, 10] }}]\n",
                room, x, x + 10);
        }
        text += "[[sublevel]]\nname = 'props'\n";
        write("world.toml",
              text + fmt::format("geometry = [{{ file = 'crate.obj', translate = [{}, 0, 0] }}]\n", crate_x));
    }

    /// Splits a command at the spaces that are not within single quotes.
    static std::vector<std::string> words_of(std::string_view command) {
        std::vector<std::string> words(1);
        bool quoted = false;
        for (const char c : command) {
            quoted = quoted != (c == '\'');
            if (c == ' ' && !quoted) {
                words.emplace_back();
            } else if (c != '\'') {
                words.back() += c;
            }
        }
        std::erase(words, "");
        return words;
    }

    /// Runs a command in the project, and expects its exit code.
    test::Outcome run(const std::string& command, std::optional<int> exit_code = 0) const {
        test::Outcome outcome = test::run(words_of(command), {}, {.folder = path()});
        CAPTURE(command, outcome.out, outcome.err);
        if (exit_code) REQUIRE(outcome.exit_code == *exit_code);
        return outcome;
    }

    /// Runs the commands side by side, and expects all to succeed.
    void run_together(const std::vector<std::string>& commands) const {
        std::list<test::Process> processes;
        for (const std::string& command : commands) processes.emplace_back(words_of(command), test::RunOptions{path()});
        for (test::Process& process : processes) {
            const test::Outcome outcome = process.finish();
            CAPTURE(outcome.err);
            REQUIRE(outcome.exit_code == 0);
        }
    }

    test::Outcome bake(const std::string& flags = "", int exit_code = 0) const {
        return run("navbake world.toml -o out " + flags, exit_code);
    }

    /// Why each sublevel was, or would be, baked.
    [[nodiscard]] Reasons reasons(const std::string& flags = "", int exit_code = 0) const {
        Reasons found;
        for (const Json& chunk : test::array_at(Json::parse(bake(flags + " --json", exit_code).out), "chunks")) {
            const std::string* reason = chunk.find("reason")->string();
            if (const Json* rebuilt = chunk.find("rebuilt")) CHECK(*rebuilt->boolean() == (reason != nullptr));
            if (reason != nullptr) found[test::text_at(chunk, "sublevel")] = *reason;
        }
        return found;
    }

    [[nodiscard]] auto baked() const { return test::folder_contents(path() / "out"); }

    /// What one run from nothing gives.
    [[nodiscard]] auto fresh() const {
        const test::TempDir elsewhere;
        run(fmt::format("navbake '{}/world.toml' -o '{}'", test::word_of(path()), test::word_of(elsewhere.path())));
        return test::folder_contents(elsewhere.path());
    }

    [[nodiscard]] std::map<std::string, detail::FileStamp> stamps() const {
        std::map<std::string, detail::FileStamp> all;
        for (const auto& file : baked()) all[file.first] = detail::stamp_of(path() / "out" / file.first);
        return all;
    }

    [[nodiscard]] detail::IndexedChunk files_of(std::size_t chunk) const {
        return detail::read_index(path() / "out").chunks.at(chunk);
    }
};

TEST_CASE("navbake rebuilds only what an edit concerns, and says why") {
    const Project project;
    CHECK(project.reasons().size() == 3);
    const auto before = project.stamps();
    project.write_room("b", 10);
    const Json again = Json::parse(project.bake("--json").out);
    CHECK(test::number_at(again, "chunks/0/triangles") == 24);
    CHECK(test::number_at(again, "chunks/1/blocked_voxels") == 488);
    CHECK(test::text_at(again, "warnings/0").starts_with("a.obj:"));
    CHECK((project.stamps() == before));

    project.write_room("b", 9);
    CHECK(project.reasons() == Reasons{{"b", "b.obj changed"}});
    const std::string distant = project.files_of(2).chunk.name;
    CHECK((project.stamps().at(distant) == before.at(distant)));
    project.write_manifest("abc", 1);
    CHECK(project.reasons() == Reasons{{"a", "crate.obj moved"}});
    project.write_manifest("abc", 200);
    CHECK(project.reasons() == Reasons{{"a", "crate.obj was removed"}, {"c", "crate.obj was added"}});
    project.write_manifest("bc", 200);
    CHECK(project.reasons().empty());
    CHECK((project.baked() == project.fresh()));
    project.write_manifest("bc", 200, 0.4);
    CHECK(project.reasons().at("c") == "the radius changed, the voxel size changed");
    CHECK(project.reasons("--force").size() == 2);
    CHECK((project.baked() == project.fresh()));
}

TEST_CASE("navbake finds a project up to date wherever it is copied") {
    const Project project;
    project.bake();
    const test::TempDir copy;
    for (const auto& [name, bytes] : test::folder_contents(project.path())) copy.write(name, bytes);
    const test::Outcome check =
        project.run(fmt::format("navbake '{0}/world.toml' -o '{0}/out' --check", test::word_of(copy.path())));
    CHECK(test::mentions(check.err, test::word_of(copy / "a.obj:")));
}

TEST_CASE("navbake notices a change to a glTF's buffer alone") {
    const Project project;
    project.write("sail.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "sail.bin", "byteLength": 36}]})");
    const auto write_buffer = [&](float height) {
        const std::array<float, 9> corners{0, 0, 0, 9, 0, 9, 0, height, 9};
        project.write("sail.bin", detail::as_text(std::as_bytes(std::span(corners))));
    };
    const std::string command = "navbake sail.gltf -o out --radius 0.5 --bounds 0,0,0,9,9,9 ";
    write_buffer(9);
    project.run(command + "--depfile out.d");
    CHECK(test::mentions(std::string(detail::as_text(detail::read_file(project / "out.d"))), "sail.bin"));
    project.run(command + "--check");
    write_buffer(5);
    CHECK(test::mentions(project.run(command + "--check", 1).out, "sail.gltf changed"));
}

TEST_CASE("navbake --check writes nothing, and a bake repairs what it finds") {
    const Project project;
    CHECK(project.reasons("--check", 1).size() == 3);
    CHECK(!fs::exists(project / "out"));
    project.bake();
    project.bake("--check");
    const auto whole = project.baked();
    for (const auto& [name, bytes] : whole) {
        CAPTURE(name);
        std::string damaged = bytes;
        damaged[damaged.size() / 2] ^= 1;
        project.write("out/" + name, damaged);
        const auto before = project.stamps();
        // A scan is only a short cut.
        project.bake("--check", name.ends_with(".navscan") ? 0 : 1);
        CHECK((project.stamps() == before));
        project.bake();
        CHECK((project.baked() == whole));
    }
    fs::remove(project / "out" / project.files_of(1).collision.name);
    CHECK(project.reasons() == Reasons{{"b", "its collision file is missing"}});
    project.write_manifest("ab");
    CHECK(project.reasons("--check", 1).empty());
}

TEST_CASE("navbake --clean removes only what navbake wrote") {
    const Project project;
    project.bake();
    project.write_room("b", 9);
    project.bake("--only b");
    for (const char* name : {"out/mine.navchunk", "out/navbake-cache/notes.txt"}) project.write(name, "mine");
    project.bake("--clean");
    CHECK(project.baked() ==
          std::map<std::string, std::string>{{"mine.navchunk", "mine"}, {"navbake-cache/notes.txt", "mine"}});
    project.run("navbake -o nowhere --clean");
    CHECK(!fs::exists(project / "nowhere"));
}

TEST_CASE("navbake links the bytes of a single run from separate processes") {
    const Project project;
    const std::string bake = "navbake world.toml -o out";
    SECTION("one after another") {
        for (int shard = 1; shard <= 5; ++shard) project.bake(fmt::format("--shard {}/5", shard));
    }
    SECTION("side by side") {
        project.run_together({bake + " --only a", bake + " --only b", bake + " --only c", bake + " --only props"});
    }
    SECTION("side by side, after a scan") {
        project.bake("--scan");
        project.run_together({bake + " --shard 1/2", bake + " --shard 2/2"});
    }
    SECTION("on two machines") {
        for (int shard = 1; shard <= 2; ++shard) {
            project.run(fmt::format("navbake world.toml -o on{0} --shard {0}/2", shard));
            for (const auto& [name, bytes] : test::folder_contents(project / fmt::format("on{}", shard))) {
                project.write("out/" + name, bytes);
            }
        }
    }
    CHECK(!fs::exists(project / "out" / detail::index_file_name));
    project.bake("--link");
    CHECK((project.baked() == project.fresh()));
}

TEST_CASE("navbake --link refuses chunks that are stale or damaged") {
    const Project project;
    project.bake();
    project.write_manifest("abc", 100);
    project.bake("--only a");
    const auto before = project.baked();
    CHECK(test::mentions(project.bake("--link", 2).err, R"(sublevel "b" for agent "drone": crate.obj was added)"));
    CHECK((project.baked() == before));
    project.write("out/" + test::text_at(Json::parse(project.bake("--only b --json").out), "chunks/0/file"), "junk");
    CHECK(test::mentions(project.bake("--link", 2).err, "its chunk file is damaged"));
}

TEST_CASE("a memory budget reaches Ninja's steps, rebuilds nothing, and refuses what cannot fit") {
    const Project project;
    project.bake("--max-memory 64MiB --emit-ninja build.ninja");
    project.run("ninja");
    CHECK(test::mentions(project.run("ninja -t commands").out, command_word("--max-memory=67108864")));
    project.bake("--max-memory 1GB --check");
    CHECK(test::mentions(project.bake("--max-memory 500", 2).err, "needs a unit"));
    std::string grid = "voxel 9 9 9\n";
    for (int line = 0; line < 3'000'000; ++line) grid += "1 1 1\n";
    project.write("grid.3dmap", grid);
    for (const std::string flags : {"--inspect", "-o out"}) {
        const std::string error = project.run("navbake grid.3dmap --max-memory 64MiB " + flags, 2).err;
        CHECK(test::mentions(error, "grid.3dmap: reading it would take an estimated "));
    }
    project.bake("--check");
}

TEST_CASE("Ninja follows geometry that moves into a neighbour's volume") {
    const Project project;
    project.bake("--emit-ninja 'the build/$1.ninja'");
    const std::string ninja = GENERATE("ninja -f 'the build/$1.ninja'", "ninja -C 'the build' -f '$1.ninja'");
    const auto baked_by_ninja = [&] {
        const std::string log = project.run(ninja).out;
        std::string rooms;
        for (const char room : {'a', 'b', 'c'}) {
            if (test::mentions(log, std::string("Baking ") + room)) rooms += room;
        }
        CHECK((project.baked() == project.fresh()));
        CHECK(test::mentions(project.run(ninja).out, "no work to do"));
        return rooms;
    };
    CHECK(baked_by_ninja() == "abc");
    project.write("crate.obj", test::box_obj_text({{103, 3, 3}, {105, 5, 5}}));
    CHECK(baked_by_ninja() == "ab");
    fs::remove(project / "out" / project.files_of(2).chunk.name);
    CHECK(baked_by_ninja() == "c");
    fs::remove(project / "a.obj");
    project.write_manifest("bc");
    CHECK(baked_by_ninja().empty());
}

TEST_CASE("Ninja finds a file that is new to a glob, even one that lists the build's own folders") {
    const Project project;
    project.write("world.toml",
                  "[[agent]]\nname = 'drone'\nradius = 0.5\n"
                  "[[sublevel]]\neach = ['**/*.obj']\nvolumes = [{ fit = true }]\n");
    project.bake("--emit-ninja build.ninja");
    project.run("ninja");
    project.run("ninja");
    CHECK(test::mentions(project.run("ninja").out, "no work to do"));
    project.write("more/d.obj", test::box_obj_text({{300, 0, 0}, {310, 10, 10}}));
    const std::string log = project.run("ninja").out;
    CHECK((test::mentions(log, "Baking d") && !test::mentions(log, "Baking b")));
    CHECK((project.baked() == project.fresh()));
}

TEST_CASE("navbakes of different worlds in one folder leave one of them whole") {
    const Project project;
    const auto one = project.fresh();
    fs::rename(project / "world.toml", project / "other.toml");
    project.write_manifest("ab", 100, 0.4);
    std::vector<std::string> bakes(6);
    for (std::size_t i = 0; i < bakes.size(); ++i) {
        bakes[i] = fmt::format("navbake {}.toml -o out --threads {}", i < 3 ? "world" : "other", i % 3 + 1);
    }
    project.run_together(bakes);
    CHECK((project.baked() == one || project.baked() == project.fresh()));
}

TEST_CASE("a depfile covers a file that is not yet near the sublevel") {
    const Project project;
    project.write("build.ninja", "rule bake\n  command = " + command_word(test::program_path("navbake")) +
                                     " world.toml -o out --only b --stamp $out --depfile $out.d\n"
                                     "  depfile = $out.d\nbuild b$ 1: bake\n");
    project.run("ninja");
    CHECK(test::mentions(project.run("ninja").out, "no work to do"));
    project.write("crate.obj", test::box_obj_text({{103, 3, 3}, {105, 5, 5}}));
    CHECK(test::mentions(project.run("ninja").out, "crate.obj was added"));
}

TEST_CASE("navbake --watch rebakes on a save, and outlives a half-written file") {
    const Project project;
    test::Process watcher({"navbake", "world.toml", "-o", "out", "--watch"},
                          {.folder = project.path(), .errors_to_output = true});
    const auto await = [&](std::string_view text) {
        while (!test::mentions(watcher.read_line(), text)) continue;
    };
    await("watching");
    const auto before = project.baked();
    project.write("b.obj", "v 0 0 0\nv 1 0");
    await("error: b.obj:2");
    CHECK((project.baked() == before));
    project.write_room("b", 9);
    await("b.obj changed");
    project.write("world.toml", "[[agent");
    await("error: world.toml:1");
    project.write_manifest("abcd");
    await("d.obj");
    project.write_room("d", 9);
    await("baked 1 of 4 chunks");
    CHECK((project.baked() == project.fresh()));
}

TEST_CASE("navbake leaves a whole world wherever it is killed or the disk fills") {
    if (test::skipped_unless(test::on_posix, "strace")) return;
    const Project project;
    project.bake();
    fs::rename(project / "out", project / "old");
    const std::string index(detail::index_file_name);
    const auto old_world = test::folder_contents(project / "old");
    project.write_manifest("ab", 100);
    const auto new_world = project.fresh();

    // Each call that changes the folder is stopped in turn: the first of its kind, the second, and so on.
    const std::string fault =
        GENERATE("write:signal=KILL", "/^rename:signal=KILL", "/^unlink:signal=KILL", "fsync:error=ENOSPC");
    int stops = 0;
    for (;; ++stops) {
        CAPTURE(fault, stops);
        fs::remove_all(project / "out");
        fs::copy(project / "old", project / "out", fs::copy_options::recursive);
        // LeakSanitizer does not work under a tracer.
        const test::Outcome outcome =
            project.run(fmt::format("strace -o /dev/null -E ASAN_OPTIONS=detect_leaks=0 -e inject={}:when={} "
                                    "'{}' world.toml -o out --threads 1",
                                    fault, stops + 1, test::program_path("navbake")),
                        std::nullopt);
        if (outcome.exit_code == 0) break;
        REQUIRE(outcome.exit_code == (fault.ends_with("KILL") ? 128 + 9 : 2));

        const auto left = project.baked();
        const auto& world = left.at(index) == old_world.at(index) ? old_world : new_world;
        CHECK(std::ranges::all_of(
            world, [&](const auto& file) { return left.contains(file.first) && left.at(file.first) == file.second; }));
        CHECK(World::open(project / "out"));
        project.bake();
        CHECK((project.baked() == new_world));
    }
    CHECK(stops >= 7);
}

TEST_CASE("navbake refuses pipeline flags that make no sense") {
    const Project project;
    const Reasons faults{{"--shard 0/2", "I from 1 to N"},
                         {"--shard 3/2", "I from 1 to N"},
                         {"--shard 2", "I from 1 to N"},
                         {"--only prop", "did you mean 'props'"},
                         {"--check --force", "do not go together"},
                         {"--link --only a", "do not go together"},
                         {"--radius 1", "is for bare level files"},
                         {"a.obj", "a manifest is baked alone"},
                         {"--link", "cannot link with 3 of 3"}};
    for (const auto& [flags, message] : faults) {
        INFO(flags);
        CHECK(test::mentions(project.bake(flags, 2).err, message));
        CHECK(!fs::exists(project / "out"));
    }
}

}  // namespace
}  // namespace nav::tools

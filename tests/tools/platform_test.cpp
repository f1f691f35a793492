// What differs most between operating systems, as the programs' users meet it.

#include <fmt/format.h>

#include "platform/files.h"
#include "platform/paths.h"
#include "support/catch.h"
#include "support/levels.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

void write_level(const std::filesystem::path& file, double height) {
    detail::make_folders(file.parent_path());
    detail::replace_file(file, detail::as_bytes(box_obj_text({{0, 0, 0}, {10, height, 10}})));
}

Outcome succeed(const TempDir& folder, const std::vector<std::string>& command) {
    Outcome outcome = run(command, {}, {.folder = folder.path()});
    CAPTURE(command, outcome.out, outcome.err);
    REQUIRE(outcome.exit_code == 0);
    return outcome;
}

TEST_CASE("paths may be long, and in any script") {
    const TempDir folder;
    const std::string deep = fmt::format("Spiel für 日本 🚁/{0}/{0}/{0}/", std::string(100, 'd'));
    write_level(detail::file_in(folder.path(), deep + "Ἀθῆναι.obj"), 10);
    const std::string world = deep + "baked/世界";
    succeed(folder, {"navbake", deep + "Ἀθῆναι.obj", "-o", world, "--radius", "0.5", "--depfile", deep + "new/ü.d"});
    const detail::Bytes depfile = detail::read_file(detail::file_in(folder.path(), deep + "new/ü.d"));
    CHECK(mentions(std::string(detail::as_text(depfile)), "/Ἀθῆναι.obj:\n"));

    CHECK(mentions(succeed(folder, {"navmem", world, "--html", deep + "ü.html"}).out, "Ἀθῆναι"));
    CHECK(detail::path_kind(detail::file_in(folder.path(), deep + "ü.html")) == detail::PathKind::file);
    succeed(folder, {"navquery", "path", world, "--from", "3,3,3", "--to", "7,7,7"});
    succeed(folder, {"navbench", "generate", world, "--count", "3", "-o", deep + "ü.scen"});
    succeed(folder, {"navbench", "paths", world, "--scenarios", deep + "ü.scen", "--verify"});
    succeed(folder, {"navbake", "-o", world, "--clean"});
    CHECK(detail::list_folder(detail::file_in(folder.path(), world)).empty());
}

TEST_CASE("an argument arrives as it was given, also by way of Ninja") {
    const std::string name =
        GENERATE("日本 🚁", R"(say "when")", R"(back\slash\)", R"(a\"b)", "%PATH% $HOME ^&|*", "it's");
    const TempDir folder;
    write_level(folder / "room.obj", 10);
    folder.write("world.toml", fmt::format("[[agent]]\nname = 'drone'\nradius = 0.5\n[[sublevel]]\nname = {}\n"
                                           "geometry = 'room.obj'\nvolumes = {{ fit = true }}\n",
                                           tools::Json(name).dump()));
    const Outcome part = succeed(folder, {"navbake", "world.toml", "-o", "part", "--only", name, "--json"});
    CHECK(text_at(tools::Json::parse(part.out), "chunks/0/sublevel") == name);
    succeed(folder, {"navbake", "world.toml", "-o", "für 日本", "--emit-ninja", "build.ninja"});
    succeed(folder, {"ninja"});
    succeed(folder, {"navbake", "world.toml", "-o", "für 日本", "--check"});
    CHECK(mentions(succeed(folder, {"ninja"}).out, "no work to do"));
}

TEST_CASE("the standard streams pass bytes unchanged") {
    const BakedRooms world;
    // In text mode, Windows would end the input at the second line, and write carriage returns.
    const std::string request = R"({"op": "locate", "at": [4, 8, 8]})";
    const Outcome outcome = world.run("navquery batch baked", request + "\n\x1A\n" + request + "\n");
    const std::vector<std::string> replies = split_at(outcome.out, '\n');
    REQUIRE(replies.size() == 3);
    CHECK(replies[0] == replies[2]);
    CHECK(!mentions(outcome.out + outcome.err + world.run("navquery nothing").err, "\r"));
}

TEST_CASE("a world can be baked again, and back, while a program has it open") {
    const TempDir folder;
    const auto bake = [&](double height) {
        write_level(folder / "room.obj", height);
        CHECK(succeed(folder, {"navbake", "room.obj", "-o", "baked", "--radius", "0.5"}).err.empty());
    };
    bake(10);
    const auto first = folder_contents(folder / "baked");
    {
        Process batch({"navquery", "batch", "baked"}, {.folder = folder.path()});
        // The start is beside a wall, so snapping it reads the collision file.
        const std::string request = R"({"op": "path", "from": [0.2, 5, 5], "to": [5, 5, 5]})"
                                    "\n";
        batch.write(request);
        const std::string reply = batch.read_line();
        CHECK(mentions(reply, "found"));
        for (const double height : {8, 10, 8, 10}) {
            bake(height);
            batch.write(request);
            CHECK(batch.read_line() == reply);
        }
    }
    bake(10);
    CHECK((folder_contents(folder / "baked") == first));
}

TEST_CASE("navbake waits for another process that holds the folder") {
    const TempDir folder;
    write_level(folder / "room.obj", 10);
    detail::make_folders(folder / "baked");
    auto lock = detail::lock_folder(folder / "baked", GENERATE(detail::LockMode::shared, detail::LockMode::exclusive));
    REQUIRE(lock);
    Process bake({"navbake", "room.obj", "-o", "baked", "--radius", "0.5"},
                 {.folder = folder.path(), .errors_to_output = true});
    CHECK(mentions(bake.read_line(), "waiting for another navbake"));
    CHECK(detail::path_kind(folder / "baked" / detail::index_file_name) == detail::PathKind::missing);
    lock.reset();
    CHECK(bake.finish().exit_code == 0);
}

}  // namespace
}  // namespace nav::test

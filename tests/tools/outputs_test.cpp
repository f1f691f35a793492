#include "support/catch.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

/// Runs a line of the shell in the world's folder, with the four programs as $1 to $4.
Outcome run_in_shell(const BakedFolder& world, const std::string& line) {
    return run({"sh", "-c", line, "sh", program_path("navbake"), program_path("navquery"), program_path("navbench"),
                program_path("navmem")},
               {}, {.folder = world.folder.path()});
}

std::size_t count_files(const BakedFolder& world) {
    return std::distance(std::filesystem::recursive_directory_iterator(world.folder.path()), {});
}

TEST_CASE("an output that cannot be written whole leaves the old one") {
    if (skipped_unless(on_posix, "ulimit")) return;
    const BakedRooms world;
    world.folder.write("level.obj", "v 0 0 0\nv 9 0 0\nv 0 9 9\nf 1 2 3\n");
    const std::string index = world.read("baked/world.navindex");
    for (const std::string command :
         {R"("$2" view baked -o old.html)", R"("$4" baked --html old.html)", R"("$2" check baked --junit old.html)",
          R"("$2" diff baked baked --html old.html)", R"("$3" generate baked --count 3 -o old.html)",
          R"("$1" level.obj --radius 1 -o baked)"}) {
        CAPTURE(command);
        world.folder.write("old.html", "old");
        const std::size_t files = count_files(world);
        const Outcome outcome = run_in_shell(world, "ulimit -f 0 && exec " + command);
        CHECK(outcome.exit_code == 2);
        CHECK(mentions(outcome.err, "cannot write"));
        CHECK(world.read("old.html") == "old");
        CHECK(count_files(world) == files);
    }
    CHECK(world.read("baked/world.navindex") == index);
}

TEST_CASE("an output goes through links and into streams, and keeps its permissions") {
    if (skipped_unless(on_posix, "symbolic links")) return;
    const BakedRooms world;
    const Outcome outcome =
        run_in_shell(world, R"(set -e; echo old > real.xml; chmod 600 real.xml; ln -s real.xml link.xml
        "$2" check baked --junit link.xml; test -L link.xml; ls -l real.xml; "$2" check baked --junit /dev/stdout)");
    CHECK(mentions(outcome.out, "-rw-------"));
    CHECK(mentions(outcome.out, "<testsuites"));
    CHECK(mentions(world.read("real.xml"), "<testsuites"));
}

TEST_CASE("no output replaces a file of a baked world") {
    const BakedRooms world;
    for (const std::string command : {"navmem baked --html", "navquery check baked --junit",
                                      "navquery check missing --junit", "navquery entities baked --csv"}) {
        CHECK(mentions(world.run(command + " baked/world.navindex").err, "a part of a baked world"));
    }
    CHECK(world.run("navquery validate baked").exit_code == 0);
}

TEST_CASE("a depfile refuses the names that Make would misread") {
    if (skipped_unless(on_posix, "a bar in a file's name")) return;
    const BakedFolder project;
    const auto bake = [&](const std::string& name) {
        project.folder.write(name, "v 0 0 0\nv 9 0 0\nv 0 9 9\nf 1 2 3\n");
        return project.run("navbake " + name + " --radius 1 -o out --depfile out.d");
    };
    for (const std::string name : {"a=b.obj", "a;b.obj", "a|b.obj"})
        CHECK(mentions(bake(name).err, name + ": Make would misread"));
    CHECK(bake("a(1).obj").exit_code == 0);

    project.folder.write("levels(old)/a.obj", project.read("a(1).obj"));
    project.folder.write(
        "world.toml",
        "[[agent]]\nname = 'a'\nradius = 1\n[[sublevel]]\neach = 'levels(old)/*.obj'\nvolumes = [{ fit = true }]\n");
    REQUIRE(project.run("navbake world.toml -o out --depfile out.d").exit_code == 0);
    CHECK(mentions(project.read("out.d"), "levels(old)/.:\n"));
}

TEST_CASE("a property that misses by its case or by its accents is named") {
    const BakedRooms world;
    world.folder.write("items.csv", "x,y,z,KIND,shop\n4,6,4,key,cafe\xCC\x81\n");
    const std::string listing = "navquery entities baked --entities items.csv --where ";
    CHECK(mentions(world.run(listing + "kind=key").err, "the property 'KIND'"));
    CHECK(mentions(world.run(listing + "shop=caf\xC3\xA9").err, "decomposed Unicode"));
    CHECK(world.run(listing + "KIND=key").err.empty());
    CHECK(mentions(world
                       .run("navquery batch baked --entities items.csv",
                            R"({"op": "nearest", "from": [4, 6, 4], "where": {"kind": "key"}})")
                       .out,
                   "'KIND'"));
}

}  // namespace
}  // namespace nav::test

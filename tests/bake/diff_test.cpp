#include "nav/diff.h"

#include <fmt/format.h>

#include <atomic>
#include <set>

#include "bake/project.h"
#include "nav/inspect.h"
#include "nav/spatial.h"

namespace nav::detail {
namespace {

std::string obj_of(const std::map<std::string, test::Triangles>& objects) {
    std::string text;
    for (const auto& [name, triangles] : objects) {
        text += "o " + name + "\n";
        for (const auto& [a, b, c] : triangles) {
            for (const Vec3& v : {a, b, c}) text += fmt::format("v {} {} {}\n", v.x, v.y, v.z);
            text += "f -3 -2 -1\n";
        }
    }
    return text;
}

/// Three sublevels in a row along x, with voxels of 1. A wall at x = 20 has a door from 3 to 9 in y and z.
struct Hall : test::TempDir {
    static constexpr Bounds whole{{0, 0, 0}, {120, 12, 12}};
    std::map<std::string, test::Triangles> objects;
    std::string extra;
    std::string west;

    Hall() { test::add_wall(objects["Wall"], {{20, -1, -1}, {20, 13, 13}}, {{0, 3, 3}, {0, 9, 9}}); }

    void bake(const std::string& folder) const {
        write("hall.obj", obj_of(objects));
        const std::string manifest =
            "[[agent]]\nname = 'drone'\nradius = 0.5\n"
            "[[sublevel]]\nname = 'west'\ngeometry = ['hall.obj']\nvolumes = [{ min = [0, 0, 0], max = [40, 12, 12] "
            "}]\n" +
            west +
            "[[sublevel]]\nname = 'middle'\nvolumes = [{ min = [40, 0, 0], max = [80, 12, 12] }]\n"
            "[[sublevel]]\nname = 'east'\nvolumes = [{ min = [80, 0, 0], max = [120, 12, 12] }]\n" +
            extra;
        unwrap(bake_manifest(write("world.toml", manifest), *this / folder, {.threads = 1}));
    }

    [[nodiscard]] BakeDiff diff(const std::string& before = "old", const std::string& after = "new") const {
        return unwrap(diff_bakes(folder_source(*this / before), folder_source(*this / after)));
    }

    [[nodiscard]] Snapshot open(const std::string& folder) const {
        return unwrap(World::open(*this / folder)).snapshot();
    }
};

/// Notes which files are opened, and runs a step before the first chunk.
struct WatchedFolder : FileSource {
    explicit WatchedFolder(const std::filesystem::path& folder) : inner(folder_source(folder)) {}

    [[nodiscard]] Result<std::unique_ptr<ReadableFile>> open(std::string_view name) const override {
        if (name.ends_with(trigger) && step) std::exchange(step, nullptr)();
        opened += std::string(name) + ' ';
        return inner->open(name);
    }

    std::shared_ptr<const FileSource> inner;
    std::string trigger;
    mutable std::function<void()> step;
    mutable std::string opened;
};

TEST_CASE("a diff agrees with a look at every voxel of both bakes") {
    test::Random random(160);
    for (int round = 0; round < (test::sanitized() ? 2 : 12); ++round) {
        Hall hall;
        for (const char* folder : {"old", "new"}) {
            // Walls have no inside, so every split of a component is to be reported.
            hall.objects["Props"].clear();
            for (int i = 0; i < 2; ++i) {
                const double x = random.between(30, 110);
                test::add_wall(hall.objects["Props"],
                               {{x, -1, -1}, {x, 13, random.below(3) == 0 ? 13 : random.between(2, 8)}});
            }
            hall.bake(folder);
        }
        const BakeDiff diff = hall.diff();
        const std::array worlds{hall.open("old"), hall.open("new")};
        std::array<std::uint64_t, 2> only_in{};
        std::array<std::map<std::uint32_t, std::set<std::uint32_t>>, 2> becomes;
        for (const Voxel& voxel : voxels_in(Hall::whole, 1).samples(120)) {
            const std::array at{unwrap(nav::locate(worlds[0], centre_of(voxel))),
                                unwrap(nav::locate(worlds[1], centre_of(voxel)))};
            for (int side = 0; side < 2; ++side) {
                if (at[side].status != PathStatus::found) continue;
                if (at[1 - side].status != PathStatus::found) {
                    ++only_in[side];
                } else {
                    becomes[side][at[side].component].insert(at[1 - side].component);
                }
            }
        }
        for (int side = 0; side < 2; ++side) {
            std::uint64_t voxels = 0;
            for (const SpaceChange& piece : side == 0 ? diff.closed : diff.opened) {
                voxels += piece.voxels;
                CHECK(piece.blockage.blockers.at(0).node == "Props");
            }
            CHECK(voxels == only_in[side]);
            std::size_t splits = 0;
            for (const auto& parts : becomes[side]) splits += parts.second.size() - 1;
            CHECK((side == 0 ? diff.lost : diff.gained).size() == splits);
            for (const ConnectionChange& change : side == 0 ? diff.lost : diff.gained) {
                CHECK(status_between(worlds[side], change.from, change.to) == PathStatus::found);
                CHECK(status_between(worlds[1 - side], change.from, change.to) == PathStatus::unreachable);
            }
        }
    }
}

TEST_CASE("a sealed door is one lost connection, however thick the plug and with or without seeds") {
    for (const double thickness : {0.2, 8.0}) {
        for (const std::string seeds : {"", "seeds = [[30, 6, 6]]\n"}) {
            CAPTURE(thickness, seeds);
            Hall hall;
            // A lining keeps the first room from the border of the volume, where a bake would never drop it.
            test::add_box(hall.objects["Lining"], {{0, 0, 0}, {120, 12, 12}});
            hall.west = seeds;
            hall.bake("old");
            test::add_box(hall.objects["Plug"], {{20 - thickness / 2, 2, 2}, {20 + thickness / 2, 10, 10}});
            hall.bake("new");
            const BakeDiff diff = hall.diff();
            REQUIRE(diff.lost.size() == 1);
            CHECK(diff.lost[0].blockers.at(0).node == "Plug");
            CHECK(diff.lost[0].from.x > 20 + thickness / 2);
            CHECK(diff.lost[0].to.x < 20 - thickness / 2);
            CHECK(diff.gained.empty());
            CHECK(hall.diff("new", "old").gained.size() == 1);
            CHECK(hall.diff("new", "new").same());
        }
    }
}

TEST_CASE("the inside of a new crate is no lost connection, unless an entity is in it") {
    Hall hall;
    hall.bake("old");
    test::add_box(hall.objects["Crate"], {{4, 2, 2}, {14, 10, 10}});
    hall.bake("new");
    const auto watched = std::make_shared<WatchedFolder>(hall / "new");
    const BakeDiff diff = unwrap(diff_bakes(folder_source(hall / "old"), watched));
    CHECK(diff.lost.empty());
    CHECK(diff.closed.size() == 1);
    CHECK(diff.sublevels.at(0).after.value().name == "west");
    CHECK(watched->opened.find("east") == std::string::npos);

    hall.west = "[[sublevel.entity]]\nat = [9, 6, 6]\nproperties = { name = 'key' }\n";
    hall.bake("new");
    CHECK(hall.diff().lost.size() == 1);
    CHECK(hall.diff().entities.at(0).after.value().at == Vec3{9, 6, 6});
}

TEST_CASE("a connection that is kept through other sublevels is not lost, and a link counts as one") {
    Hall hall;
    hall.bake("old");
    test::add_wall(hall.objects["Plug"], {{20, 2, 2}, {20, 10, 10}});
    const std::string link = "[[link]]\nname = 'duct'\nfrom = [5, 6, 6]\nto = [110, 6, 6]\n";
    hall.extra = link;
    hall.bake("new");
    CHECK(hall.diff().lost.empty());
    CHECK(hall.diff().links.at(0).after.value().name == "duct");

    hall.extra = link + "ability = 'crawl'\none_way = true\n";
    hall.bake("gated");
    hall.extra.clear();
    hall.bake("bare");
    CHECK(hall.diff("new", "gated").lost.size() == 1);
    CHECK(hall.diff("gated", "bare").lost.at(0).from == Vec3{5, 6, 6});
    CHECK(hall.diff("bare", "gated").gained.size() == 1);
}

TEST_CASE("gaps are ranked by the route that each would open, and listed beside a gated link") {
    Hall hall;
    // The wall is the nearest barrier to both ends, but the hatch is on the line between them.
    hall.objects["Wall"].clear();
    test::add_wall(hall.objects["Wall"], {{20, -1, -1}, {20, 13, 5}});
    test::add_box(hall.objects["Hatch"], {{17, -1, 5}, {23, 13, 13}});
    hall.extra = "[[link]]\nname = 'duct'\nfrom = [5, 6, 6]\nto = [110, 6, 6]\nability = 'crawl'\n";
    hall.bake("new");
    const Explanation why = unwrap(explain_path(hall.open("new"), {14, 6, 10.5}, {26, 6, 10.5}));
    CHECK(why.barriers.at(0).name == "crawl");
    REQUIRE(why.gaps.size() == 2);
    CHECK(why.gaps[0].blockage.blockers.at(0).node == "Hatch");
    CHECK(why.gaps[0].route_length.value() == Approx(12).margin(0.5));
    CHECK(why.gaps[1].blockage.blockers.at(0).node == "Wall");
    CHECK(unwrap(run_check(hall.open("new"), {.from = {14, 6, 10.5}, .to = {26, 6, 10.5}})).explanation.gaps.size() ==
          2);
}

TEST_CASE("a world that is baked again while it is opened is all old or all new") {
    for (const char* trigger : {".navchunk", ".navcollision"}) {
        Hall hall;
        hall.bake("live");
        const auto source = std::make_shared<WatchedFolder>(hall / "live");
        source->trigger = trigger;
        const auto bake_with_plug_at = [&](double x) {
            source->step = [&hall, x] {
                test::add_wall(hall.objects["Plug"], {{x, -1, -1}, {x, 13, 13}});
                hall.bake("live");
            };
        };
        bake_with_plug_at(100);
        const Snapshot world = unwrap(World::open_source(source)).snapshot();
        CHECK(unwrap(explain_point(world, {100, 6, 6})).blockage.value().blockers.at(0).node == "Plug");
        bake_with_plug_at(110);
        CHECK(verify_files(source));
    }
}

}  // namespace
}  // namespace nav::detail

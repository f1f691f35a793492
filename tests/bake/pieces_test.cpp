#include "bake/works.h"
#include "nav/cells.h"
#include "nav/explain.h"
#include "nav/inspect.h"
#include "nav/spatial.h"

namespace nav::detail {
namespace {

TEST_CASE("a world with some pieces off has the voxels of a bake without them, also after streaming") {
    Works works;
    works.bake("pieces");
    const std::array<std::string, 3> names{"BreakBar", "BreakBridge", "BreakDoor"};
    World world = works.open("pieces");
    for (const unsigned off : {0U, 5U, 1U, 6U, 7U}) {
        Works plain;
        unwrap(world.unload({"middle"}));
        for (unsigned i = 0; i < names.size(); ++i) {
            unwrap(world.edit([&](Edit& edit) { edit.set_piece(names[i], (off >> i & 1) == 0); }));
            const test::Triangles triangles = plain.objects.extract(names[i]).mapped();
            if ((off >> i & 1) == 0) plain.objects["Fixed" + names[i]] = triangles;
        }
        unwrap(world.load({"middle"}));
        plain.bake("plain");
        for (const std::string agent : {"drone", "tug"}) {
            const Bounds around{{24, 0, 0}, {75, 20, 20}};
            const test::Grid found = test::read_voxels(unwrap(world.snapshot().for_agent(agent)), around);
            const test::Grid wanted = test::read_voxels(plain.open("plain", {agent}).snapshot(), around);
            CHECK((found.flood_fill() == wanted.flood_fill()));
        }
    }
}

TEST_CASE("rays, snapping, explanations and checks know which pieces are present") {
    Works works;
    works.extra = "[[check]]\nfrom = [20, 12, 10]\nto = [36, 12, 10]\npieces_off = ['BreakDoor']\n";
    works.bake("out");
    World world = works.open("out");
    const Vec3 from{20, 13, 10};
    const Vec3 to{36, 13, 10};
    CHECK(unwrap(raycast(world.snapshot(), from, to, Sight::ray)).point.x == Approx(30));
    CHECK(unwrap(project(world.snapshot(), {29.99, 13, 10})).point.x < 30);
    CHECK(unwrap(explain_point(world.snapshot(), {30, 13, 10})).blockage.value().blockers.at(0).piece == "BreakDoor");
    const Explanation why = unwrap(explain_path(world.snapshot(), from, to));
    REQUIRE(why.barriers.size() == 1);
    CHECK((why.barriers[0].kind == Barrier::Kind::piece && why.barriers[0].name == "BreakDoor"));
    CHECK(unwrap(run_check(world.snapshot(), contents_of(world.snapshot()).checks.at(0))).passed);

    unwrap(world.edit([](Edit& edit) { edit.set_piece("BreakDoor", false); }));
    CHECK(unwrap(raycast(world.snapshot(), from, to, Sight::sphere)).stop == RayCast::Stop::none);
    const Path path = unwrap(Query().find_path(world.snapshot(), from, to));
    CHECK_FALSE(unwrap(verify(world.snapshot(), path)));
    CHECK_FALSE(list_pieces(world.snapshot()).at(2).present);
    unwrap(world.edit([](Edit& edit) { edit.set_piece("BreakDoor", true); }));
    CHECK(path.stale(world.snapshot()));
    CHECK(unwrap(verify(world.snapshot(), path)).value().kind == Violation::Kind::clearance);
    check_mentions(world.edit([](Edit& edit) { edit.set_piece("BreakDor", true); }).error().message, "did you mean");
}

TEST_CASE("a placement becomes a piece, and seeds keep the space behind it") {
    Project project;
    project.write("vault.obj", test::box_obj_text({{3, 3, 3}, {7, 7, 7}}));
    const std::string manifest =
        "[[sublevel]]\nname = 'room'\ngeometry = ['room.obj', { file = 'vault.obj', piece = 'the vault' }]\n"
        "volumes = [{ min = [0, 0, 0], max = [10, 10, 10] }]\nseeds = [[1.5, 1.5, 1.5]]\n";
    CHECK(status_between(project.bake(manifest), {1.5, 1.5, 1.5}, {5, 5, 5}) == PathStatus::unreachable);
    World world = unwrap(World::open(project / "out"));
    unwrap(world.edit([](Edit& edit) { edit.set_piece("the vault", false); }));
    CHECK(status_between(world.snapshot(), {1.5, 1.5, 1.5}, {5, 5, 5}) == PathStatus::found);
    check_mentions(project.error(manifest + "[[check]]\nfrom = [1, 1, 1]\nto = [2, 2, 2]\npieces_off = ['vault']\n"),
                   "world.toml:12: the world has no piece 'vault'");
}

TEST_CASE("a collidable marker that is turned blocks its own shape, as a box or as its mesh") {
    Project project;
    project.write_gltf(
        "level.gltf",
        R"({"name": "Barrier", "mesh": 0, "translation": [10, 2, 10], "scale": [7, 1, 0.1], "rotation": [0, 0.38268343, 0, 0.92387953]})");
    for (const std::string list : {"collidables", "collidable_meshes"}) {
        const Snapshot world = project.bake("[markers]\n" + list +
                                            " = ['Barrier']\n[[sublevel]]\nname = 'room'\ngeometry = "
                                            "['level.gltf']\nvolumes = [{ min = [0, 0, 0], max = [20, 4, 20] }]\n");
        CHECK(unwrap(explain_point(world, {14, 2, 6})).state == PointReport::State::blocked);
        CHECK(unwrap(explain_point(world, {14, 2, 14})).state == PointReport::State::free);
        CHECK(unwrap(explain_point(world, {11, 2, 11})).state == PointReport::State::free);
        CHECK((list_obstacles(world).at(0).obstacle.shape == Obstacle::Shape::mesh) == (list == "collidable_meshes"));
    }
}

TEST_CASE("a turned marker keeps its turn whichever of its axes is flat") {
    for (const std::string_view scale : {"[0, 1, 7]", "[0.1, 0, 7]"}) {
        Project project;
        project.write_gltf(
            "level.gltf",
            fmt::format(
                R"({{"name": "Barrier", "mesh": 0, "translation": [10, 2, 10], "scale": {}, "rotation": [0, 0.38268343, 0, 0.92387953]}})",
                scale));
        const Snapshot world = project.bake(
            "[markers]\ncollidables = ['Barrier']\n[[sublevel]]\nname = 'room'\ngeometry = ['level.gltf']\n"
            "volumes = [{ min = [0, 0, 0], max = [20, 4, 20] }]\n");
        CHECK(unwrap(explain_point(world, {14, 2, 14})).state == PointReport::State::blocked);
        CHECK(unwrap(explain_point(world, {14, 2, 6})).state == PointReport::State::free);
    }
}

}  // namespace
}  // namespace nav::detail

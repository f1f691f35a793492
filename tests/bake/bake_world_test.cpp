#include "nav/bake_world.h"

#include <thread>

#include "bake/project.h"

namespace nav::detail {
namespace {

/// Writes a manifest of three small rooms in a row, for two agents, with one pattern that matches nothing.
std::filesystem::path write_three_rooms(const test::TempDir& project) {
    for (int i = 0; i < 3; ++i) {
        project.write(fmt::format("rooms/r{}.obj", i), test::box_obj_text({{12.0 * i, 0, 0}, {12.0 * (i + 1), 6, 6}}));
    }
    return project.write("world.toml",
                         "[collision]\nexclude = ['absent']\n"
                         "[[agent]]\nname = 'bee'\nradius = 0.25\n[[agent]]\nname = 'owl'\nradius = 0.5\n"
                         "[[sublevel]]\neach = 'rooms/*.obj'\nvolumes = [{ fit = true }]\n");
}

template <class T>
ErrorCode code_of_failed(const Result<T>& result) {
    REQUIRE(!result);
    return result.error().code;
}

TEST_CASE("a manifest bakes in parallel, with callbacks on the promised threads", "[threads]") {
    const test::TempDir project;
    const std::filesystem::path manifest = write_three_rooms(project);
    std::vector<BakeProgress> steps;
    std::vector<std::thread::id> warners;
    const std::atomic<bool> cancel = false;
    BakeInputs inputs;
    const BakeReport report =
        unwrap(bake_manifest(manifest, project / "out",
                             {.threads = 4,
                              .on_progress = [&](const BakeProgress& step) { steps.push_back(step); },
                              .on_warning = [&](const std::string&) { warners.push_back(std::this_thread::get_id()); },
                              .cancel = &cancel,
                              .inputs = &inputs}));

    CHECK(std::ranges::is_sorted(steps, {}, [](const BakeProgress& s) { return std::pair(s.stage, s.done); }));
    CHECK(steps.back().done == 6);
    CHECK(warners == std::vector{std::this_thread::get_id()});
    check_mentions(report.warnings.at(0), "'absent' matches no");
    CHECK(inputs.paths().size() == 5);
    unwrap(bake_manifest(manifest, project / "serial", {.threads = 1}));
    CHECK((test::folder_contents(project / "out") == test::folder_contents(project / "serial")));
}

TEST_CASE("a report describes the folder, and a second bake reuses it") {
    const test::TempDir project;
    const std::filesystem::path manifest = write_three_rooms(project);
    const std::filesystem::path out = project / "out";
    const BakeReport due = unwrap(bake_manifest(manifest, out, {.mode = BakeMode::check}));
    CHECK((!due.was_up_to_date && !due.chunks.at(0).rebuilt && due.outputs.empty()));
    CHECK(path_kind(out) == PathKind::missing);

    const BakeReport report = unwrap(bake_manifest(manifest, out));
    CHECK(report.agents.at(1) == AgentProfile{"owl", 0.5, 0, 1});
    CHECK(report.sublevels.at(2).volumes.at(0).max == Vec3{36, 6, 6});
    CHECK(report.triangles == 36);
    REQUIRE(report.chunks.size() == 6);
    const BakeReport::Chunk& chunk = report.chunks[1];
    CHECK((chunk.sublevel == "r0" && chunk.agent == "owl" && chunk.rebuilt && chunk.key == due.chunks[1].key));
    CHECK(read_file(out / chunk.file).size() == chunk.bytes);
    CHECK(read_file(out / chunk.collision_file).size() == chunk.collision_bytes);
    CHECK(report.outputs.at(0) == baked_index_path(out));
    for (const std::filesystem::path& file : report.outputs) CHECK(path_kind(file) == PathKind::file);
    CHECK(World::open(out, {.agent = "owl"}));
    CHECK(unwrap(bake_manifest(manifest, out)).was_up_to_date);

    project.write("out/notes.txt", "mine");
    const std::size_t files = test::folder_contents(out).size();
    CHECK(unwrap(clean_baked_folder(out)) == files - 1);
    CHECK(list_folder(out) == Strings{"notes.txt"});
    CHECK(unwrap(clean_baked_folder(project / "absent")) == 0);
}

TEST_CASE("shards are published only once all are baked") {
    const test::TempDir project;
    const std::filesystem::path manifest = write_three_rooms(project);
    const auto run = [&](const BakeOptions& options) { return bake_manifest(manifest, project / "out", options); };
    CHECK(unwrap(run({.mode = BakeMode::part, .shard_index = 0, .shard_count = 2})).chunks.size() == 3);
    CHECK(code_of_failed(run({.mode = BakeMode::publish})) == ErrorCode::invalid_argument);
    CHECK(unwrap(run({.mode = BakeMode::part, .only = {"r1", "r2"}})).chunks.size() == 4);
    CHECK(run({.mode = BakeMode::publish}));
    CHECK(unwrap(run({.mode = BakeMode::check})).was_up_to_date);
}

TEST_CASE("a cancelled bake leaves the previous one intact", "[threads]") {
    const test::TempDir project;
    const std::filesystem::path manifest = write_three_rooms(project);
    unwrap(bake_manifest(manifest, project / "out", {.threads = 2}));
    const auto before = test::folder_contents(project / "out");
    project.write("rooms/r1.obj", test::box_obj_text({{12, 0, 0}, {24, 7, 6}}));

    // The three cases cancel at the start, after one chunk's worth of work, and after the last chunk.
    const int when = GENERATE(0, 1, 2);
    std::atomic<bool> cancel = false;
    const auto on_progress = [&](const BakeProgress& step) {
        const double enough = when == 1 ? 1 : static_cast<double>(step.total);
        if (when == 0 || (step.stage == BakeStage::bake && step.done >= enough)) cancel = true;
    };
    const BakeOptions options{.threads = 2, .on_progress = on_progress, .cancel = &cancel};
    CHECK(code_of_failed(bake_manifest(manifest, project / "out", options)) == ErrorCode::cancelled);
    CHECK((test::folder_contents(project / "out") == before));
    CHECK(code_of_failed(inspect_levels(std::vector{project / "rooms/r0.obj"}, options)) == ErrorCode::cancelled);
}

TEST_CASE("the inputs of a bake tell when to bake again") {
    const Project project;
    project.write_gltf("floor.gltf", R"({"mesh": 0})");
    const std::filesystem::path manifest =
        project.write("world.toml",
                      "[[agent]]\nname = 'bee'\nradius = 0.5\n[[sublevel]]\nname = 'room'\n"
                      "geometry = ['room.obj', 'floor.gltf', 'door.obj']\nvolumes = [{ fit = true }]\n");
    BakeInputs inputs;
    CHECK(code_of_failed(bake_manifest(manifest, project / "out", {.inputs = &inputs})) == ErrorCode::file_missing);
    CHECK(!inputs.poll_changes());
    project.write("door.obj", test::box_obj_text({{}, {1, 2, 1}}));
    CHECK(inputs.poll_changes());
    CHECK(!inputs.poll_changes());

    // The second round takes its scans from the cache, and a glTF's buffer is saved while it runs.
    for (const bool saves : {false, true}) {
        inputs = {};
        const auto on_progress = [&](const BakeProgress& step) {
            if (saves && step.stage == BakeStage::bake) project.write("square.bin", "saved");
        };
        unwrap(bake_manifest(manifest, project / "out", {.on_progress = on_progress, .inputs = &inputs}));
        CHECK(inputs.paths() == std::vector{project / "door.obj", project / "floor.gltf", project / "room.obj",
                                            project / "square.bin", manifest});
        CHECK(inputs.poll_changes() == saves);
    }
}

TEST_CASE("level files are inspected and baked without a manifest") {
    const Project project;
    const std::vector files{project / "room.obj", project.write("map.3dmap", "voxel 4 4 4\n1 1 1\n2 1 1\n1 1 1\n")};
    const std::vector<LevelSummary> summaries = unwrap(inspect_levels(files));
    CHECK((summaries.at(0).triangles == 12 && summaries[0].area == 600 && !summaries[0].blocked_voxels));
    CHECK(summaries.at(1).blocked_voxels == 2U);
    CHECK((is_voxel_map(files[1]) && !is_voxel_map(files[0]) && is_manifest("World.TOML")));

    const LevelList room{.files = {files[0]}, .agent = {.radius = 0.5}, .padding = {.high = {0, 2, 0}}};
    CHECK(unwrap(bake_levels(room, project / "room")).sublevels.at(0).volumes.at(0).max == Vec3{10, 12, 10});
    CHECK(open_gap(room.agent).any_angle == 4.5);
    const BakeReport map = unwrap(bake_levels({.files = {files[1]}}, project / "map"));
    CHECK((map.chunks.at(0).blocked_voxels == 2 && map.chunks[0].collision_file.empty()));
}

TEST_CASE("a failed bake has a code to branch on") {
    const Project project;
    const LevelList room{.files = {project / "room.obj"}, .agent = {.radius = 0.5}};
    const auto code = [&](const LevelList& levels, const BakeOptions& options = {}) {
        return code_of_failed(bake_levels(levels, project / "out", options));
    };
    CHECK(code({.agent = room.agent}) == ErrorCode::invalid_argument);
    CHECK(code({.files = room.files, .agent = {.voxel_size = 1}}) == ErrorCode::invalid_argument);
    CHECK(code({.files = {project / "absent.obj"}, .agent = room.agent}) == ErrorCode::file_missing);
    CHECK(code(room, {.mode = BakeMode::part, .shard_count = 0}) == ErrorCode::invalid_argument);
    CHECK(code(room, {.only = {"room"}}) == ErrorCode::invalid_argument);
    CHECK(code(room, {.mode = BakeMode::part, .only = {"hall"}}) == ErrorCode::unknown_name);
    CHECK(code(room, {.max_memory = 1000}) == ErrorCode::limit_exceeded);
    CHECK(code_of_failed(bake_manifest(project / "absent.toml", project / "out")) == ErrorCode::file_missing);
    CHECK(code_of_failed(bake_manifest(project.write("bad.toml", "[[agent]]"), project / "out")) ==
          ErrorCode::invalid_input);
    CHECK(path_kind(project / "out") == PathKind::missing);
}

}  // namespace
}  // namespace nav::detail

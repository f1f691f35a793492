#include <fstream>
#include <thread>

#include "base/failure.h"
#include "nav/bake_world.h"
#include "nav/nav.h"
#include "nav/trajectory.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::unwrap;

void ok(LibnavResult result) {
    if (result != NAV_OK) FAIL(nav_last_error());
}

template <class Options>
Options defaults(LibnavResult (*fill)(Options*)) {
    Options options{.size = sizeof(Options)};
    ok(fill(&options));
    return options;
}

LibnavVec3 in_c(const Vec3& point) {
    return {point.x, point.y, point.z};
}

std::vector<std::byte> take(LibnavBytes bytes) {
    const void* data = nullptr;
    std::size_t size = 0;
    ok(nav_bytes_view(bytes, &data, &size));
    std::vector<std::byte> copy(static_cast<const std::byte*>(data), static_cast<const std::byte*>(data) + size);
    ok(nav_release(bytes.id));
    return copy;
}

/// A world with a query and a path.
struct Session {
    explicit Session(LibnavWorld opened) : world(opened) {
        ok(nav_query_create(world, nullptr, &query));
        ok(nav_path_create(&path));
    }
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() {
        for (const std::uint64_t id : {world.id, query.id, path.id}) nav_release(id);
    }

    [[nodiscard]] LibnavPathInfo find(const LibnavVec3& from, const LibnavVec3& to, LibnavFilter filter = {}) const {
        LibnavPathInfo info{};
        ok(nav_find_path(query, &from, &to, filter, path, &info));
        return info;
    }

    [[nodiscard]] std::vector<Vec3> points() const {
        std::array<LibnavVec3, 256> buffer{};
        std::size_t count = 0;
        ok(nav_path_points(path, buffer.data(), buffer.size(), &count));
        std::vector<Vec3> all;
        for (const LibnavVec3& point : std::span(buffer).first(count)) all.push_back({point.x, point.y, point.z});
        return all;
    }

    LibnavWorld world;
    LibnavQuery query{};
    LibnavPath path{};
};

/// A walker's two floors, 10 by 4 each, with a gap of 1 between them.
LibnavWorld bake_two_floors() {
    std::vector<LibnavTriangle> triangles;
    for (const double x : {0.0, 11.0}) {
        triangles.push_back({{x, 0, 0}, {x, 0, 4}, {x + 10, 0, 4}});
        triangles.push_back({{x, 0, 0}, {x + 10, 0, 4}, {x + 10, 0, 0}});
    }
    LibnavProfile guard = defaults(nav_default_profile);
    std::tie(guard.radius, guard.height, guard.step, guard.jump) = std::tuple(0.4, 1.8, 0.4, 2);
    const LibnavBox volume{{0, -1, 0}, {21, 3, 4}};
    LibnavBakeOptions options = defaults(nav_default_bake_options);
    options.volumes = &volume;
    options.volume_count = 1;
    std::array<LibnavBytes, 2> baked{};
    ok(nav_bake(&guard, &options, triangles.data(), triangles.size(), baked.data(), &baked[1]));
    LibnavWorld world{};
    ok(nav_world_create(&guard, &world));
    const std::array files{take(baked[0]), take(baked[1])};
    ok(nav_world_load_chunk(world, files[0].data(), files[0].size(), files[1].data(), files[1].size()));
    return world;
}

constexpr LibnavVec3 west{2, 0, 2};
constexpr LibnavVec3 east{19, 0, 2};

struct FolderFiles {
    std::filesystem::path folder;
    int open_files = 0;
    int releases = 0;

    LibnavFileSource source() {
        const auto open = [](void* user, const char* name, void** file, std::uint64_t* size) -> LibnavResult {
            FolderFiles& own = *static_cast<FolderFiles*>(user);
            if (!std::filesystem::exists(own.folder / name)) return NAV_FILE_MISSING;
            *file = new std::filesystem::path(own.folder / name);
            *size = std::filesystem::file_size(own.folder / name);
            ++own.open_files;
            return NAV_OK;
        };
        const auto read = [](void*, void* file, std::uint64_t offset, void* into, std::size_t count) -> LibnavResult {
            std::ifstream stream(*static_cast<std::filesystem::path*>(file), std::ios::binary);
            stream.seekg(static_cast<std::streamoff>(offset));
            return stream.read(static_cast<char*>(into), static_cast<std::streamsize>(count)) ? NAV_OK : NAV_IO;
        };
        const auto close = [](void* user, void* file) {
            delete static_cast<std::filesystem::path*>(file);
            --static_cast<FolderFiles*>(user)->open_files;
        };
        const auto release = [](void* user) { ++static_cast<FolderFiles*>(user)->releases; };
        return {sizeof(LibnavFileSource), this, open, read, close, release};
    }
};

TEST_CASE("C and C++ give identical paths and flights, from a folder or through callbacks") {
    const TempDir folder;
    unwrap(bake_manifest(source_dir() / "testdata/sample/world.toml", folder.path()));
    const Snapshot theirs = unwrap(World::open(folder.path(), {.agent = "drone"})).snapshot();
    const char* const drone = "drone";
    LibnavOpenOptions options = defaults(nav_default_open_options);
    options.agents = &drone;
    options.agent_count = 1;
    FolderFiles files{folder.path()};
    const LibnavFileSource source = files.source();
    std::array<LibnavWorld, 2> worlds{};
    ok(nav_world_open(reinterpret_cast<const char*>(folder.path().u8string().c_str()), &options, worlds.data()));
    ok(nav_world_open_source(&source, &options, &worlds[1]));

    LibnavFilter filter{};
    const char* const swim = "swim";
    ok(nav_filter_create({}, nullptr, &filter));
    ok(nav_filter_set_number(filter, "smooth", 3));
    ok(nav_filter_set_names(filter, "abilities", &swim, 1));
    ok(nav_filter_set_medium_cost(filter, "water", 3));
    const PathOptions same{.smooth = 3, .traveller = {.abilities = {"swim"}, .medium_costs = {{"water", 3}}}};
    std::vector<Scenario> routes = read_scenarios(source_dir() / "testdata/sample/routes.scen");
    routes.resize(6);
    routes.push_back({{-50, 27, 0}, {-50, -14, 4}});
    Query query;
    for (const LibnavWorld world : worlds) {
        const Session session(world);
        for (const Scenario& route : routes) {
            const Path path = unwrap(query.find_path(theirs, route.from, route.to, same));
            const LibnavPathInfo info = session.find(in_c(route.from), in_c(route.to), filter);
            CHECK((info.status == NAV_FOUND && info.cost == path.cost && session.points() == path.points));
            CHECK(info.transition_count == path.transitions.size());
        }
        LibnavFlightOptions body = defaults(nav_default_flight_options);
        body.speed = 8;
        const std::array ends{in_c(routes[0].from), in_c(routes[0].to)};
        LibnavPathInfo info{};
        ok(nav_find_trajectory(session.query, ends.data(), &ends[1], &body, {}, session.path, &info));
        const Trajectory flight = unwrap(find_trajectory(query, theirs, routes[0].from, routes[0].to, {{8}}));
        std::array<LibnavVec3, 2> motion{};
        ok(nav_path_motion(session.path, 2, motion.data(), &motion[1]));
        CHECK((info.duration == flight.duration && motion[1].x == flight.at(2).velocity.x));

        const char* const hangar = "hangar";
        ok(nav_world_unload(world, &hangar, 1));
        CHECK(session.find({-18, 1.5, 3}, {-16, 2, 3}).status == NAV_NOT_LOADED);
        ok(nav_world_load(world, &hangar, 1));
        CHECK(session.find({-18, 1.5, 3}, {-16, 2, 3}).status == NAV_FOUND);
    }
    ok(nav_release(filter.id));
    CHECK((files.open_files == 0 && files.releases == 1));
    files.folder /= "absent";
    CHECK(nav_world_open_source(&source, &options, worlds.data()) == NAV_FILE_MISSING);
    CHECK(files.releases == 2);
}

TEST_CASE("A bad handle, pointer, size or buffer is an error with a message") {
    const Session session(bake_two_floors());
    LibnavPathInfo info{};
    const auto find = [&](LibnavQuery query) { return nav_find_path(query, &west, &east, {}, session.path, &info); };
    CHECK(find({}) == NAV_INVALID_HANDLE);
    CHECK(find({session.world.id}) == NAV_INVALID_HANDLE);
    CHECK(nav_find_path(session.query, nullptr, &east, {}, session.path, &info) == NAV_INVALID_ARGUMENT);
    CHECK(nav_last_error() == std::string("nav_find_path: 'from' is NULL"));
    CHECK(nav_release(1) == NAV_INVALID_HANDLE);
    LibnavQuery other{};
    CHECK(nav_query_create(session.world, "nobody", &other) == NAV_UNKNOWN_NAME);

    // A query keeps its world alive.
    ok(nav_release(session.world.id));
    CHECK(nav_release(session.world.id) == NAV_INVALID_HANDLE);
    CHECK(nav_query_create(session.world, "", &other) == NAV_INVALID_HANDLE);
    ok(find(session.query));
    std::array<LibnavVec3, 2> points{LibnavVec3{}, LibnavVec3{7, 7, 7}};
    std::size_t count = 0;
    CHECK(nav_path_points(session.path, points.data(), 1, &count) == NAV_BUFFER_TOO_SMALL);
    CHECK((count == info.point_count && points[0].x == west.x && points[1].x == 7));

    LibnavCrowdOptions options{};
    CHECK(nav_default_crowd_options(&options) == NAV_INVALID_ARGUMENT);
    options.size = sizeof(void*);
    CHECK(nav_default_crowd_options(&options) == NAV_INVALID_ARGUMENT);
    options.size = sizeof options + 8;
    CHECK(nav_default_crowd_options(&options) == NAV_INCOMPATIBLE);
}

TEST_CASE("A struct from an earlier header gets the defaults of the members that it lacks") {
    const Session session(bake_two_floors());
    LibnavAgent agent{.size = offsetof(LibnavAgent, speed), .speed = -1};
    ok(nav_default_agent(&agent));
    CHECK(agent.speed == -1);
    LibnavCrowd crowd{};
    std::uint64_t id = 0;
    agent.position = west;
    ok(nav_crowd_create(session.world, nullptr, &crowd));
    CHECK(nav_crowd_add(crowd, &agent, &id) == NAV_OK);
    agent.size = sizeof agent;
    CHECK(nav_crowd_add(crowd, &agent, &id) == NAV_INVALID_ARGUMENT);
    ok(nav_release(crowd.id));
}

TEST_CASE("Edits through C are one change, or none, and can be saved") {
    const Session session(bake_two_floors());
    REQUIRE(session.find(west, east).status == NAV_FOUND);
    LibnavTransition jump{};
    std::size_t count = 0;
    ok(nav_path_transitions(session.path, &jump, 1, &count));
    CHECK((jump.action == std::string("jump") && jump.arc[jump.arc_count - 1].x == jump.to.x));
    LibnavBytes bytes{};
    ok(nav_world_save(session.world, &bytes));
    const std::vector<std::byte> saved = take(bytes);

    struct Group {
        LibnavWorld world;
        int mistake;
    };
    const auto shut = [](void* user) -> LibnavResult {
        const auto [world, mistake] = *static_cast<Group*>(user);
        LibnavObstacle wall = defaults(nav_default_obstacle);
        std::uint64_t id = 0;
        for (const double z : {1, 3}) {
            wall.at = {5, 1, z};
            wall.half_size = {0.1, 1, 1};
            ok(nav_obstacle_add(world, &wall, &id));
        }
        if (mistake == 1) nav_obstacle_add(world, nullptr, &id);
        if (mistake == 2) nav_obstacle_remove(world, 99);
        CHECK(nav_world_unload(world, nullptr, 0) == NAV_INVALID_ARGUMENT);
        return mistake == 3 ? NAV_CANCELLED : NAV_OK;
    };
    std::array<std::uint64_t, 2> revisions{};
    ok(nav_world_revision(session.world, revisions.data()));
    for (const int mistake : {1, 2, 3, 0}) {
        Group group{session.world, mistake};
        CHECK((nav_world_edit(session.world, shut, &group) == NAV_OK) == (mistake == 0));
        bool stale = false;
        ok(nav_path_stale(session.path, session.query, 0, &stale));
        CHECK(stale == (mistake == 0));
    }
    ok(nav_world_revision(session.world, &revisions[1]));
    CHECK(revisions[1] == revisions[0] + 1);
    CHECK(session.find(west, east).status == NAV_UNREACHABLE);

    LibnavLink ladder = defaults(nav_default_link);
    std::tie(ladder.name, ladder.from, ladder.to) = std::tuple("ladder", west, LibnavVec3{8, 0, 2});
    ok(nav_link_add(session.world, &ladder));
    CHECK(session.find(west, east).transition_count == 2);
    ok(nav_world_restore(session.world, saved.data(), saved.size(), nullptr));
    CHECK(session.find(west, east).transition_count == 1);
}

TEST_CASE("A trajectory times its transitions, and is stale only from where it is blocked") {
    const Session session(bake_two_floors());
    LibnavPathInfo info{};
    ok(nav_find_trajectory(session.query, &west, &east, nullptr, {}, session.path, &info));
    LibnavTransition jump{};
    std::size_t count = 0;
    ok(nav_path_transitions(session.path, &jump, 1, &count));
    CHECK(jump.time == Approx(info.duration / 2).margin(1));

    LibnavObstacle crate = defaults(nav_default_obstacle);
    std::tie(crate.at, crate.half_size) = std::tuple(LibnavVec3{5, 1, 2}, LibnavVec3{0.5, 1, 2});
    std::uint64_t id = 0;
    ok(nav_obstacle_add(session.world, &crate, &id));
    for (const double time : {0.0, jump.time + 1}) {
        bool stale = false;
        ok(nav_trajectory_stale(session.path, session.query, time, &stale));
        CHECK(stale == (time == 0));
    }
}

TEST_CASE("C asks about space and entities, and draws them") {
    const Session session(bake_two_floors());
    LibnavRayHit hit{};
    ok(nav_raycast(session.query, &west, &east, NAV_SIGHT_OCTREE, &hit));
    CHECK((hit.stop == NAV_STOP_GEOMETRY && hit.point.x > 9 && hit.point.x < 10));
    const std::array<LibnavVec3, 2> targets{east, {50, 0, 0}};
    std::array<LibnavPathStatus, 2> statuses{};
    ok(nav_reachable(session.query, &west, targets.data(), 2, {}, statuses.data()));
    CHECK(statuses == std::array<LibnavPathStatus, 2>{NAV_FOUND, NAV_OUTSIDE});
    LibnavVec3 point{3, 1, 2};
    ok(nav_project(session.query, &point, 5, &point, statuses.data()));
    CHECK(point.y == Approx(0).margin(0.01));

    const LibnavProperty kind{"kind", NAV_TEXT, 0, "crate"};
    LibnavEntity crate{sizeof crate, east, &kind, 1};
    std::uint64_t id = 0;
    ok(nav_entity_add(session.world, &crate, &id));
    LibnavEntityFilter crates{sizeof crates, &kind, 1, true};
    LibnavPlace place{};
    std::size_t count = 0;
    ok(nav_nearest(session.query, &west, &crates, {}, &place, 1, &count, statuses.data()));
    CHECK((count == 1 && place.entity == id && place.at.x == east.x));
    LibnavProperty read{};
    ok(nav_entity_properties(session.query, id, &read, 1, &count));
    CHECK(read.text == std::string("crate"));
    bool done = false;
    ok(nav_entity_reserve(session.world, id, 5, &done));
    ok(nav_list_entities(session.query, &crates, nullptr, 0, &count));
    CHECK((done && count == 0));

    std::array<LibnavBox, 64> boxes{};
    ok(nav_debug_boxes(session.query, NAV_SEARCH_BOXES, 0, nullptr, boxes.data(), boxes.size(), &count));
    CHECK((count > 0 && boxes[0].min.y < 0 && boxes[0].max.y < 0.5));
    CHECK(nav_debug_links(session.query, nullptr, 0, &count) == NAV_BUFFER_TOO_SMALL);
}

TEST_CASE("A crowd with needs and an action of the game's goes on from a save, through C") {
    const TempDir folder;
    const std::u8string file =
        folder
            .write("needs.toml",
                   "[[need]]\nname = 'visit'\nstart = 100\n[[need.method]]\nname = 'go'\n"
                   "action = [{ type = 'go_to', at = [19, 0, 2] }, { type = 'wave', times = 3 }]\n"
                   "effect = [{ change = -100 }]\n")
            .u8string();
    const Session session(bake_two_floors());
    double waved = 0;
    const LibnavActionType wave{"wave", &waved, [](void* user, const LibnavActionCall* call) -> LibnavOutcome {
                                    return ++*static_cast<double*>(user) < call->parameters[0].number ? NAV_RUNNING
                                                                                                      : NAV_SUCCEEDED;
                                }};
    const auto* name = reinterpret_cast<const char*>(file.c_str());
    LibnavNeedsOptions options = defaults(nav_default_needs_options);
    std::tie(options.files, options.file_count, options.actions, options.action_count) = std::tuple(&name, 1, &wave, 1);
    LibnavCrowd crowd{};
    LibnavNeeds needs{};
    ok(nav_crowd_create(session.world, nullptr, &crowd));
    ok(nav_needs_create(crowd, &options, &needs));
    LibnavAgent guard = defaults(nav_default_agent);
    std::tie(guard.position, guard.speed) = std::tuple(west, 4);
    std::uint64_t id = 0;
    ok(nav_crowd_add(crowd, &guard, &id));
    ok(nav_needs_add(needs, id, 0, {}));

    std::vector<std::string> performed;
    const auto run = [&](int ticks) {
        LibnavAgentState state{};
        for (int tick = 0; tick < ticks; ++tick) {
            ok(nav_needs_tick(needs, 0.1));
            ok(nav_crowd_tick(crowd, 0.1));
            ok(nav_crowd_states(crowd, &id, 1, &state));
            if (state.state != NAV_ACTING) continue;
            LibnavTransition transition{};
            ok(nav_crowd_transition(crowd, id, &transition));
            performed.emplace_back(transition.action);
            ok(nav_crowd_complete(crowd, id));
        }
        return state.position.x;
    };
    run(5);
    std::array<LibnavBytes, 2> bytes{};
    ok(nav_crowd_save(crowd, bytes.data()));
    ok(nav_needs_save(needs, &bytes[1]));
    const std::array saved{take(bytes[0]), take(bytes[1])};
    const double end = run(60);
    CHECK((end > 18 && waved == 3));
    waved = 0;
    ok(nav_crowd_restore(crowd, saved[0].data(), saved[0].size()));
    ok(nav_needs_restore(needs, saved[1].data(), saved[1].size()));
    CHECK((run(60) == end && waved == 3));
    const char* medium = nullptr;
    ok(nav_crowd_medium(crowd, id, &medium));
    CHECK(medium == std::string("ground"));
    const auto release = [](void* user) { return nav_release(static_cast<LibnavNeeds*>(user)->id); };
    CHECK(nav_world_edit(session.world, release, &needs) == NAV_INVALID_ARGUMENT);
    CHECK(performed == std::vector<std::string>{"jump", "jump"});
    CHECK(nav_crowd_complete(crowd, id) == NAV_INVALID_ARGUMENT);
    ok(nav_release(crowd.id));
    ok(nav_release(needs.id));
}

TEST_CASE("A handle may be released while another thread uses it") {
    const LibnavWorld world = bake_two_floors();
    std::atomic<int> calls = 0;
    LibnavResult last = NAV_OK;
    std::thread user([&] {
        const LibnavEntity entity{sizeof entity, west};
        for (std::uint64_t id = 0; last == NAV_OK; ++calls) last = nav_entity_add(world, &entity, &id);
    });
    while (calls == 0) std::this_thread::yield();
    CHECK(nav_release(world.id) == NAV_OK);
    user.join();
    CHECK(last == NAV_INVALID_HANDLE);
}

}  // namespace
}  // namespace nav::test

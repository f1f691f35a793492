// A game that was written against the headers of release 0.1.0. It must compile and pass, unchanged, with every later
// release. Never edit it: a later release adds a program of its own.
// Its argument is testdata/compat/format-1/world, which that release baked.

#include <nav/agents.h>
#include <nav/async.h>
#include <nav/bake.h>
#include <nav/edit.h>
#include <nav/entities.h>
#include <nav/flow_field.h>
#include <nav/follower.h>
#include <nav/geometry.h>
#include <nav/needs.h>
#include <nav/path_options.h>
#include <nav/profile.h>
#include <nav/query.h>
#include <nav/result.h>
#include <nav/spatial.h>
#include <nav/stepped_search.h>
#include <nav/travel.h>
#include <nav/world.h>

#include <cstdlib>
#include <fstream>
#include <iostream>

namespace {

void expect(bool holds, const char* what) {
    if (holds) return;
    std::cerr << "failed: " << what << '\n';
    std::exit(1);
}

void must(const nav::Result<>& result) {
    expect(static_cast<bool>(result), result.error().message.c_str());
}

template <class T>
T must(nav::Result<T> result) {
    if (!result) must(result.error());
    return *std::move(result);
}

constexpr nav::Vec3 hall{4, 4, 8};
constexpr nav::Vec3 yard{104, 12, 8};
constexpr nav::Vec3 pool{108, 40, 8};

nav::World open_by_day(const std::filesystem::path& folder) {
    // A game may take the address of a function, which an overload would make ambiguous.
    const auto open = &nav::World::open;
    return must(open(folder, nav::OpenOptions{"drone", std::nullopt, "day", true}));
}

void find_paths(const nav::Snapshot& world) {
    nav::Query query;
    const nav::Path path = must(query.find_path(world, hall, yard));
    expect(path.status == nav::PathStatus::found && to_string(path.status) == "found", "a path");
    expect(path.position_at(0) == hall && path.points.back() == yard && !path.stale(world), "its ends");
    expect(path.length > 104 && path.cost >= path.length && path.stats.expanded > 0, "its figures");
    expect(path.revision == world.revision() && path.sight == nav::Sight::octree, "its snapshot");

    nav::PathOptions options = must(world.filter("plain"));
    options.traveller = nav::Traveller{"air", {"air", "water"}, {"swim"}, {"draught"}};
    options.algorithm = nav::Algorithm::portal;
    options.hierarchy = nav::Hierarchy::never;
    options.smooth = 2;
    expect(must(query.find_path(world, yard, pool, options)).transitions.at(0).action == "dive", "a dive");

    const nav::AbstractPath route = must(query.find_abstract_path(world, hall, yard));
    expect(route.legs() > 0 && must(query.refine_leg(world, route, 0)).points.front() == hall, "a leg");

    nav::PathService service([](const std::function<void()>& job) { job(); });
    expect(must(service.find_path(world, hall, yard).path.get()).points == path.points, "a path in the background");

    nav::SteppedSearch stepped;
    int events = 0;
    must(stepped.begin(world, hall, yard, {}, [&](const nav::SearchEvent&) { ++events; }));
    while (!stepped.done()) must(stepped.advance(10, nav::Step::node));
    expect(events > 0 && must(stepped.path()).points == path.points, "a stepped search");

    nav::FlowCache cache(4, 1 << 24);
    auto [field, reused] = must(cache.acquire(world, yard));
    field.grow(0, std::span(&hall, 1));
    expect(!reused && field.sample(hall).status == nav::PathStatus::found && !field.stale(world), "a flow field");

    const nav::Result<nav::Path> refused = query.find_path(world, hall, {nav::Bounds::infinity, 0, 0});
    expect(!refused && !refused.error().message.empty(), "an error");
}

void ask_about_space(const nav::Snapshot& world) {
    expect(world.agent() == nav::AgentProfile{"drone", 0.5, 0, 1} && world.bounds().contains(yard), "the agent");
    expect(world.annotations().links.size() == 2 && !must(world.link_enabled("hatch")), "the links");
    expect(must(nav::raycast(world, {26, 10, 8}, {40, 10, 8})).stop == nav::RayCast::Stop::geometry, "a ray");
    expect(must(nav::project(world, {10, 10, 1.7})).point.z > 2.5, "a projection");
    expect(must(nav::reachable(world, hall, std::span(&pool, 1))).at(0) == nav::PathStatus::unreachable, "reach");
    expect(must(nav::random_points(world, nav::RandomOptions{3, 7, hall})).points.size() == 3, "random points");
    expect(must(nav::locate(world, {38, 12, 8})).areas.at(0) == "draught", "a location");

    nav::NearestOptions options;
    options.filter.where = {{"kind", std::string("charger")}};
    const nav::Nearest nearest = must(nav::EntityQuery().nearest(world, hall, options));
    expect(nearest.entities.at(0).entity == nav::find_entity(world, 4), "the nearest charger");
    expect(nav::list_entities(world).size() == 5, "the entities");
}

void change_the_world(nav::World& world) {
    const nav::Path before = must(nav::Query().find_path(world.snapshot(), hall, yard));
    const nav::ObstacleId door = must(world.edit([](nav::Edit& edit) {
        return edit.block(nav::Obstacle::box({{88, -1, -1}, {89, 25, 17}}));
    }));
    expect(before.stale(world.snapshot()), "a path through a new door");
    must(world.edit([&](nav::Edit& edit) {
        edit.unblock(door);
        const nav::EntityId crate = edit.add_entity(nav::Entity{{6, 6, 8}, {{"mass", 2.0}}, std::nullopt, "hall"});
        expect(edit.reserve(crate, 1) && edit.release(crate, 1), "a reservation");
        edit.remove_entity(crate);
    }));
    expect(!before.stale(world.snapshot()), "the same path without the door");
    must(world.unload({"yard"}));
    expect(must(nav::locate(world.snapshot(), yard)).status == nav::PathStatus::not_loaded, "unloading");
    must(world.load(must(world.load_set("day"))));
}

void bake_at_run_time() {
    const nav::AgentProfile agent{"bat", 0.25};
    const std::vector<nav::Triangle> wall{{{8, 2, 2}, {8, 2, 14}, {8, 14, 8}}};
    const nav::BakedChunk baked = must(nav::bake_chunk({"cave", agent, {{{0, 0, 0}, {16, 16, 16}}}}, wall, 1));
    nav::World world = must(nav::World::create(agent, nav::Annotations{{nav::Modifier{{{0, 0, 0}, {4, 4, 4}}, 2}}}));
    must(world.load_chunk(baked.chunk, baked.collision));
    expect(must(nav::Query().find_path(world.snapshot(), {2, 6, 8}, {14, 6, 8})).length > 13, "a run-time bake");
}

class Wave : public nav::NeedAction {
public:
    nav::NeedOutcome tick(nav::NeedContext& context) override {
        return context.random() < 1 ? nav::NeedOutcome::succeeded : context.fail("no number");
    }
};

nav::NeedSet read_needs() {
    const std::filesystem::path file = "release_0_1_0_needs.toml";
    std::ofstream(file) << "[[need]]\nname = 'greet'\nstart = 100\n[[need.method]]\n"
                           "action = [{ type = 'go_to', at = [104, 12, 8] }, { type = 'wave' }]\n"
                           "effect = [{ change = -100 }]\n";
    nav::NeedTypes types;
    types.actions["wave"] = [](const nav::Properties& keys) -> nav::Result<std::unique_ptr<nav::NeedAction>> {
        if (!keys.empty()) return nav::Error{"it takes no keys"};
        return {std::make_unique<Wave>()};
    };
    return must(nav::NeedSet::read(file, types));
}

void fly_agents(nav::World& world) {
    nav::Query query;
    nav::Follower follower(hall, nav::FollowerOptions{40});
    follower.set_target(yard);

    nav::Crowd crowd = must(nav::Crowd::create(world.snapshot(), nav::CrowdOptions{2, 500}));
    const nav::AgentId courier = must(crowd.add(nav::AgentSettings{hall, 40}));
    must(crowd.join(courier, nav::Membership{1, {}}));
    const nav::Journey journey = must(crowd.go(courier, nav::JourneyQuery{yard, 1.0, nav::Guide::flow_field}));
    const nav::AgentId greeter = must(crowd.add(nav::AgentSettings{{4, 8, 8}, 40}));
    nav::NeedRunner runner = must(nav::NeedRunner::create(world, crowd, nav::NeedOptions{7}));
    must(runner.add(greeter, read_needs()));

    for (int frame = 0; frame < 300; ++frame) {
        must(follower.advance(world.snapshot(), query, 0.05));
        must(runner.tick(0.05));
        must(crowd.tick(world.snapshot(), 0.05));
    }
    expect(follower.arrived() && follower.position() == yard, "the follower");
    expect(crowd.agent(courier)->arrived() && crowd.agent(courier)->journey == journey, "the crowd");
    expect(runner.agent(greeter)->needs.at(0).outcome == nav::NeedOutcome::succeeded, "the need");
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
    expect(argc == 2, "usage: release_0_1_0 WORLD");
    nav::World world = open_by_day(argv[1]);
    find_paths(world.snapshot());
    ask_about_space(world.snapshot());
    change_the_world(world);
    bake_at_run_time();
    fly_agents(world);
}

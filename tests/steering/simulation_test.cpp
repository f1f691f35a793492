#include "nav/simulation.h"

#include "base/failure.h"
#include "nav/bake_world.h"
#include "nav/entities.h"
#include "support/catch.h"
#include "support/files.h"

namespace nav::test {
namespace {

using detail::unwrap;

/// Two sublevels along x, with a link through a wall at x = 8, and a third sublevel that only holds an entity.
struct SimulatedWorld {
    SimulatedWorld() {
        folder.write("wall.obj", "v 8 -9 -9\nv 8 20 -9\nv 8 20 20\nv 8 -9 20\nf 1 2 3 4\n");
        const std::filesystem::path manifest = folder.write("world.toml", R"(
agent = { name = "drone", radius = 0.5 }
link = { name = "chute", from = [6, 4, 4], to = [11, 4, 4], action = "slide" }
[[sublevel]]
name = "west"
geometry = "wall.obj"
volumes = { min = [0, 0, 0], max = [16, 8, 8] }
[[sublevel]]
name = "east"
volumes = { min = [16, 0, 0], max = [24, 8, 8] }
[[sublevel]]
name = "props"
entity = { at = [3, 6, 3] })");
        unwrap(bake_manifest(manifest, folder / "baked"));
    }

    /// Reads a scenario with one agent, "ann", whose table `rest` continues from line 6.
    [[nodiscard]] Result<nav::Scenario> read(const std::string& rest, const NeedTypes& types = {}) const {
        const std::string start = "duration = 6\n[[agents]]\nname = 'ann'\nat = [2, 4, 4]\nspeed = 5\n";
        return nav::Scenario::read(folder.write("s.toml", start + rest), types);
    }
    [[nodiscard]] Result<Simulation> start(const std::string& rest, const SimulationOptions& options = {}) const {
        return Simulation::start(folder_source(folder / "baked"), unwrap(read(rest)), options);
    }

    TempDir folder;
};

const SimulatedWorld& simulated_world() {
    static const SimulatedWorld world;
    return world;
}

TEST_CASE("A simulation is played step by step, and ends as one that is run at once", "[simulation]") {
    const std::string scenario = R"(goal = [20, 4, 4]
[actions]
slide = 1
[[event]]
time = 1
block = { centre = [2, 2, 2], radius = 0.5 }
[[expect]]
arrived = 1
stuck = 1)";
    Simulation simulation = unwrap(simulated_world().start(scenario));
    const AgentId ann = simulation.agent_id(0);
    CHECK(simulation.agent_index(ann) == std::size_t{0});
    CHECK(simulation.agent_id(1) == 0);
    CHECK_FALSE(simulation.agent_index(ann + 1));
    CHECK(simulation.crowd().agent(ann)->position.x == 2);
    CHECK(simulation.obstacles().empty());

    std::map<AgentEvent::Kind, double> times;
    while (!simulation.done()) {
        unwrap(simulation.step());
        for (const SimulationEvent& event : simulation.events()) {
            times[event.kind] = simulation.time();
            if (event.kind == AgentEvent::Kind::action_pending) CHECK(event.transition.value().link == "chute");
        }
    }
    CHECK(simulation.steps() == 120);
    CHECK(simulation.time() == 6);
    CHECK(std::abs(times.at(AgentEvent::Kind::action_completed) - times.at(AgentEvent::Kind::action_pending) - 1) <
          1e-6);
    CHECK((simulation.obstacles() == std::vector{Obstacle::sphere({2, 2, 2}, 0.5)}));
    CHECK(simulation.step().error().code == ErrorCode::invalid_argument);

    const SimulationReport report = unwrap(simulation.finish());
    CHECK(report.agents.at(0).arrival == times.at(AgentEvent::Kind::arrived));
    CHECK(report.transitions.at("slide") == 1);
    CHECK(report.least_clearance.value().distance >= 0.5);
    CHECK_FALSE(report.passed);
    REQUIRE(report.verdicts.size() == 3);
    CHECK(report.verdicts[1].passed);
    CHECK(report.verdicts[2].message == "expected 1, got 0");
    CHECK(report.verdicts[2].place.ends_with("s.toml:14"));
    CHECK(unwrap(simulation.finish()).last_arrival == report.last_arrival);
    CHECK(unwrap(unwrap(simulated_world().start(scenario)).finish()).last_arrival == report.last_arrival);
}

TEST_CASE("A simulation measures overlaps, acceleration and waiting", "[simulation]") {
    const auto report = [](const std::string& limit, const std::string& crowd) {
        const std::string other = "[[agents]]\nname = 'bob'\nat = [6, 4, 4]\ngoal = [1, 4, 4]\nspeed = 5\n";
        const std::string own = "goal = [6, 4, 4]\navoids = false\n" + limit;
        return unwrap(unwrap(simulated_world().start(own + other + "avoids = false\n" + limit + crowd)).finish());
    };
    const SimulationReport ghosts = report("", "");
    CHECK(ghosts.overlaps == 1);
    CHECK(ghosts.most_acceleration > 99);
    const SimulationReport bodies = report("acceleration = 8\n", "[crowd]\nsolid = true\n");
    CHECK(bodies.overlaps == 0);
    CHECK(bodies.most_acceleration > 7.9);
    CHECK(bodies.most_acceleration < 8.001);
    CHECK(bodies.longest_wait > ghosts.longest_wait);
}

TEST_CASE("A simulation's options choose the seed and the sublevels, and add entities", "[simulation]") {
    const std::string scenario = "abilities = 'swim'\n[[event]]\ntime = 0\nload = 'east'";
    Simulation simulation = unwrap(
        simulated_world().start(scenario, {.world = {.sublevels = std::vector<std::string>{"west"}, .collision = false},
                                           .seed = 7,
                                           .entities = {{.entity = {.at = {20, 4, 4}, .sublevel = "east"}}}}));
    CHECK(simulation.snapshot().sublevels() == std::vector<std::string>{"west"});
    CHECK(list_entities(simulation.snapshot()).empty());
    unwrap(simulation.step());
    CHECK(list_entities(simulation.snapshot()).size() == 1);

    const SimulationReport report = unwrap(simulation.finish());
    CHECK(report.passed);
    CHECK(report.seed == 7);
    CHECK_FALSE(report.least_clearance);
    CHECK(report.warnings.at(0).ends_with("no transition needs the ability 'swim'"));
}

TEST_CASE("A scenario's needs may use the game's own actions", "[simulation]") {
    struct Wave : NeedAction {
        NeedOutcome tick(NeedContext& /*context*/) override { return NeedOutcome::running; }
    };
    const SimulatedWorld& world = simulated_world();
    world.folder.write("needs.toml",
                       "[[need]]\nname = 'greet'\nstart = 90\nmethod = { name = 'a', action = { type = 'wave' } }");
    CHECK_FALSE(world.read("needs = 'needs.toml'"));
    NeedTypes types;
    types.actions["wave"] = [](const Properties&) -> Result<std::unique_ptr<NeedAction>> {
        return {std::make_unique<Wave>()};
    };
    const nav::Scenario scenario = unwrap(world.read("needs = 'needs.toml'", types));
    CHECK(scenario.outline().agents.at(0).needs_file == std::size_t{0});
    CHECK(scenario.outline().needs_files.at(0).needs.at(0).name == "greet");

    Simulation simulation = unwrap(Simulation::start(folder_source(world.folder / "baked"), scenario));
    unwrap(simulation.step());
    CHECK(simulation.needs().agent(simulation.agent_id(0))->action.has_value());
    CHECK(unwrap(simulation.finish()).needs.contains("greet"));
}

TEST_CASE("A scenario's faults have codes, and one that shows under way ends the run", "[simulation]") {
    const SimulatedWorld& world = simulated_world();
    CHECK(nav::Scenario::read(world.folder / "none.toml").error().code == ErrorCode::file_missing);
    CHECK(world.read("sped = 1").error().code == ErrorCode::invalid_input);
    CHECK(world.read("[[event]]\ntime = 1\nblock = { voxel = [1, 2] }")
              .error()
              .message.ends_with("s.toml:8: 'voxel' must be [x, y, z], not a list of 2"));
    CHECK(world.start("filter = 'diver'").error().code == ErrorCode::unknown_name);
    CHECK(Simulation::start(nullptr, unwrap(world.read(""))).error().code == ErrorCode::invalid_argument);

    Simulation simulation = unwrap(world.start("[[event]]\ntime = 1\nremove = '12'"));
    const Error error = simulation.finish().error();
    CHECK(error.code == ErrorCode::unknown_name);
    CHECK(error.message.ends_with("s.toml:6: no entity has name=\"12\" at that time"));
    CHECK(simulation.step().error().message == error.message);
    CHECK(simulation.time() == 1);
}

TEST_CASE("Extra entities return with their sublevel, but not when it is loaded twice", "[simulation]") {
    World world = unwrap(World::open(simulated_world().folder / "baked"));
    CHECK(ExtraEntities::add(world, {}, {{{.sublevel = "north"}, "a.csv:2"}}).error().message.starts_with("a.csv:2: "));
    ExtraEntities extra = unwrap(ExtraEntities::add(world, {}, {{.entity = {.sublevel = "props"}}}));
    const auto reload = [&] {
        unwrap(world.load({"props"}));
        unwrap(extra.note_loaded(world, {"props"}));
        return list_entities(world.snapshot()).size();
    };
    CHECK(reload() == 2);
    const Snapshot full = world.snapshot();
    unwrap(world.edit([&](Edit& edit) {
        for (const Entity* entity : list_entities(full)) edit.remove_entity(entity->id);
    }));
    CHECK(reload() == 0);
    unwrap(world.unload({"props"}));
    extra.note_unloaded({"props"});
    CHECK(reload() == 2);
}

}  // namespace
}  // namespace nav::test

#include "navquery/simulate/trace.h"

#include <set>

#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "common/platform/files.h"
#include "common/world/annotation_json.h"
#include "common/world/walking_json.h"
#include "nav/entities.h"
#include "navquery/simulate/moving_list.h"
#include "navquery/view/obstacle_shapes.h"

namespace nav::tools::simulate {
namespace {

/// Returns the power of ten by which to round so that a hundredth of `size` still shows.
double scale_for(double size) {
    double scale = 1;
    while (scale * size < 100 && scale < 1e15) scale *= 10;
    return scale;
}

double rounded_to(double value, double scale) {
    // Adding 0 turns -0 into 0.
    return std::round(value * scale) / scale + 0.0;
}

Vec3 rounded_to(const Vec3& point, double scale) {
    return {rounded_to(point.x, scale), rounded_to(point.y, scale), rounded_to(point.z, scale)};
}

Json needs_file_json(const ScenarioOutline::NeedsFile& file) {
    Json::Array needs;
    for (const Need& need : file.needs) {
        Json::Array methods;
        for (const Need::Method& method : need.methods)
            methods.emplace_back(Json::Object{{"name", method.name}, {"actions", method.actions}});
        needs.emplace_back(
            Json::Object{{"name", need.name}, {"min", need.min}, {"max", need.max}, {"methods", methods}});
    }
    return Json::Object{{"file", utf8_of(file.path.filename())},
                        {"text", file.text},
                        {"tree", Json::parse(file.json)},
                        {"needs", needs}};
}

Json trace_header(const Simulation& simulation, const ScenarioOutline& scenario, std::uint64_t seed) {
    const AgentProfile profile = simulation.snapshot().agent();
    Json::Array agents;
    for (const ScenarioOutline::Agent& agent : scenario.agents) {
        Json::Object members{{"name", agent.name}, {"speed", agent.speed}};
        const AgentView& view = *simulation.crowd().agent(simulation.agent_id(agents.size()));
        if (view.profile->radius != profile.radius) members.push_back({"radius", view.profile->radius});
        if (view.profile->walk != profile.walk) members.push_back({"walk", walking_json(view.profile->walk)});
        if (view.facing != AgentView().facing) members.push_back({"facing", rounded_to(view.facing, 1e4)});
        if (agent.group) members.push_back({"group", *agent.group});
        if (agent.needs_file) members.push_back({"needs_file", *agent.needs_file});
        agents.emplace_back(std::move(members));
    }
    Json::Array groups;
    for (const ScenarioOutline::Group& group : scenario.groups)
        groups.emplace_back(Json::Object{{"name", group.name}, {"members", group.members}, {"offsets", group.offsets}});
    Json::Array needs;
    for (const ScenarioOutline::NeedsFile& file : scenario.needs_files) needs.push_back(needs_file_json(file));
    Json sizes = Json::Object{{"name", profile.name},
                              {"radius", profile.radius},
                              {"clearance", profile.clearance},
                              {"voxel_size", profile.voxel_size}};
    add_walking_json(profile, sizes);
    return Json::Object{{"format", "simulation-trace"},
                        {"version", 1},
                        {"scenario", utf8_of(scenario.file.filename())},
                        {"profile", std::move(sizes)},
                        {"step", scenario.step},
                        {"duration", scenario.time_after(scenario.steps_in(scenario.duration))},
                        {"seed", seed},
                        {"agents", agents},
                        {"groups", groups},
                        {"needs_files", needs}};
}

struct EntityChanges {
    std::vector<const Entity*> changed;
    /// These differ only in their positions.
    std::vector<const Entity*> moved;
    std::vector<EntityId> removed;
};

EntityChanges entity_changes(const std::optional<Snapshot>& before, const Snapshot& now) {
    EntityChanges changes;
    for (const Entity* entity : list_entities(now)) {
        const Entity* old = before ? find_entity(*before, entity->id) : nullptr;
        if (old != nullptr && (old == entity || *old == *entity)) continue;
        Entity if_only_moved = old != nullptr ? *old : Entity();
        if_only_moved.at = entity->at;
        (if_only_moved == *entity ? changes.moved : changes.changed).push_back(entity);
    }
    for (const Entity* entity : before ? list_entities(*before) : std::vector<const Entity*>()) {
        if (find_entity(now, entity->id) == nullptr) changes.removed.push_back(entity->id);
    }
    return changes;
}

void add_entity_changes(const EntityChanges& changes, MeshTable& meshes, Json& frame) {
    Json::Array changed;
    for (const Entity* entity : changes.changed) {
        Json& json = changed.emplace_back(entity_json(*entity));
        if (entity->obstacle) json.set("obstacle", meshes.shape_json(*entity->obstacle));
    }
    Json::Array moved;
    for (const Entity* entity : changes.moved)
        moved.emplace_back(Json::Array{entity->id, entity->at.x, entity->at.y, entity->at.z});
    set_unless_empty(frame, "entities", std::move(changed));
    set_unless_empty(frame, "moved_entities", std::move(moved));
    set_unless_empty(frame, "removed_entities", Json::Array(changes.removed.begin(), changes.removed.end()));
}

/// Returns the parts of the world that no frame gives until they differ from the bake.
Json::Object edited_parts_of(const Snapshot& world) {
    Json::Array absent;
    for (const ListedPiece& piece : list_pieces(world)) {
        if (!piece.present) absent.emplace_back(piece.name);
    }
    Json::Array links;
    for (const Link& link : world.annotations().links) links.push_back(link_json(link));
    return {{"absent_pieces", absent}, {"links", links}};
}

std::vector<MovingList::Item> placed_obstacles(const Snapshot& world, MeshTable& meshes) {
    std::vector<MovingList::Item> items;
    for (const auto& [obstacle, id, entity] : list_obstacles(world)) {
        if (entity == 0) items.push_back({id, obstacle, meshes.shape_json(obstacle)});
    }
    return items;
}

std::vector<MovingList::Item> placed_modifiers(const Snapshot& world) {
    std::vector<MovingList::Item> items;
    for (const ListedModifier& listed : list_modifiers(world))
        items.push_back({listed.id, Obstacle::box(listed.modifier.volume), modifier_json(listed)});
    return items;
}

/// Whether `route` is what remains of `earlier`. The first point is the agent's position, so it is not compared.
bool is_rest_of(const std::vector<Vec3>& route, const std::vector<Vec3>& earlier) {
    if (route.empty() || earlier.empty()) return route.empty() && earlier.empty();
    return route.size() <= earlier.size() && std::equal(route.rbegin(), route.rend() - 1, earlier.rbegin());
}

Json need_event_json(double time, std::size_t agent, const NeedEvent& event) {
    Json::Object members{{"time", time}, {"agent", agent}, {"need", event.need}};
    if (event.method) members.push_back({"method", *event.method});
    if (event.action) members.push_back({"action", *event.action});
    members.push_back({"outcome", to_string(event.outcome)});
    if (event.item != 0) members.push_back({"item", event.item});
    if (!event.reason.empty()) members.push_back({"reason", event.reason});
    return members;
}

/// Returns the point that an agent was sent to, unless it has no journey or its target entity is gone.
std::optional<Vec3> goal_of(const AgentView& view, const Snapshot& world) {
    if (view.query == nullptr) return std::nullopt;
    if (const auto* point = std::get_if<Vec3>(&view.query->target)) return *point;
    const auto& target = std::get<EntityTarget>(view.query->target);
    const Entity* entity = find_entity(world, target.entity);
    if (entity == nullptr) return std::nullopt;
    return view.query->follows_target ? entity->at + target.offset : view.destination;
}

Json failed_expectations_json(const SimulationReport& report, double end) {
    Json::Array failed;
    for (const SimulationReport::Verdict& verdict : report.verdicts) {
        if (verdict.passed) continue;
        failed.emplace_back(Json::Object{
            {"time", std::min(verdict.time.value_or(end), end)}, {"name", verdict.name}, {"message", verdict.message}});
    }
    return failed;
}

/// Makes the frames of a trace, each from the differences to the one before.
class FrameMaker {
public:
    FrameMaker(const Simulation& simulation, const ScenarioOutline& scenario)
        : simulation_(&simulation),
          scenario_(&scenario),
          scale_(scale_for(simulation.snapshot().agent().voxel_size)),
          shown_(scenario.agents.size()),
          last_step_(simulation.snapshot()) {
        modifiers_.assume(placed_modifiers(last_step_));
    }

    /// Call this at the start and after every step. Unless `whole` is set, it gives a frame only if something happened,
    /// and follows only the agents that it happened to. A crowd has events in most steps, and its trace must stay
    /// small.
    std::optional<Json> frame_after_step(bool whole);

private:
    /// An agent as the frames so far leave it.
    struct Shown {
        Vec3 position;
        std::optional<JourneyState> state;
        std::optional<Vec3> goal;
        std::vector<Vec3> route;
        std::vector<double> levels;
        /// The need, method and action that requirements hold back, or nothing.
        std::vector<std::size_t> held_back;
    };

    [[nodiscard]] Vec3 rounded(const Vec3& point) const;
    void add_events(Json& frame);
    void add_held_back(Json& frame);
    bool add_entity_starts(const Snapshot& world, Json& frame);
    void add_states(Json& frame);
    void add_positions(bool whole, Json& frame);
    void add_goals(const Snapshot& world, Json& frame);
    void add_routes(Json& frame);
    void add_levels(Json& frame);
    bool add_space(const Snapshot& world, Json& frame);

    const Simulation* simulation_;
    const ScenarioOutline* scenario_;
    /// Positions are rounded to whole multiples of 1 / `scale_`.
    double scale_;
    std::vector<Shown> shown_;
    /// The agents that the frame in the making follows.
    std::set<std::size_t> followed_;
    /// The world of the frame before, and the JSON text of each list that frames give whole.
    std::optional<Snapshot> world_;
    std::map<std::string, std::string> space_;
    MeshTable meshes_;
    MovingList obstacles_{"obstacles"};
    MovingList modifiers_{"modifiers"};
    /// Whether the step before edited the world. If so, a step that edits nothing may have stopped something.
    bool edited_ = false;
    /// The world after the step before, and the entities that moved in that step.
    Snapshot last_step_;
    std::set<EntityId> moving_;
};

std::optional<Json> FrameMaker::frame_after_step(bool whole) {
    const Snapshot world = simulation_->snapshot();
    Json frame = Json::Object{{"time", simulation_->time()}};
    followed_.clear();
    add_events(frame);
    add_held_back(frame);
    const bool edited = !world_ || last_step_.revision() != world.revision();
    const bool stopped = (std::exchange(edited_, edited) || edited) && add_space(world, frame);
    const bool entities_changed = add_entity_starts(world, frame);
    last_step_ = world;
    if (!whole && !stopped && !entities_changed && frame.object()->size() == 1) return std::nullopt;

    if (!whole) frame.set("between", true);
    for (std::size_t agent = 0; whole && agent < shown_.size(); ++agent) followed_.insert(followed_.end(), agent);
    add_positions(whole, frame);
    add_states(frame);
    add_goals(world, frame);
    add_routes(frame);
    add_levels(frame);
    add_entity_changes(entity_changes(world_, world), meshes_, frame);
    obstacles_.add_moves(frame);
    modifiers_.add_moves(frame);
    set_unless_empty(frame, "meshes", meshes_.take_new_meshes());
    world_ = world;
    return frame;
}

void FrameMaker::add_events(Json& frame) {
    const double time = simulation_->time();
    Json::Array events;
    for (const auto& event : simulation_->events()) {
        Json::Object members{{"time", time}, {"agent", event.agent}, {"event", to_string(event.kind)}};
        if (const auto& transition = event.transition) {
            members.insert(members.end(), {{"action", transition->action},
                                           {"from", rounded(transition->from)},
                                           {"to", rounded(transition->to)},
                                           {"medium", transition->to_medium}});
        }
        if (event.kind == AgentEvent::Kind::no_path)
            members.push_back(
                {"status", to_string(simulation_->crowd().agent(simulation_->agent_id(event.agent))->status)});
        events.emplace_back(std::move(members));
        followed_.insert(event.agent);
    }
    Json::Array need_events;
    for (const NeedEvent& event : simulation_->needs().events()) {
        const std::size_t agent = simulation_->agent_index(event.agent).value();
        need_events.push_back(need_event_json(time, agent, event));
        followed_.insert(agent);
    }
    set_unless_empty(frame, "events", std::move(events));
    set_unless_empty(frame, "need_events", std::move(need_events));
}

void FrameMaker::add_held_back(Json& frame) {
    Json::Array changed;
    for (std::size_t agent = 0; agent < shown_.size(); ++agent) {
        if (!scenario_->agents[agent].needs_file) continue;
        const NeedsView& view = *simulation_->needs().agent(simulation_->agent_id(agent));
        std::vector<std::size_t> held;
        if (view.held_back && view.need && view.method && view.action) held = {*view.need, *view.method, *view.action};
        if (std::exchange(shown_[agent].held_back, held) == held) continue;
        changed.emplace_back(Json::Array{agent, held});
        followed_.insert(agent);
    }
    set_unless_empty(frame, "held_back", std::move(changed));
}

/// Lists the entities that began to move. Returns whether the last step did more to any entity than keep it moving.
bool FrameMaker::add_entity_starts(const Snapshot& world, Json& frame) {
    const EntityChanges changes = entity_changes(last_step_, world);
    std::set<EntityId> moving;
    Json::Array started;
    for (const Entity* entity : changes.moved) {
        moving.insert(entity->id);
        if (!moving_.contains(entity->id)) started.emplace_back(entity->id);
    }
    set_unless_empty(frame, "started_entities", std::move(started));
    return std::exchange(moving_, moving) != moving || !changes.changed.empty() || !changes.removed.empty();
}

Vec3 FrameMaker::rounded(const Vec3& point) const {
    return rounded_to(point, scale_);
}

void FrameMaker::add_positions(bool whole, Json& frame) {
    Json::Array positions;
    for (const std::size_t agent : followed_) {
        const Vec3 at = rounded(simulation_->crowd().agent(simulation_->agent_id(agent))->position);
        // Only a whole frame means by its silence that an agent has stayed.
        if (std::exchange(shown_[agent].position, at) != at || !world_ || !whole)
            positions.emplace_back(Json::Array{agent, at.x, at.y, at.z});
    }
    set_unless_empty(frame, "positions", std::move(positions));
}

void FrameMaker::add_states(Json& frame) {
    Json::Array states;
    for (std::size_t agent = 0; agent < shown_.size(); ++agent) {
        const JourneyState state = simulation_->crowd().agent(simulation_->agent_id(agent))->state;
        if (std::exchange(shown_[agent].state, state) != state)
            states.emplace_back(Json::Array{agent, to_string(state)});
    }
    set_unless_empty(frame, "states", std::move(states));
}

void FrameMaker::add_goals(const Snapshot& world, Json& frame) {
    Json::Array goals;
    for (const std::size_t agent : followed_) {
        std::optional<Vec3> goal = goal_of(*simulation_->crowd().agent(simulation_->agent_id(agent)), world);
        if (goal) goal = rounded(*goal);
        if (std::exchange(shown_[agent].goal, goal) != goal) goals.emplace_back(Json::Array{agent, goal});
    }
    set_unless_empty(frame, "goals", std::move(goals));
}

void FrameMaker::add_routes(Json& frame) {
    Json::Array routes;
    for (const std::size_t agent : followed_) {
        std::vector<Vec3> route = simulation_->crowd().route(simulation_->agent_id(agent));
        for (Vec3& point : route) point = rounded(point);
        if (is_rest_of(route, shown_[agent].route)) continue;
        routes.emplace_back(Json::Array{agent, route});
        shown_[agent].route = std::move(route);
    }
    set_unless_empty(frame, "routes", std::move(routes));
}

void FrameMaker::add_levels(Json& frame) {
    Json::Array changed;
    for (const std::size_t agent : followed_) {
        const auto file = scenario_->agents[agent].needs_file;
        if (!file) continue;
        const std::span<const Need> needs = scenario_->needs_files[*file].needs;
        std::vector<double> levels;
        for (const NeedState& state : simulation_->needs().agent(simulation_->agent_id(agent))->needs) {
            const Need& need = needs[levels.size()];
            levels.push_back(rounded_to(state.level, 10 * scale_for(need.max - need.min)));
        }
        if (std::exchange(shown_[agent].levels, levels) != levels) changed.emplace_back(Json::Array{agent, levels});
    }
    set_unless_empty(frame, "levels", std::move(changed));
}

/// Gives what an edit changed, apart from entities. Returns whether an obstacle or a modifier has stopped moving.
bool FrameMaker::add_space(const Snapshot& world, Json& frame) {
    const auto has_changed = [&](const std::string& key, const Json& list) {
        const std::string text = list.dump();
        return std::exchange(space_[key], text) != text;
    };
    if (has_changed("sublevels", world.sublevels())) frame.set("sublevels", world.sublevels());
    const bool obstacle_stopped = obstacles_.step(placed_obstacles(world, meshes_), frame);
    std::vector<std::string> disabled;
    for (const Link& link : world.annotations().links) {
        if (!unwrap(world.link_enabled(link.name))) disabled.push_back(link.name);
    }
    if (has_changed("disabled_links", disabled)) frame.set("disabled_links", disabled);
    for (const auto& [key, list] : edited_parts_of(world)) {
        if (has_changed(key, list) && world_) frame.set(key, list);
    }
    return modifiers_.step(placed_modifiers(world), frame) || obstacle_stopped;
}

}  // namespace

std::string record_trace(Simulation& simulation, const ScenarioOutline& scenario, std::uint64_t seed, double interval) {
    // Frames become text at once, one on each line, because a long run would take far more memory as a `Json` tree.
    std::string text = trace_header(simulation, scenario, seed).dump();
    text.back() = ',';
    FrameMaker frames(simulation, scenario);
    text += "\"frames\":[\n" + frames.frame_after_step(true).value().dump();
    const std::uint64_t steps_per_frame = std::max<std::uint64_t>(scenario.steps_in(interval), 1);
    while (!simulation.done()) {
        unwrap(simulation.step());
        const bool whole = simulation.steps() % steps_per_frame == 0 || simulation.done();
        if (const auto frame = frames.frame_after_step(whole)) text += ",\n" + frame->dump();
    }
    const Json failed = failed_expectations_json(unwrap(simulation.finish()), simulation.time());
    text += "\n],\"failed_expectations\":" + failed.dump() + "}\n";
    return text;
}

}  // namespace nav::tools::simulate

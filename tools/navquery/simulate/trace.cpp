#include "navquery/simulate/trace.h"

#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "common/files.h"
#include "common/obstacle_json.h"
#include "common/text.h"
#include "navquery/simulate/values.h"
#include "world/graph/world_state.h"

namespace nav::tools::simulate {
namespace {

/// The power of ten that keeps at least a hundredth of `size`.
double scale_for(double size) {
    double scale = 1;
    while (scale * size < 100 && scale < 1e15) scale *= 10;
    return scale;
}

double rounded_to(double value, double scale) {
    // Adding 0 turns -0 into 0.
    return std::round(value * scale) / scale + 0.0;
}

void set_unless_empty(Json& frame, std::string_view key, Json::Array list) {
    if (!list.empty()) frame.set(key, std::move(list));
}

Json needs_file_json(const NeedsFile& file) {
    Json::Array needs;
    for (const Need& need : file.needs.needs()) {
        Json::Array methods;
        for (const Need::Method& method : need.methods)
            methods.emplace_back(Json::Object{{"name", method.name}, {"actions", method.actions}});
        needs.emplace_back(
            Json::Object{{"name", need.name}, {"min", need.min}, {"max", need.max}, {"methods", methods}});
    }
    return Json::Object{{"file", utf8_of(file.path.filename())},
                        {"text", valid_utf8(read_text(file.path))},
                        {"tree", toml_json(detail::read_toml(file.path))},
                        {"needs", needs}};
}

Json trace_header(const Scenario& scenario, const AgentProfile& profile) {
    Json::Array agents;
    for (const ScenarioAgent& agent : scenario.agents) {
        const Team& team = scenario.teams[agent.team];
        Json::Object members{{"name", agent.name}, {"speed", team.speed}};
        if (agent.membership.group != 0) members.push_back({"group", agent.membership.group - 1});
        if (team.needs) members.push_back({"needs_file", *team.needs});
        agents.emplace_back(std::move(members));
    }
    Json::Array groups;
    for (const Group& group : scenario.groups)
        groups.emplace_back(Json::Object{{"name", group.name}, {"members", group.members}, {"offsets", group.offsets}});
    Json::Array needs;
    for (const NeedsFile& file : scenario.needs) needs.push_back(needs_file_json(file));
    return Json::Object{{"format", "simulation-trace"},
                        {"version", 1},
                        {"scenario", utf8_of(scenario.file.filename())},
                        {"profile", Json::Object{{"name", profile.name},
                                                 {"radius", profile.radius},
                                                 {"clearance", profile.clearance},
                                                 {"voxel_size", profile.voxel_size}}},
                        {"step", scenario.step},
                        {"duration", scenario.time_at(scenario.ticks_in(scenario.duration))},
                        {"seed", scenario.seed},
                        {"agents", agents},
                        {"groups", groups},
                        {"needs_files", needs}};
}

void add_entity_changes(const std::optional<Snapshot>& before, const Snapshot& now, Json& frame) {
    Json::Array changed;
    Json::Array moved;
    for (const Entity* entity : list_entities(now)) {
        const Entity* old = before ? find_entity(*before, entity->id) : nullptr;
        if (old != nullptr && (old == entity || *old == *entity)) continue;
        Entity if_only_moved = old != nullptr ? *old : Entity();
        if_only_moved.at = entity->at;
        if (if_only_moved == *entity) {
            moved.emplace_back(Json::Array{entity->id, entity->at.x, entity->at.y, entity->at.z});
        } else {
            changed.push_back(entity_json(*entity));
        }
    }
    Json::Array removed;
    for (const Entity* entity : before ? list_entities(*before) : std::vector<const Entity*>()) {
        if (find_entity(now, entity->id) == nullptr) removed.emplace_back(entity->id);
    }
    set_unless_empty(frame, "entities", std::move(changed));
    set_unless_empty(frame, "moved_entities", std::move(moved));
    set_unless_empty(frame, "removed_entities", std::move(removed));
}

/// The parts of a world that a frame gives whole when they change.
Json::Object space_of(const Snapshot& world) {
    Json::Array obstacles;
    for (const detail::PlacedObstacle& obstacle : *detail::Access::state(world).obstacles) {
        if (!obstacle.key().carried) obstacles.push_back(obstacle_json(obstacle.given()));
    }
    Json::Array disabled;
    for (const Link& link : world.annotations().links) {
        if (!unwrap(world.link_enabled(link.name))) disabled.emplace_back(link.name);
    }
    return {{"sublevels", world.sublevels()}, {"obstacles", obstacles}, {"disabled_links", disabled}};
}

void add_space_changes(const std::optional<Snapshot>& before, const Snapshot& now, Json& frame) {
    if (before && before->revision() == now.revision()) return;
    const Json old = before ? space_of(*before) : Json::Object();
    for (const auto& [key, value] : space_of(now)) {
        if (!before || old.find(key)->dump() != value.dump()) frame.set(key, value);
    }
}

/// A route starts at its agent, so flying on only takes points off its front.
bool is_rest_of(const std::vector<Vec3>& route, const std::vector<Vec3>& earlier) {
    if (route.empty() || earlier.empty()) return route.empty() && earlier.empty();
    return route.size() <= earlier.size() && std::equal(route.rbegin(), route.rend() - 1, earlier.rbegin());
}

}  // namespace

Trace::Trace(const Scenario& scenario, const AgentProfile& profile)
    : scenario_(&scenario),
      scale_(scale_for(profile.voxel_size)),
      text_(trace_header(scenario, profile).dump()),
      shown_(scenario.agents.size()) {
    text_.back() = ',';
    text_ += "\"frames\":[";
}

void Trace::add_event(double time, std::size_t agent, AgentEvent::Kind kind, const Transition* transition) {
    Json::Object event{{"time", time}, {"agent", agent}, {"event", to_string(kind)}};
    if (transition != nullptr) {
        event.insert(event.end(), {{"action", transition->action},
                                   {"from", rounded(transition->from)},
                                   {"to", rounded(transition->to)},
                                   {"medium", transition->to_medium}});
    }
    events_.emplace_back(std::move(event));
}

void Trace::add_event(double time, std::size_t agent, const NeedEvent& event) {
    Json::Object members{{"time", time}, {"agent", agent}, {"need", event.need}};
    if (event.method) members.push_back({"method", *event.method});
    if (event.action) members.push_back({"action", *event.action});
    members.push_back({"outcome", to_string(event.outcome)});
    if (event.item != 0) members.push_back({"item", event.item});
    if (!event.reason.empty()) members.push_back({"reason", event.reason});
    need_events_.emplace_back(std::move(members));
}

void Trace::add_frame(double time, const Snapshot& world, const Cast& cast) {
    Json frame = Json::Object{{"time", time}};
    add_agents(cast, frame);
    add_routes(cast, frame);
    add_levels(cast, frame);
    add_entity_changes(world_, world, frame);
    add_space_changes(world_, world, frame);
    set_unless_empty(frame, "events", std::exchange(events_, {}));
    set_unless_empty(frame, "need_events", std::exchange(need_events_, {}));
    text_ += world_ ? ",\n" : "\n";
    text_ += frame.dump();
    world_ = world;
}

std::string Trace::finish() && {
    return std::move(text_) + "\n]}\n";
}

Vec3 Trace::rounded(const Vec3& point) const {
    return {rounded_to(point.x, scale_), rounded_to(point.y, scale_), rounded_to(point.z, scale_)};
}

void Trace::add_agents(const Cast& cast, Json& frame) {
    Json::Array positions;
    Json::Array states;
    for (std::size_t agent = 0; agent < cast.size(); ++agent) {
        const AgentView& view = cast.view(agent);
        const Vec3 at = rounded(view.position);
        if (std::exchange(shown_[agent].position, at) != at || !world_)
            positions.emplace_back(Json::Array{agent, at.x, at.y, at.z});
        if (std::exchange(shown_[agent].state, view.state) != view.state)
            states.emplace_back(Json::Array{agent, to_string(view.state)});
    }
    set_unless_empty(frame, "positions", std::move(positions));
    set_unless_empty(frame, "states", std::move(states));
}

void Trace::add_routes(const Cast& cast, Json& frame) {
    Json::Array routes;
    for (std::size_t agent = 0; agent < cast.size(); ++agent) {
        std::vector<Vec3> route = cast.crowd().route(cast.id(agent));
        for (Vec3& point : route) point = rounded(point);
        if (is_rest_of(route, shown_[agent].route)) continue;
        routes.emplace_back(Json::Array{agent, route});
        shown_[agent].route = std::move(route);
    }
    set_unless_empty(frame, "routes", std::move(routes));
}

void Trace::add_levels(const Cast& cast, Json& frame) {
    Json::Array changed;
    for (std::size_t agent = 0; agent < cast.size(); ++agent) {
        const auto file = scenario_->teams[scenario_->agents[agent].team].needs;
        if (!file) continue;
        const std::span<const Need> needs = scenario_->needs[*file].needs.needs();
        std::vector<double> levels;
        for (const NeedState& state : cast.needs().agent(cast.id(agent))->needs) {
            const Need& need = needs[levels.size()];
            levels.push_back(rounded_to(state.level, 10 * scale_for(need.max - need.min)));
        }
        if (std::exchange(shown_[agent].levels, levels) != levels) changed.emplace_back(Json::Array{agent, levels});
    }
    set_unless_empty(frame, "levels", std::move(changed));
}

}  // namespace nav::tools::simulate

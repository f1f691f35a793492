#include "agents/simulation/scenario_world.h"

#include <fmt/ranges.h>

#include "agents/simulation/messages.h"
#include "base/ascii.h"
#include "format/annotations.h"
#include "geometry/distance.h"
#include "nav/entities.h"
#include "world/graph/world_state.h"

namespace nav::detail::simulation {
namespace {

bool chooses_sublevels(const OpenOptions& options) {
    return options.sublevels || !options.load_set.empty();
}

/// Returns the caller's choice of world, with the scenario's choice wherever the caller made none.
OpenOptions merged_options(const ScenarioSpec& scenario, OpenOptions chosen) {
    if (chosen.agent.empty()) chosen.agent = scenario.world.agent;
    if (!chooses_sublevels(chosen)) {
        chosen.sublevels = scenario.world.sublevels;
        chosen.load_set = scenario.world.load_set;
    }
    return chosen;
}

World open_for(std::shared_ptr<const FileSource> source, const ScenarioSpec& scenario, const OpenOptions& chosen) {
    // Opening would refuse unknown names too, but could not give their lines.
    const Index index = read_index(*source);
    for (const WorldName& name : scenario.world_names) {
        at_origin(name.origin, [&] {
            if (name.key == "agent" && chosen.agent.empty()) find_agent(index, name.text);
            if (name.key == "set" && !chooses_sublevels(chosen)) load_set_members(index, name.text);
            if (name.key == "sublevels" && !chooses_sublevels(chosen)) find_sublevel(index, name.text);
            if (name.key == "filter" && !name.text.empty()) find_filter(index, name.text);
        });
    }
    return unwrap(World::open_source(std::move(source), merged_options(scenario, chosen)));
}

ExtraEntities add_entities(World& world, const ScenarioSpec& scenario, const SimulationOptions& options) {
    std::vector<ExtraEntity> entities = options.entities;
    entities.insert(entities.end(), scenario.entities.begin(), scenario.entities.end());
    return unwrap(ExtraEntities::add(world, merged_options(scenario, options.world), std::move(entities)));
}

void check_event_names(const ScenarioSpec& scenario, const Index& index) {
    std::vector<std::string> obstacles;
    for (const TimedEvent& event : scenario.events) {
        if (const auto* streaming = std::get_if<Streaming>(&event.change)) {
            for (const std::string& name : streaming->sublevels)
                at_origin(event.origin, [&] { find_sublevel(index, name); });
        } else if (const auto* link = std::get_if<LinkSwitch>(&event.change)) {
            at_origin(event.origin, [&] { find_link(index, link->name); });
        } else if (const auto* blocking = std::get_if<Blocking>(&event.change)) {
            if (!blocking->obstacle) {
                index_among(obstacles, blocking->name, "obstacle, at that time, named", event.origin);
                std::erase(obstacles, blocking->name);
            } else if (!blocking->name.empty()) {
                obstacles.push_back(blocking->name);
            }
        }
    }
}

void check_action_names(const ScenarioSpec& scenario, const Annotations& annotations) {
    const std::vector<std::string> actions = transition_names(annotations, &Link::action, &MediumRule::action);
    for (const auto& [name, time] : scenario.actions) index_among(actions, name, "action", time.origin);
    for (const Expectation& expectation : scenario.expectations) {
        if (expectation.kind == Occurrence::Kind::transition)
            index_among(actions, expectation.subject, "action", expectation.origin);
    }
}

std::string property_in_words(const PropertyValue& value) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        // Quotes tell text from the number, flag or list that it may look like.
        const std::string word = lower_case(*text);
        return word[0] >= 'a' && word[0] <= 'z' && word != "true" && word != "false" ? *text
                                                                                     : fmt::format("{:?}", *text);
    }
    if (const auto* json = std::get_if<JsonText>(&value)) return json->text;
    const auto* number = std::get_if<double>(&value);
    return number != nullptr ? fmt::format("{}", *number) : fmt::format("{}", std::get<bool>(value));
}

}  // namespace

ScenarioWorld::ScenarioWorld(std::shared_ptr<const FileSource> source, const ScenarioSpec& scenario,
                             const SimulationOptions& options)
    : world_(open_for(std::move(source), scenario, options.world)), entities_(add_entities(world_, scenario, options)) {
    const Snapshot world = snapshot();
    check_event_names(scenario, *Access::state(world).index);
    check_action_names(scenario, world.annotations());
}

std::vector<Obstacle> ScenarioWorld::obstacles() const {
    std::vector<Obstacle> shapes;
    shapes.reserve(obstacles_.size());
    for (const auto& [id, shape] : obstacles_) shapes.push_back(shape);
    return shapes;
}

void ScenarioWorld::apply(const Streaming& change) {
    if (change.load) {
        unwrap(world_.load(change.sublevels));
        unwrap(entities_.note_loaded(world_, change.sublevels));
    } else {
        unwrap(world_.unload(change.sublevels));
        entities_.note_unloaded(change.sublevels);
    }
}

void ScenarioWorld::apply(const Blocking& change) {
    if (change.obstacle) {
        const ObstacleId id = unwrap(world_.edit([&](Edit& edit) { return edit.block(*change.obstacle); }));
        obstacles_.emplace(id, *change.obstacle);
        obstacle_names_.emplace(change.name, id);
        return;
    }
    unwrap(world_.edit([&](Edit& edit) {
        while (const auto named = obstacle_names_.extract(change.name)) {
            edit.unblock(named.mapped());
            obstacles_.erase(named.mapped());
        }
    }));
}

void ScenarioWorld::apply(const EntityMove& change) {
    const std::vector<EntityId> entities = matching_entities(snapshot(), change.where);
    unwrap(world_.edit([&](Edit& edit) {
        for (const EntityId id : entities) {
            moves_[id] = change;
            if (change.speed == Bounds::infinity) edit.move_entity(id, change.to);
        }
    }));
}

void ScenarioWorld::apply(const EntityRemoval& change) {
    const std::vector<EntityId> entities = matching_entities(snapshot(), change.where);
    unwrap(world_.edit([&](Edit& edit) {
        for (const EntityId id : entities) edit.remove_entity(id);
    }));
}

void ScenarioWorld::apply(const LinkSwitch& change) {
    unwrap(world_.edit([&](Edit& edit) { edit.set_link(change.name, change.enabled); }));
}

void ScenarioWorld::advance(double seconds) {
    const Snapshot before = snapshot();
    std::erase_if(moves_, [&](const auto& move) {
        const Entity* entity = find_entity(before, move.first);
        return entity == nullptr || entity->at == move.second.to;
    });
    if (moves_.empty()) return;
    unwrap(world_.edit([&](Edit& edit) {
        for (const auto& [id, move] : moves_) {
            const Vec3& at = find_entity(before, id)->at;
            const double part = move.speed * seconds / distance(at, move.to);
            edit.move_entity(id, part < 1 ? lerp(at, move.to, part) : move.to);
        }
    }));
}

std::vector<EntityId> matching_entities(const Snapshot& world, const Properties& where) {
    std::vector<EntityId> ids;
    for (const Entity* entity : list_entities(world, {.where = where})) ids.push_back(entity->id);
    if (!ids.empty()) return ids;

    const auto& [key, value] = *where.begin();
    std::vector<std::string> others;
    for (const Entity* entity : list_entities(world)) {
        const auto other = entity->properties.find(key);
        if (other != entity->properties.end() && other->second != value)
            others.push_back(property_in_words(other->second));
    }
    std::vector<std::string> wanted;
    for (const auto& [name, each] : where) wanted.push_back(name + '=' + property_in_words(each));
    std::string hint = did_you_mean(property_in_words(value), others);
    if (const auto misses = near_miss_warnings(world, where); hint.empty() && !misses.empty())
        hint = "; " + misses.front();
    fail(ErrorCode::unknown_name, "no entity has {} at that time{}", fmt::join(wanted, ", "), hint);
}

}  // namespace nav::detail::simulation

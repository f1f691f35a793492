#include "agents/simulation/scenario_world.h"

#include <fmt/ranges.h>

#include "agents/simulation/event_names.h"
#include "agents/simulation/messages.h"
#include "base/ascii.h"
#include "format/annotations.h"
#include "geometry/distance.h"
#include "geometry/rotation.h"
#include "nav/cells.h"
#include "nav/entities.h"
#include "platform/paths.h"
#include "world/graph/world_state.h"

namespace nav::detail::simulation {
namespace {

bool chooses_sublevels(const OpenOptions& options) {
    return options.sublevels || !options.load_set.empty();
}

/// Returns the caller's choice of world, with the scenario's choice wherever the caller made none.
OpenOptions merged_options(const ScenarioSpec& scenario, OpenOptions chosen) {
    if (chosen.agent.empty() && chosen.agents.empty()) chosen.agent = scenario.world.agent;
    // The world holds the teams' own profiles too. The one for all other teams comes first.
    std::vector<std::string> profiles = chosen.agents;
    const auto has_own = [](const Team& team) { return !team.body.profile.empty(); };
    if (profiles.empty() && (!chosen.agent.empty() || !std::ranges::all_of(scenario.teams, has_own)))
        profiles.push_back(chosen.agent);
    for (const Team& team : scenario.teams) {
        if (has_own(team) && std::ranges::count(profiles, team.body.profile) == 0)
            profiles.push_back(team.body.profile);
    }
    chosen.agents = std::move(profiles);
    chosen.agent.clear();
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
            if (name.key == "profile" || (name.key == "agent" && chosen.agent.empty())) find_agent(index, name.text);
            if (name.key == "set" && !chooses_sublevels(chosen)) load_set_members(index, name.text);
            if (name.key == "sublevels" && !chooses_sublevels(chosen)) find_sublevel(index, name.text);
            if (name.key == "filter" && !name.text.empty()) find_filter(index, name.text);
        });
    }
    OpenOptions options = merged_options(scenario, chosen);
    // A bake's only agent may be both named and left unnamed.
    if (index.agents.size() == 1 && options.agents.front().empty()) options.agents.resize(1);
    return unwrap(World::open_source(std::move(source), options));
}

ExtraEntities add_entities(World& world, const ScenarioSpec& scenario, const SimulationOptions& options,
                           const MeshesByName& meshes) {
    std::vector<ExtraEntity> entities = options.entities;
    for (const ExtraEntity& extra : scenario.entities) {
        std::optional<Obstacle>& obstacle = entities.emplace_back(extra).entity.obstacle;
        if (obstacle && obstacle->shape == Obstacle::Shape::mesh) obstacle->mesh = meshes.at(obstacle->mesh.name());
    }
    return unwrap(ExtraEntities::add(world, merged_options(scenario, options.world), std::move(entities)));
}

void check_action_names(const ScenarioSpec& scenario, const Snapshot& world) {
    Annotations annotations = world.annotations();
    for (const TimedEvent& event : scenario.events) {
        if (const auto* change = std::get_if<LinkChange>(&event.change)) annotations.links.push_back(change->link);
    }
    std::vector<std::string> actions = transition_names(annotations, &Link::action, &MediumRule::action);
    for (const AgentProfile& agent : Access::state(world).index->agents) {
        if (!agent.walk) continue;
        if (agent.walk->drop > 0) actions.emplace_back("drop");
        if (agent.walk->jump > 0) actions.emplace_back("jump");
        if (agent.walk->flies || agent.walk->swims) actions.insert(actions.end(), {"take_off", "land"});
    }
    for (const auto& [name, time] : scenario.actions) index_among(actions, name, "action", time.origin);
    for (const Expectation& expectation : scenario.expectations) {
        if (expectation.kind == Occurrence::Kind::transition)
            index_among(actions, expectation.subject, "action", expectation.origin);
    }
}

/// Reads each mesh file of the scenario once, by the name that the scenario gives it.
MeshesByName read_meshes(const ScenarioSpec& scenario, const SimulationOptions& options, const Frame& frame) {
    MeshesByName meshes;
    const auto add = [&](const std::optional<Obstacle>& obstacle, const std::string& origin) {
        if (!obstacle || obstacle->shape != Obstacle::Shape::mesh || meshes.contains(obstacle->mesh.name())) return;
        at_origin(origin, [&] {
            if (!options.read_mesh) fail_argument("this program cannot read mesh files");
            const std::string& name = obstacle->mesh.name();
            const ObstacleMesh read =
                unwrap(options.read_mesh(normal_path(scenario.file.parent_path() / path_from_utf8(name)), frame));
            meshes[name] = ObstacleMesh({read.triangles().begin(), read.triangles().end()}, name);
        });
    };
    for (const ExtraEntity& extra : scenario.entities) add(extra.entity.obstacle, extra.place);
    for (const TimedEvent& event : scenario.events) {
        if (const auto* blocking = std::get_if<Blocking>(&event.change)) add(blocking->obstacle, event.origin);
    }
    return meshes;
}

Obstacle after_motion(const Blocking& start, double seconds) {
    Obstacle obstacle = start.obstacle.value_or(Obstacle()).moved_by(start.velocity * seconds);
    if (start.spin == Vec3{}) return obstacle;
    const Rotation turn = Rotation::degrees(start.spin * seconds);
    if (obstacle.shape == Obstacle::Shape::capsule) {
        const Vec3 middle = lerp(obstacle.bounds.min, obstacle.end, 0.5);
        const Vec3 half = transform_of(turn).point(obstacle.end - middle);
        return Obstacle::capsule(middle - half, middle + half, obstacle.radius);
    }
    obstacle.rotation =
        obstacle.rotation == Rotation() ? turn : rotation_of(transform_of(turn) * transform_of(obstacle.rotation));
    return obstacle;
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
    : world_(open_for(std::move(source), scenario, options.world)),
      meshes_(read_meshes(scenario, options, Access::state(snapshot()).index->frame)),
      entities_(add_entities(world_, scenario, options, meshes_)) {
    const Snapshot world = snapshot();
    check_event_names(scenario, *Access::state(world).index);
    check_action_names(scenario, world);
}

std::vector<Obstacle> ScenarioWorld::obstacles() const {
    std::vector<Obstacle> shapes;
    for (const ListedObstacle& listed : list_obstacles(snapshot())) {
        if (listed.entity == 0) shapes.push_back(listed.obstacle);
    }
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

void ScenarioWorld::apply(Blocking change) {
    if (change.obstacle && change.obstacle->shape == Obstacle::Shape::mesh)
        change.obstacle->mesh = meshes_.at(change.obstacle->mesh.name());
    unwrap(world_.edit([&](Edit& edit) {
        if (change.obstacle && !change.moves) {
            placed_.obstacles[edit.block(*change.obstacle)] = {change};
            return;
        }
        for (auto& [id, placed] : placed_.obstacles) {
            if (placed.start.name != change.name) continue;
            placed = {change};
            change.obstacle ? edit.move_obstacle(id, *change.obstacle) : edit.unblock(id);
        }
    }));
    std::erase_if(placed_.obstacles, [](const auto& entry) { return !entry.second.start.obstacle; });
}

void ScenarioWorld::apply(const PieceSwitch& change) {
    unwrap(world_.edit([&](Edit& edit) { edit.set_piece(change.name, change.present); }));
}

void ScenarioWorld::apply(const ModifierChange& change) {
    unwrap(world_.edit([&](Edit& edit) {
        if (change.kind == ChangeKind::add) {
            placed_.modifiers[edit.add_modifier(change.modifier)] = {change};
            return;
        }
        for (auto& [id, placed] : placed_.modifiers) {
            if (placed.start.name != change.name) continue;
            placed = {change};
            change.kind == ChangeKind::move ? edit.move_modifier(id, change.modifier.volume) : edit.remove_modifier(id);
        }
    }));
    std::erase_if(placed_.modifiers, [](const auto& entry) { return entry.second.start.kind == ChangeKind::remove; });
}

void ScenarioWorld::apply(const LinkChange& change) {
    unwrap(world_.edit([&](Edit& edit) {
        if (change.kind == ChangeKind::add) edit.add_link(change.link);
        if (change.kind == ChangeKind::move) edit.move_link(change.link.name, change.link.from, change.link.to);
        if (change.kind == ChangeKind::remove) edit.remove_link(change.link.name);
    }));
}

void ScenarioWorld::apply(const Checkpoint& change) {
    if (!change.restore) {
        saves_[change.name] = {unwrap(world_.save()), placed_};
        return;
    }
    const auto& [bytes, placed] = saves_.at(change.name);
    entities_.note_restored(unwrap(world_.restore(bytes)));
    placed_ = placed;
}

void ScenarioWorld::apply(const EntityMove& change) {
    const std::vector<EntityId> entities = matching_entities(snapshot(), change.where);
    unwrap(world_.edit([&](Edit& edit) {
        for (const EntityId id : entities) {
            placed_.entity_moves[id] = change;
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
    std::erase_if(placed_.entity_moves, [&](const auto& move) {
        const Entity* entity = find_entity(before, move.first);
        return entity == nullptr || entity->at == move.second.to;
    });
    const auto obstacle_moves = [](const auto& entry) {
        return entry.second.start.velocity != Vec3{} || entry.second.start.spin != Vec3{};
    };
    const auto modifier_moves = [](const auto& entry) { return entry.second.start.velocity != Vec3{}; };
    if (placed_.entity_moves.empty() && std::ranges::none_of(placed_.obstacles, obstacle_moves) &&
        std::ranges::none_of(placed_.modifiers, modifier_moves))
        return;
    unwrap(world_.edit([&](Edit& edit) {
        for (auto& entry : placed_.obstacles) {
            if (obstacle_moves(entry))
                edit.move_obstacle(entry.first, after_motion(entry.second.start, entry.second.seconds += seconds));
        }
        for (auto& entry : placed_.modifiers) {
            if (!modifier_moves(entry)) continue;
            const Vec3 offset = entry.second.start.velocity * (entry.second.seconds += seconds);
            const Bounds& volume = entry.second.start.modifier.volume;
            edit.move_modifier(entry.first, {volume.min + offset, volume.max + offset});
        }
        for (const auto& [id, move] : placed_.entity_moves) {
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

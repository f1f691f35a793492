#include "navquery/simulate/stage.h"

#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "common/text.h"
#include "nav/entities.h"
#include "navquery/simulate/values.h"
#include "world/graph/world_state.h"

namespace nav::tools::simulate {
namespace {

World open_for(const Scenario& scenario, const std::filesystem::path& folder) {
    const detail::Index index = detail::read_index(folder);
    for (const TomlValue& name : scenario.world_names) {
        const std::string& text = name.text();
        blaming(name.origin, [&] {
            if (name.key == "agent") detail::find_agent(index, text);
            if (name.key == "set") detail::load_set_members(index, text);
            if (name.key == "sublevels") detail::find_sublevel(index, text);
            if (name.key == "filter" && !text.empty()) detail::find_filter(index, text);
        });
    }
    return unwrap(World::open(folder, scenario.world));
}

void check_event_names(const Scenario& scenario, const detail::Index& index) {
    std::vector<std::string> obstacles;
    for (const TimedEvent& event : scenario.events) {
        if (const auto* streaming = std::get_if<Streaming>(&event.change)) {
            for (const std::string& name : streaming->sublevels)
                blaming(event.origin, [&] { detail::find_sublevel(index, name); });
        } else if (const auto* link = std::get_if<LinkSwitch>(&event.change)) {
            blaming(event.origin, [&] { detail::find_link(index, link->name); });
        } else if (const auto* blocking = std::get_if<Blocking>(&event.change)) {
            if (!blocking->obstacle) {
                position_among(obstacles, blocking->name, "obstacle, at that time, named", event.origin);
                std::erase(obstacles, blocking->name);
            } else if (!blocking->name.empty()) {
                obstacles.push_back(blocking->name);
            }
        }
    }
}

void check_action_names(const Scenario& scenario, const Annotations& annotations) {
    std::vector<std::string> actions;
    const auto add = [&](const std::string& action) {
        if (!action.empty() && std::ranges::count(actions, action) == 0) actions.push_back(action);
    };
    for (const Link& link : annotations.links) add(link.action);
    for (const MediumRule& rule : annotations.rules) add(rule.action);
    for (const auto& [name, time] : scenario.actions) position_among(actions, name, "action", time.origin);
    for (const Expectation& expectation : scenario.expectations) {
        if (expectation.kind == Occurrence::Kind::transition)
            position_among(actions, expectation.subject, "action", expectation.origin);
    }
}

}  // namespace

Stage::Stage(const std::filesystem::path& folder, const Scenario& scenario)
    : scenario_(&scenario), world_(open_for(scenario, folder)) {
    add_file_entities(world_, scenario.world, scenario.entities);
    const Snapshot world = snapshot();
    check_event_names(scenario, *detail::Access::state(world).index);
    check_action_names(scenario, world.annotations());
}

void Stage::apply(const Streaming& change) {
    if (!change.load) {
        unwrap(world_.unload(change.sublevels));
        return;
    }
    // The world brings back the baked entities, and those of the scenario should come with them.
    const Snapshot before = snapshot();
    std::vector<FileEntity> returning;
    for (const FileEntity& each : scenario_->entities) {
        const std::string& sublevel = each.entity.sublevel;
        if (std::ranges::count(change.sublevels, sublevel) > 0 &&
            std::ranges::count(before.sublevels(), sublevel) == 0 &&
            list_entities(before, {.sublevel = sublevel}).empty()) {
            returning.push_back(each);
        }
    }
    unwrap(world_.load(change.sublevels));
    add_file_entities(world_, {}, returning);
}

void Stage::apply(const Blocking& change) {
    unwrap(world_.edit([&](Edit& edit) {
        if (change.obstacle) {
            obstacles_.emplace(change.name, edit.block(*change.obstacle));
            return;
        }
        while (const auto named = obstacles_.extract(change.name)) edit.unblock(named.mapped());
    }));
}

void Stage::apply(const EntityMove& change) {
    const std::vector<EntityId> entities = matching_entities(snapshot(), change.where);
    unwrap(world_.edit([&](Edit& edit) {
        for (const EntityId id : entities) {
            moves_[id] = change;
            if (change.speed == Bounds::infinity) edit.move_entity(id, change.to);
        }
    }));
}

void Stage::apply(const EntityRemoval& change) {
    const std::vector<EntityId> entities = matching_entities(snapshot(), change.where);
    unwrap(world_.edit([&](Edit& edit) {
        for (const EntityId id : entities) edit.remove_entity(id);
    }));
}

void Stage::apply(const LinkSwitch& change) {
    unwrap(world_.edit([&](Edit& edit) { edit.set_link(change.name, change.enabled); }));
}

void Stage::advance(double seconds) {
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
            edit.move_entity(id, part < 1 ? detail::lerp(at, move.to, part) : move.to);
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
            others.push_back(format_property(other->second));
    }
    fail("no entity has {} at that time{}", format_properties(where), did_you_mean(format_property(value), others));
}

}  // namespace nav::tools::simulate

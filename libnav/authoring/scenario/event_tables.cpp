#include "authoring/scenario/event_tables.h"

#include "base/message.h"

namespace nav::detail::simulation {
namespace {

using EventChange = decltype(TimedEvent::change);

NewGoal read_new_goal(const TomlValue& table, const ScenarioSpec& scenario) {
    NewGoal order{read_agents(table.only({"time", "goal", "agents"}).at("agents"), scenario),
                  read_goal(table.at("goal"))};
    for (const std::size_t index : order.agents) {
        if (scenario.team_of(index).needs)
            table.refuse(fmt::format("{} has needs, which choose its goals", excerpt(scenario.agents[index].name)));
    }
    return order;
}

Vec3 rate_or_none(const TomlValue& table, std::string_view key) {
    return table.find(key) != nullptr ? table.at(key).point() : Vec3{};
}

Blocking with_motion(Blocking blocking, const TomlValue& table) {
    blocking.velocity = rate_or_none(table, "velocity");
    blocking.spin = rate_or_none(table, "spin");
    const Obstacle::Shape shape = blocking.obstacle.value_or(Obstacle()).shape;
    if (blocking.spin != Vec3{} && (shape == Obstacle::Shape::sphere || shape == Obstacle::Shape::voxel))
        table.at("spin").refuse("only a box, a capsule or a mesh can spin");
    return blocking;
}

Bounds read_modifier_volume(const TomlValue& table) {
    return validated_at(table, Modifier{{table.at("min").point(), table.at("max").point()}}).volume;
}

Link with_ends(Link link, const TomlValue& table) {
    link.from = table.at("from").point();
    link.to = table.at("to").point();
    return validated_at(table, link);
}

std::optional<EventChange> read_obstacle_event(const TomlValue& table) {
    if (const TomlValue* shape = table.find("block")) {
        table.only({"time", "block", "name", "velocity", "spin"});
        return with_motion({name_or_none(table, "name"), read_shape(*shape)}, table);
    }
    if (const TomlValue* name = table.find("move_obstacle")) {
        table.only({"time", "move_obstacle", "to", "velocity", "spin"});
        return with_motion({name->name(), read_shape(table.at("to")), true}, table);
    }
    if (table.find("unblock") != nullptr) return Blocking{table.only({"time", "unblock"}).at("unblock").name()};
    if (table.find("piece") != nullptr)
        return PieceSwitch{table.only({"time", "piece", "present"}).at("piece").name(), table.at("present").boolean()};
    return std::nullopt;
}

std::optional<EventChange> read_annotation_event(const TomlValue& table) {
    if (const TomlValue* added = table.find("add_modifier")) {
        table.only({"time", "add_modifier", "name", "velocity"});
        Modifier modifier = read_modifier_effect(added->only({"min", "max", "cost", "area", "medium", "whole_body"}));
        modifier.volume = read_modifier_volume(*added);
        return ModifierChange{ChangeKind::add, name_or_none(table, "name"), modifier, rate_or_none(table, "velocity")};
    }
    if (const TomlValue* name = table.find("move_modifier")) {
        table.only({"time", "move_modifier", "to", "velocity"});
        return ModifierChange{ChangeKind::move,
                              name->name(),
                              {read_modifier_volume(table.at("to").only({"min", "max"}))},
                              rate_or_none(table, "velocity")};
    }
    if (table.find("remove_modifier") != nullptr)
        return ModifierChange{ChangeKind::remove, table.only({"time", "remove_modifier"}).at("remove_modifier").name()};
    if (table.find("add_link") != nullptr) {
        const TomlValue& added = table.only({"time", "add_link"}).at("add_link");
        return LinkChange{ChangeKind::add, with_ends(read_link(added), added)};
    }
    if (table.find("move_link") != nullptr)
        return LinkChange{ChangeKind::move,
                          with_ends({table.only({"time", "move_link", "from", "to"}).at("move_link").name()}, table)};
    if (table.find("remove_link") != nullptr)
        return LinkChange{ChangeKind::remove, {table.only({"time", "remove_link"}).at("remove_link").name()}};
    if (table.find("link") != nullptr)
        return LinkSwitch{table.only({"time", "link", "enabled"}).at("link").name(), table.at("enabled").boolean()};
    return std::nullopt;
}

EventChange read_change(const TomlValue& table, const ScenarioSpec& scenario) {
    for (const std::string_view key : {"load", "unload"}) {
        if (table.find(key) != nullptr) return Streaming{read_names(table.only({"time", key}).at(key)), key == "load"};
    }
    if (const auto change = read_obstacle_event(table)) return *change;
    if (table.find("move") != nullptr) {
        const TomlValue* speed = table.only({"time", "move", "to", "speed"}).find("speed");
        return EntityMove{read_entity_choice(table.at("move")), table.at("to").point(),
                          speed != nullptr ? speed->positive() : Bounds::infinity};
    }
    if (table.find("remove") != nullptr)
        return EntityRemoval{read_entity_choice(table.only({"time", "remove"}).at("remove"))};
    if (const auto change = read_annotation_event(table)) return *change;
    for (const std::string_view key : {"save", "restore"}) {
        if (table.find(key) != nullptr) return Checkpoint{table.only({"time", key}).at(key).name(), key == "restore"};
    }
    if (table.find("goal") != nullptr) return read_new_goal(table, scenario);
    table.refuse(
        "an event needs one of 'load', 'unload', 'block', 'unblock', 'move_obstacle', 'piece', 'move', 'remove', "
        "'link', 'add_link', 'move_link', 'remove_link', 'add_modifier', 'move_modifier', 'remove_modifier', 'save', "
        "'restore' and 'goal'");
}

}  // namespace

TimedEvent read_event(const TomlValue& table, const ScenarioSpec& scenario) {
    table.only({"time",     "load",      "unload",        "block",        "name",          "velocity",
                "spin",     "unblock",   "move_obstacle", "piece",        "present",       "move",
                "from",     "to",        "speed",         "remove",       "link",          "enabled",
                "add_link", "move_link", "remove_link",   "add_modifier", "move_modifier", "remove_modifier",
                "save",     "restore",   "goal",          "agents"});
    const double time = read_time(table.at("time"), scenario);
    if (scenario.steps_in(time) >= scenario.steps_in(scenario.duration))
        table.at("time").expected("before the last step ends");
    return {time, table.origin, read_change(table, scenario)};
}

}  // namespace nav::detail::simulation

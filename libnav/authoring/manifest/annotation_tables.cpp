#include "authoring/manifest/tables.h"

#include <algorithm>
#include <array>

#include "authoring/text/properties.h"
#include "base/failure.h"
#include "format/annotations.h"

namespace nav::detail {

Padding read_padding(const TomlValue& table) {
    const TomlValue* value = table.find("padding");
    if (value == nullptr) return {};
    const Vec3 each_side = value->along_axes();
    return {each_side, each_side};
}

ModifierSpec read_modifier(const TomlValue& table) {
    table.only({"min", "max", "node", "sublevel", "padding", "cost", "area", "medium", "whole_body"});
    const bool by_node = table.find("node") != nullptr;
    if (by_node == (table.find("min") != nullptr || table.find("max") != nullptr)) {
        table.refuse("a modifier has either 'node', or 'min' and 'max'");
    }
    if (!by_node && table.find("sublevel") != nullptr)
        table.at("sublevel").refuse("'sublevel' only says where to look for a 'node'");
    return {.modifier = read_modifier_effect(table), .padding = read_padding(table), .origin = table.origin};
}

MediumRule read_medium_rule(const TomlValue& table) {
    table.only({"from", "to", "action", "cost", "ability", "one_way"});
    MediumRule rule{.from = table.at("from").name(),
                    .to = table.at("to").name(),
                    .action = table.at("action").name(),
                    .ability = name_or_none(table, "ability"),
                    .one_way = flag_or(table, "one_way", false)};
    if (const TomlValue* cost = table.find("cost")) rule.cost = cost->not_negative();
    return validated_at(table, rule);
}

Entity read_entity(const TomlValue& table) {
    Entity entity{.at = table.only({"at", "properties", "obstacle"}).at("at").point()};
    if (const TomlValue* properties = table.find("properties")) entity.properties = properties_of_toml(*properties);
    if (const TomlValue* obstacle = table.find("obstacle")) entity.obstacle = read_shape(*obstacle);
    if (entity.obstacle && entity.obstacle->shape == Obstacle::Shape::mesh)
        table.at("obstacle").refuse("for an entity with a mesh, name its node under 'collidable_meshes' in [markers]");
    return entity;
}

}  // namespace nav::detail

#include "authoring/manifest/tables.h"

#include <algorithm>
#include <array>

#include "authoring/text/properties.h"
#include "base/failure.h"
#include "format/annotations.h"

namespace nav::detail {
namespace {

template <class Part>
Part validated_at(const TomlValue& place, Part part) {
    if (const auto result = guarded([&] { validate(part); }); !result) place.refuse(result.error().message);
    return part;
}

std::string name_or_none(const TomlValue& table, std::string_view key) {
    const TomlValue* value = table.find(key);
    return value == nullptr ? std::string() : value->name();
}

bool flag_or(const TomlValue& table, std::string_view key, bool usual) {
    const TomlValue* value = table.find(key);
    return value == nullptr ? usual : value->boolean();
}

Obstacle read_obstacle(const TomlValue& table) {
    table.only({"min", "max", "centre", "center", "radius", "voxel"});
    const auto has = [&](std::string_view key) { return table.find(key) != nullptr; };
    const bool box = has("min") || has("max");
    const bool sphere = has("centre") || has("center") || has("radius");
    if (std::ranges::count(std::array{box, sphere, has("voxel")}, true) != 1) {
        table.refuse("an obstacle has either 'min' and 'max', or 'centre' and 'radius', or 'voxel'");
    }
    if (box) return validated_at(table, Obstacle::box({table.at("min").point(), table.at("max").point()}));
    if (!sphere) return Obstacle::voxel(table.at("voxel").point());
    const TomlValue* centre = table.find(has("center") ? "center" : "centre");
    return Obstacle::sphere(centre == nullptr ? Vec3{} : centre->point(), table.at("radius").not_negative());
}

}  // namespace

Padding read_padding(const TomlValue& table) {
    const TomlValue* value = table.find("padding");
    if (value == nullptr) return {};
    const Vec3 each_side = value->along_axes();
    return {each_side, each_side};
}

ModifierSpec read_modifier(const TomlValue& table) {
    table.only({"min", "max", "node", "sublevel", "padding", "cost", "area", "medium"});
    const bool by_node = table.find("node") != nullptr;
    if (by_node == (table.find("min") != nullptr || table.find("max") != nullptr)) {
        table.refuse("a modifier has either 'node', or 'min' and 'max'");
    }
    if (!by_node && table.find("sublevel") != nullptr)
        table.at("sublevel").refuse("'sublevel' only says where to look for a 'node'");
    Modifier modifier{
        .volume = {Vec3{}, Vec3{}}, .area = name_or_none(table, "area"), .medium = name_or_none(table, "medium")};
    if (const TomlValue* cost = table.find("cost")) {
        modifier.cost = cost->number();
        validated_at(*cost, modifier);
    } else if (modifier.area.empty() && modifier.medium.empty()) {
        table.refuse("a modifier needs a 'cost', an 'area' or a 'medium'");
    }
    if (!by_node) modifier.volume = {table.at("min").point(), table.at("max").point()};
    return {.modifier = validated_at(table, modifier), .padding = read_padding(table), .origin = table.origin};
}

Link read_link(const TomlValue& table) {
    table.only({"name", "from", "to", "action", "cost", "ability", "one_way", "enabled"});
    Link link{.name = table.at("name").name(),
              .action = name_or_none(table, "action"),
              .ability = name_or_none(table, "ability"),
              .one_way = flag_or(table, "one_way", false),
              .enabled = flag_or(table, "enabled", true)};
    if (link.action.empty()) link.action = link.name;
    if (const TomlValue* cost = table.find("cost")) link.cost = cost->not_negative();
    return link;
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
    if (const TomlValue* obstacle = table.find("obstacle")) entity.obstacle = read_obstacle(*obstacle);
    return entity;
}

}  // namespace nav::detail

#include "authoring/text/world_tables.h"

#include <algorithm>

#include "base/message.h"
#include "format/path_settings.h"
#include "geometry/rotation.h"
#include "platform/paths.h"

namespace nav::detail {

std::string name_or_none(const TomlValue& table, std::string_view key) {
    const TomlValue* value = table.find(key);
    return value == nullptr ? std::string() : value->name();
}

bool flag_or(const TomlValue& table, std::string_view key, bool usual) {
    const TomlValue* value = table.find(key);
    return value == nullptr ? usual : value->boolean();
}

Rotation read_rotation(const TomlValue& value) {
    const std::span<const TomlValue> parts = value.items();
    if (parts.size() == 3) return Rotation::degrees(value.point());
    if (parts.size() != 4) value.expected("degrees about [x, y, z], or a quaternion [x, y, z, w]");
    const Rotation rotation{{parts[0].number(), parts[1].number(), parts[2].number()}, parts[3].number()};
    if (!is_valid(rotation)) value.refuse("'rotate' has four numbers, but they are no quaternion of length 1");
    return rotation;
}

Vec3 read_scale(const TomlValue& value) {
    const Vec3 by = value.along_axes();
    if (by.x == 0 || by.y == 0 || by.z == 0) value.refuse("a 'scale' of 0 flattens the file; 1 leaves it as it is");
    return by;
}

Obstacle read_shape(const TomlValue& table) {
    table.only(
        {"min", "max", "rotate", "centre", "center", "radius", "voxel", "from", "to", "mesh", "translate", "scale"});
    const auto has = [&](std::string_view key) { return table.find(key) != nullptr; };
    const auto has_only = [&](TomlValue::Words keys) {
        return !table.members.empty() && std::ranges::count_if(keys, has) == std::ssize(table.members);
    };
    const auto point_or_origin = [&](std::string_view key) { return has(key) ? table.at(key).point() : Vec3{}; };
    const Rotation rotation = has("rotate") ? read_rotation(table.at("rotate")) : Rotation();
    if (has_only({"min", "max", "rotate"}))
        return validated_at(table, Obstacle::turned_box({table.at("min").point(), table.at("max").point()}, rotation));
    if (has_only({"voxel"})) return Obstacle::voxel(table.at("voxel").point());
    if (has_only({"centre", "center", "radius"}))
        return Obstacle::sphere(point_or_origin(has("center") ? "center" : "centre"),
                                table.at("radius").not_negative());
    if (has_only({"from", "to", "radius"}))
        return Obstacle::capsule(table.at("from").point(), table.at("to").point(), table.at("radius").not_negative());
    if (!has_only({"mesh", "translate", "rotate", "scale"})) {
        table.refuse(
            "an obstacle has either 'min' and 'max', or 'centre' and 'radius', or 'voxel', or 'from', 'to' and "
            "'radius', or 'mesh'");
    }
    return Obstacle::surface(ObstacleMesh({}, utf8_of(table.at("mesh").path())), point_or_origin("translate"), rotation,
                             has("scale") ? read_scale(table.at("scale")) : Vec3{1, 1, 1});
}

Modifier read_modifier_effect(const TomlValue& table) {
    Modifier modifier{.volume = {Vec3{}, Vec3{}},
                      .area = name_or_none(table, "area"),
                      .medium = name_or_none(table, "medium"),
                      .whole_body = flag_or(table, "whole_body", false)};
    if (const TomlValue* cost = table.find("cost")) {
        modifier.cost = cost->number();
        validated_at(*cost, modifier);
    } else if (modifier.area.empty() && modifier.medium.empty()) {
        table.refuse("a modifier needs a 'cost', an 'area' or a 'medium'");
    }
    if (table.find("min") != nullptr || table.find("max") != nullptr)
        modifier.volume = {table.at("min").point(), table.at("max").point()};
    return validated_at(table, modifier);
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

MediumCosts read_medium_costs(const TomlValue& table) {
    if (!table.is_table()) table.expected("a table such as { air = 2 }");
    MediumCosts costs;
    for (const TomlValue& cost : table.members) {
        if (cost.number() < 1 || cost.number() > largest_medium_cost) cost.expected("from 1 to 1,000,000");
        costs.push_back({cost.key, cost.number()});
    }
    return costs;
}

}  // namespace nav::detail

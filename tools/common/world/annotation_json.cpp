#include "common/world/annotation_json.h"

#include "common/failure.h"

namespace nav::tools {
namespace {

Json name_or_null(const std::string& name) {
    return name.empty() ? Json() : Json(name);
}

}  // namespace

Options modifier_options() {
    return {{.name = "min", .type = Type::point, .required = true},
            {.name = "max", .type = Type::point, .required = true},
            {.name = "cost", .type = Type::number},
            {.name = "area", .type = Type::text},
            {.name = "medium", .type = Type::text},
            {.name = "whole_body", .type = Type::flag},
            {.name = "padding", .type = Type::numbers}};
}

Modifier read_modifier(const Arguments& arguments) {
    if (!arguments.has("cost") && !arguments.has("area") && !arguments.has("medium"))
        fail("a modifier needs a 'cost', an 'area' or a 'medium'");
    const Vec3 padding = along_axes(arguments, "padding", 0);
    return {{arguments.get<Vec3>("min") - padding, arguments.get<Vec3>("max") + padding},
            arguments.find<double>("cost").value_or(1),
            arguments.find<std::string>("area").value_or(""),
            arguments.find<std::string>("medium").value_or(""),
            arguments.find<bool>("whole_body").value_or(false)};
}

Json modifier_json(const ListedModifier& listed) {
    const auto& [volume, cost, area, medium, whole_body] = listed.modifier;
    return Json::Object{{"id", listed.id},
                        {"min", volume.min},
                        {"max", volume.max},
                        {"cost", cost},
                        {"area", name_or_null(area)},
                        {"medium", name_or_null(medium)},
                        {"whole_body", whole_body}};
}

Options link_options() {
    return {{.name = "name", .type = Type::text, .required = true},
            {.name = "from", .type = Type::point, .required = true},
            {.name = "to", .type = Type::point, .required = true},
            {.name = "action", .type = Type::text},
            {.name = "cost", .type = Type::number, .range = not_negative},
            {.name = "ability", .type = Type::text},
            {.name = "one-way"},
            {.name = "enabled"}};
}

Link read_link(const Arguments& arguments) {
    const auto& name = arguments.get<std::string>("name");
    return {name,
            arguments.get<Vec3>("from"),
            arguments.get<Vec3>("to"),
            arguments.find<std::string>("action").value_or(name),
            arguments.find<double>("cost"),
            arguments.find<std::string>("ability").value_or(""),
            arguments.flag("one-way"),
            arguments.find<bool>("enabled").value_or(true)};
}

Json link_json(const Link& link) {
    return Json::Object{{"name", link.name},       {"from", link.from},
                        {"to", link.to},           {"action", name_or_null(link.action)},
                        {"cost", link.cost},       {"ability", name_or_null(link.ability)},
                        {"one_way", link.one_way}, {"enabled", link.enabled}};
}

Json::Array modifiers_json(const Snapshot& world) {
    Json::Array list;
    for (const ListedModifier& listed : list_modifiers(world)) list.push_back(modifier_json(listed));
    return list;
}

Json::Array links_json(const Snapshot& world) {
    Json::Array list;
    for (Link link : world.annotations().links) {
        link.enabled = unwrap(world.link_enabled(link.name));
        list.push_back(link_json(link));
    }
    return list;
}

}  // namespace nav::tools

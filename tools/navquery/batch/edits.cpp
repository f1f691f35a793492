// The batch ops that change the world, and those that read back what was changed. Moving, changing or
// removing an entity replies with the whole entity when it is done alone, and with its id when it is part of a group.

#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "common/world/annotation_json.h"
#include "common/world/obstacle_json.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

using EntityEdit = Json (*)(Edit&, const Arguments&);

Option id_option() {
    return {.name = "id", .type = Type::integer, .required = true};
}

std::uint64_t id_of(const Arguments& arguments) {
    return arguments.get<std::uint64_t>("id");
}

Json id_reply(std::uint64_t id) {
    return Json::Object{{"status", "ok"}, {"id", id}};
}

Reply entity_reply(const Snapshot& world, EntityId id) {
    const Entity* entity = find_entity(world, id);
    if (entity == nullptr) fail("there is no entity {}", id);
    Json::Object members = *entity_json(*entity).object();
    members.insert(members.begin(), {"status", "ok"});
    return {members};
}

Json edit_add_entity(Edit& edit, const EditRequest& request) {
    return id_reply(edit.add_entity(read_entity(request, request.read_mesh)));
}

Json edit_move_entity(Edit& edit, const Arguments& arguments) {
    edit.move_entity(id_of(arguments), arguments.get<Vec3>("at"));
    return id_reply(id_of(arguments));
}

Json edit_set_properties(Edit& edit, const Arguments& arguments) {
    edit.set_properties(id_of(arguments), properties_from_json(arguments.get<Json>("properties")));
    return id_reply(id_of(arguments));
}

Json edit_remove_entity(Edit& edit, const Arguments& arguments) {
    edit.remove_entity(id_of(arguments));
    return id_reply(id_of(arguments));
}

Json edit_reserve(Edit& edit, const Arguments& arguments) {
    Json reply = id_reply(id_of(arguments));
    reply.set("reserved", edit.reserve(id_of(arguments), arguments.get<std::uint64_t>("holder")));
    return reply;
}

Json edit_release(Edit& edit, const Arguments& arguments) {
    Json reply = id_reply(id_of(arguments));
    reply.set("released", edit.release(id_of(arguments), arguments.get<std::uint64_t>("holder")));
    return reply;
}

Reply answer_get_entity(QueryContext& context, const Arguments& arguments) {
    return entity_reply(context.world->snapshot(), id_of(arguments));
}

/// Replies with the entity as it is after the change or, when the change removes it, as it was before.
template <EntityEdit Change>
Reply answer_entity_edit(QueryContext& context, const Arguments& arguments) {
    const Snapshot before = context.world->snapshot();
    unwrap(context.world->edit([&](Edit& edit) { Change(edit, arguments); }));
    const Snapshot after = context.world->snapshot();
    return entity_reply(find_entity(after, id_of(arguments)) != nullptr ? after : before, id_of(arguments));
}

template <EntityEdit Change>
Operation entity_edit_operation(const std::string& name, const Options& options) {
    return {.name = name, .options = options, .answer = answer_entity_edit<Change>, .edit = Change};
}

Json edit_block(Edit& edit, const EditRequest& request) {
    return id_reply(edit.block(read_obstacle(request, request.read_mesh)));
}

Json edit_unblock(Edit& edit, const Arguments& arguments) {
    edit.unblock(id_of(arguments));
    return id_reply(id_of(arguments));
}

Json edit_move_obstacle(Edit& edit, const EditRequest& request) {
    edit.move_obstacle(id_of(request), read_obstacle(request, request.read_mesh));
    return id_reply(id_of(request));
}

Json edit_link(Edit& edit, const Arguments& arguments) {
    const auto& name = arguments.get<std::string>("name");
    edit.set_link(name, arguments.flag("enabled"));
    return Json::Object{{"status", "ok"}, {"name", name}, {"enabled", arguments.flag("enabled")}};
}

Json name_reply(const Arguments& arguments) {
    return Json::Object{{"status", "ok"}, {"name", arguments.get<std::string>("name")}};
}

Json edit_piece(Edit& edit, const Arguments& arguments) {
    edit.set_piece(arguments.get<std::string>("name"), arguments.flag("present"));
    Json reply = name_reply(arguments);
    reply.set("present", arguments.flag("present"));
    return reply;
}

Json edit_add_modifier(Edit& edit, const Arguments& arguments) {
    return id_reply(edit.add_modifier(read_modifier(arguments)));
}

Json edit_move_modifier(Edit& edit, const Arguments& arguments) {
    edit.move_modifier(id_of(arguments), {arguments.get<Vec3>("min"), arguments.get<Vec3>("max")});
    return id_reply(id_of(arguments));
}

Json edit_remove_modifier(Edit& edit, const Arguments& arguments) {
    edit.remove_modifier(id_of(arguments));
    return id_reply(id_of(arguments));
}

Json edit_add_link(Edit& edit, const Arguments& arguments) {
    edit.add_link(read_link(arguments));
    return name_reply(arguments);
}

Json edit_move_link(Edit& edit, const Arguments& arguments) {
    edit.move_link(arguments.get<std::string>("name"), arguments.get<Vec3>("from"), arguments.get<Vec3>("to"));
    return name_reply(arguments);
}

Json edit_remove_link(Edit& edit, const Arguments& arguments) {
    edit.remove_link(arguments.get<std::string>("name"));
    return name_reply(arguments);
}

Reply list_reply(const std::string& key, Json::Array list) {
    return {Json::Object{{"status", "ok"}, {key, std::move(list)}}};
}

Reply answer_obstacles(QueryContext& context, const Arguments& /*arguments*/) {
    Json::Array list;
    for (const auto& [obstacle, id, entity] : list_obstacles(context.world->snapshot())) {
        if (entity != 0) continue;
        Json::Object members = *obstacle_json(obstacle).object();
        members.insert(members.begin(), {"id", id});
        list.emplace_back(std::move(members));
    }
    return list_reply("obstacles", std::move(list));
}

Reply answer_pieces(QueryContext& context, const Arguments& /*arguments*/) {
    Json::Array list;
    for (const auto& [name, bounds, present] : list_pieces(context.world->snapshot()))
        list.emplace_back(Json::Object{{"name", name}, {"present", present}, {"min", bounds.min}, {"max", bounds.max}});
    return list_reply("pieces", std::move(list));
}

Reply answer_modifiers(QueryContext& context, const Arguments& /*arguments*/) {
    return list_reply("modifiers", modifiers_json(context.world->snapshot()));
}

Reply answer_links(QueryContext& context, const Arguments& /*arguments*/) {
    return list_reply("links", links_json(context.world->snapshot()));
}

Option required_option(const std::string& name, Type type) {
    return {.name = name, .type = type, .required = true};
}

}  // namespace

std::vector<Operation> entity_edit_operations() {
    const Option id = id_option();
    const Option at{.name = "at", .type = Type::point, .required = true};
    const Option properties{.name = "properties", .type = Type::object, .required = true};
    const Option holder{.name = "holder", .type = Type::integer, .required = true, .range = {.min = 1}};
    return {
        {.name = "add_entity", .options = entity_options(), .edit = edit_add_entity},
        {.name = "get_entity", .options = {id}, .answer = answer_get_entity},
        entity_edit_operation<edit_move_entity>("move_entity", {id, at}),
        entity_edit_operation<edit_set_properties>("set_properties", {id, properties}),
        entity_edit_operation<edit_remove_entity>("remove_entity", {id}),
        {.name = "reserve", .options = {id, holder}, .edit = edit_reserve},
        {.name = "release", .options = {id, holder}, .edit = edit_release},
    };
}

std::vector<Operation> obstacle_operations() {
    return {
        {.name = "block", .options = obstacle_options(), .edit = edit_block},
        {.name = "unblock", .options = {id_option()}, .edit = edit_unblock},
        {.name = "move_obstacle", .options = Options{id_option()} + obstacle_options(), .edit = edit_move_obstacle},
        {.name = "obstacles", .answer = answer_obstacles},
        {.name = "set_piece",
         .options = {required_option("name", Type::text), required_option("present", Type::flag)},
         .edit = edit_piece},
        {.name = "pieces", .answer = answer_pieces},
    };
}

std::vector<Operation> annotation_operations() {
    const Option name = required_option("name", Type::text);
    return {
        {.name = "add_modifier", .options = modifier_options(), .edit = edit_add_modifier},
        {.name = "move_modifier",
         .options = {id_option(), required_option("min", Type::point), required_option("max", Type::point)},
         .edit = edit_move_modifier},
        {.name = "remove_modifier", .options = {id_option()}, .edit = edit_remove_modifier},
        {.name = "modifiers", .answer = answer_modifiers},
        {.name = "add_link", .options = link_options(), .edit = edit_add_link},
        {.name = "move_link",
         .options = {name, required_option("from", Type::point), required_option("to", Type::point)},
         .edit = edit_move_link},
        {.name = "remove_link", .options = {name}, .edit = edit_remove_link},
        {.name = "set_link", .options = {name, required_option("enabled", Type::flag)}, .edit = edit_link},
        {.name = "links", .answer = answer_links},
    };
}

}  // namespace nav::tools

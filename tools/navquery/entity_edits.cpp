// The batch ops that get and change one entity. A change replies with the whole entity when it is made alone, and
// with its id when it is part of a group.

#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

using EntityEdit = Json (*)(Edit&, const Arguments&);

EntityId entity_id(const Arguments& arguments) {
    return arguments.get<std::uint64_t>("id");
}

Json id_reply(EntityId id) {
    return Json::Object{{"status", "ok"}, {"id", id}};
}

Reply entity_reply(const Snapshot& world, EntityId id) {
    const Entity* entity = find_entity(world, id);
    if (entity == nullptr) fail("there is no entity {}", id);
    Json::Object members = *entity_json(*entity).object();
    members.insert(members.begin(), {"status", "ok"});
    return {members};
}

Json edit_add_entity(Edit& edit, const Arguments& arguments) {
    return id_reply(edit.add_entity(read_entity(arguments)));
}

Json edit_move_entity(Edit& edit, const Arguments& arguments) {
    edit.move_entity(entity_id(arguments), arguments.get<Vec3>("at"));
    return id_reply(entity_id(arguments));
}

Json edit_set_properties(Edit& edit, const Arguments& arguments) {
    edit.set_properties(entity_id(arguments), properties_from_json(arguments.get<Json>("properties")));
    return id_reply(entity_id(arguments));
}

Json edit_remove_entity(Edit& edit, const Arguments& arguments) {
    edit.remove_entity(entity_id(arguments));
    return id_reply(entity_id(arguments));
}

Json edit_reserve(Edit& edit, const Arguments& arguments) {
    Json reply = id_reply(entity_id(arguments));
    reply.set("reserved", edit.reserve(entity_id(arguments), arguments.get<std::uint64_t>("holder")));
    return reply;
}

Json edit_release(Edit& edit, const Arguments& arguments) {
    Json reply = id_reply(entity_id(arguments));
    reply.set("released", edit.release(entity_id(arguments), arguments.get<std::uint64_t>("holder")));
    return reply;
}

Reply answer_get_entity(QueryContext& context, const Arguments& arguments) {
    return entity_reply(context.world->snapshot(), entity_id(arguments));
}

/// Replies with the entity as it is after the change or, when the change removes it, as it was before.
template <EntityEdit Change>
Reply answer_entity_edit(QueryContext& context, const Arguments& arguments) {
    const Snapshot before = context.world->snapshot();
    unwrap(context.world->edit([&](Edit& edit) { Change(edit, arguments); }));
    const Snapshot after = context.world->snapshot();
    return entity_reply(find_entity(after, entity_id(arguments)) != nullptr ? after : before, entity_id(arguments));
}

template <EntityEdit Change>
Operation entity_edit_operation(const std::string& name, const Options& options) {
    return {.name = name, .options = options, .answer = answer_entity_edit<Change>, .edit = Change};
}

}  // namespace

std::vector<Operation> entity_edit_operations() {
    const Option id{.name = "id", .type = Type::integer, .required = true};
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

}  // namespace nav::tools

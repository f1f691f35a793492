#include "editing.h"
#include "handles.h"
#include "values.h"

namespace nav::c {
namespace {

EntityFilter entity_filter_of(const LibnavEntityFilter* filter) {
    const LibnavEntityFilter given = options_of(filter, {});
    return {properties_of(given.where, given.where_count), std::nullopt, given.skip_reserved, given.holder};
}

const Entity& entity_in(const Snapshot& world, EntityId id) {
    const Entity* entity = find_entity(world, id);
    if (entity == nullptr) refuse(NAV_UNKNOWN_NAME, "there is no entity " + std::to_string(id));
    return *entity;
}

LibnavEntityState state_of(const Entity& entity) {
    return {entity.id, to_c(entity.at), entity.holder};
}

}  // namespace

Properties properties_of(const LibnavProperty* properties, std::size_t count) {
    Properties all;
    for (const LibnavProperty& given : array_of(properties, count, "properties")) {
        PropertyValue& value = all[text_of(given.name)];
        switch (given.kind) {
            case NAV_FLAG:
                value = given.number != 0;
                break;
            case NAV_NUMBER:
                value = given.number;
                break;
            case NAV_TEXT:
                value = text_of(given.text);
                break;
            case NAV_JSON:
                value = JsonText{text_of(given.text)};
                break;
            default:
                refuse(NAV_INVALID_ARGUMENT, "a property's 'kind' is no LibnavValueKind");
        }
    }
    return all;
}

LibnavProperty to_c(const std::string& name, const PropertyValue& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return {name.c_str(), NAV_FLAG, *flag ? 1.0 : 0.0, ""};
    if (const auto* number = std::get_if<double>(&value)) return {name.c_str(), NAV_NUMBER, *number, ""};
    if (const auto* text = std::get_if<std::string>(&value)) return {name.c_str(), NAV_TEXT, 0, text->c_str()};
    return {name.c_str(), NAV_JSON, 0, std::get<JsonText>(value).text.c_str()};
}

}  // namespace nav::c

using namespace nav::c;

LibnavResult nav_default_entity(LibnavEntity* entity) {
    return give_defaults(__func__, entity, {});
}

LibnavResult nav_default_entity_filter(LibnavEntityFilter* filter) {
    return give_defaults(__func__, filter, {});
}

LibnavResult nav_entity_add(LibnavWorld world, const LibnavEntity* entity, uint64_t* id) {
    return edit(__func__, world, [&](nav::Edit& group) {
        const LibnavEntity given = options_of(&required(entity, "entity"), {});
        required(id, "id") =
            group.add_entity({from_c(given.at), properties_of(given.properties, given.property_count),
                              given.obstacle != nullptr ? std::optional(obstacle_of(given.obstacle)) : std::nullopt,
                              text_of(given.sublevel)});
    });
}

LibnavResult nav_entity_move(LibnavWorld world, uint64_t id, const LibnavVec3* to) {
    return edit(__func__, world, [&](nav::Edit& group) { group.move_entity(id, from_c(to, "to")); });
}

LibnavResult nav_entity_set_properties(LibnavWorld world, uint64_t id, const LibnavProperty* properties, size_t count) {
    return edit(__func__, world, [&](nav::Edit& group) { group.set_properties(id, properties_of(properties, count)); });
}

LibnavResult nav_entity_remove(LibnavWorld world, uint64_t id) {
    return edit(__func__, world, [&](nav::Edit& group) { group.remove_entity(id); });
}

LibnavResult nav_entity_reserve(LibnavWorld world, uint64_t id, uint64_t holder, bool* done) {
    return edit(__func__, world, [&](nav::Edit& group) { required(done, "done") = group.reserve(id, holder); });
}

LibnavResult nav_entity_unreserve(LibnavWorld world, uint64_t id, uint64_t holder, bool* done) {
    return edit(__func__, world, [&](nav::Edit& group) { required(done, "done") = group.release(id, holder); });
}

LibnavResult nav_entity_state(LibnavQuery query, uint64_t id, LibnavEntityState* state) {
    return guarded(__func__, [&] {
        required(state, "state") = state_of(entity_in(object_of<QueryObject>(query)->snapshot(), id));
    });
}

LibnavResult nav_entity_properties(LibnavQuery query, uint64_t id, LibnavProperty* properties, size_t capacity,
                                   size_t* count) {
    return guarded(__func__, [&] {
        const auto asker = object_of<QueryObject>(query);
        ListWriter list(properties, capacity, count);
        asker->lent = entity_in(asker->snapshot(), id).properties;
        for (const auto& [name, value] : asker->lent) list.add(to_c(name, value));
        list.finish();
    });
}

LibnavResult nav_list_entities(LibnavQuery query, const LibnavEntityFilter* matching, LibnavEntityState* entities,
                               size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        const nav::Snapshot now = object_of<QueryObject>(query)->snapshot();
        ListWriter list(entities, capacity, count);
        for (const nav::Entity* entity : nav::list_entities(now, entity_filter_of(matching)))
            list.add(state_of(*entity));
        list.finish();
    });
}

LibnavResult nav_nearest(LibnavQuery query, const LibnavVec3* from, const LibnavEntityFilter* matching,
                         LibnavFilter filter, LibnavPlace* places, size_t capacity, size_t* count,
                         LibnavPathStatus* status) {
    return guarded(__func__, [&] {
        const auto asker = object_of<QueryObject>(query);
        const nav::Snapshot now = asker->snapshot();
        ListWriter list(places, capacity, count);
        const nav::Nearest nearest = unwrap(asker->entities.nearest(
            now, from_c(from, "from"),
            {.filter = entity_filter_of(matching), .count = capacity, .path = filter_of(filter)->options}));
        required(status, "status") = to_c(nearest.status);
        for (const nav::FoundEntity& found : nearest.entities)
            list.add({to_c(found.approach), found.length, found.cost, found.entity->id});
    });
}

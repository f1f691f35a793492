// The members of `Edit` for entities, and the loading and unloading of a sublevel's entities.

#include "world/edit/entity_edits.h"

#include "base/message.h"
#include "format/annotations.h"
#include "world/entities/entity_table.h"

namespace nav::detail {
namespace {

const Entity& known_entity(Draft& draft, EntityId id) {
    const Entity* entity = draft.entities_so_far().find(id);
    if (entity == nullptr) fail(ErrorCode::unknown_name, "there is no entity {}", id);
    return *entity;
}

void set_holder(Draft& draft, Entity entity, std::uint64_t holder) {
    entity.holder = holder;
    draft.entities().put(std::move(entity));
}

/// Returns null when the entity no longer exists.
const Entity* entity_to_hold(Draft& draft, EntityId id, std::uint64_t holder) {
    if (holder == 0) fail_argument("a holder must be a number other than 0");
    return draft.entities_so_far().find(id);
}

}  // namespace

void put_entity(Draft& draft, Entity entity) {
    validate(entity);
    if (entity.obstacle) draft.put_obstacle({.carried = true, .id = entity.id}, entity.obstacle->moved_by(entity.at));
    draft.entities().put(std::move(entity));
}

void take_entity(Draft& draft, EntityId id) {
    draft.take_obstacle({.carried = true, .id = id});
    draft.entities().erase(id);
}

void bring_entities(Draft& draft, const std::vector<std::string>& sublevels) {
    const Index& index = *draft.before().index;
    for (const std::string& sublevel : sublevels) {
        for (const std::uint32_t position : draft.before().sublevels->entities_of(index, sublevel)) {
            Entity entity = index.entities[position];
            entity.id = draft.before().baked_ids->of_entity(position);
            put_entity(draft, std::move(entity));
        }
    }
}

void check_entity(const WorldState& world, const Entity& entity) {
    validate(entity);
    if (!entity.obstacle) return;
    LastIds ids;
    Draft trial(world, ids);
    put_entity(trial, entity);
}

void drop_entities(Draft& draft, const std::string& sublevel) {
    const EntityTable& before = *draft.before().entities;
    const EntityTable::Entries& tags = before.by_tag();
    const std::uint64_t tag = sublevel_tag(sublevel);
    for (auto at = tags.lower_bound({tag, 0}); at != tags.end() && tags[at].key.first == tag; at = tags.next(at)) {
        const Entity* entity = draft.entities_so_far().find(tags[at].key.second);
        if (entity != nullptr && entity->sublevel == sublevel) take_entity(draft, entity->id);
    }
}

}  // namespace nav::detail

namespace nav {

EntityId Edit::add_entity(Entity entity) {
    return draft_->attempt([&] {
        if (!entity.sublevel.empty() && !draft_->is_loaded(entity.sublevel)) {
            detail::find_sublevel(*draft_->before().index, entity.sublevel);
            detail::fail(ErrorCode::unknown_name, "the entity's sublevel {} is not loaded",
                         detail::excerpt(entity.sublevel));
        }
        entity.id = draft_->ids().entity + 1;
        entity.holder = 0;
        detail::put_entity(*draft_, std::move(entity));
        return ++draft_->ids().entity;
    });
}

void Edit::move_entity(EntityId id, const Vec3& to) {
    draft_->attempt([&] {
        Entity entity = detail::known_entity(*draft_, id);
        entity.at = to;
        detail::put_entity(*draft_, std::move(entity));
    });
}

void Edit::set_properties(EntityId id, Properties properties) {
    draft_->attempt([&] {
        Entity entity = detail::known_entity(*draft_, id);
        entity.properties = std::move(properties);
        detail::put_entity(*draft_, std::move(entity));
    });
}

void Edit::remove_entity(EntityId id) {
    draft_->attempt([&] { detail::take_entity(*draft_, detail::known_entity(*draft_, id).id); });
}

bool Edit::reserve(EntityId id, std::uint64_t holder) {
    return draft_->attempt([&] {
        const Entity* entity = detail::entity_to_hold(*draft_, id, holder);
        if (entity == nullptr || (entity->holder != 0 && entity->holder != holder)) return false;
        if (entity->holder == 0) detail::set_holder(*draft_, *entity, holder);
        return true;
    });
}

bool Edit::release(EntityId id, std::uint64_t holder) {
    return draft_->attempt([&] {
        const Entity* entity = detail::entity_to_hold(*draft_, id, holder);
        if (entity == nullptr || entity->holder != holder) return false;
        detail::set_holder(*draft_, *entity, 0);
        return true;
    });
}

}  // namespace nav

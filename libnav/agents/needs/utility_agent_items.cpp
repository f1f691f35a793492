// How a `UtilityAgent` chooses, carries and drops entities.

#include "agents/needs/utility_agent.h"
#include "geometry/solid.h"

namespace nav::detail {

void UtilityAgent::update_position() {
    if (const AgentView* body = shared_.crowd.agent(agent_)) position_ = body->position;
}

std::string_view UtilityAgent::medium() const {
    const AgentView* body = shared_.crowd.agent(agent_);
    return body == nullptr ? std::string_view() : body->medium;
}

double UtilityAgent::distance_to(const Entity& entity) const {
    const Vec3 from = position_ - entity.at;
    if (!entity.obstacle) return length(from);
    return Solid(*entity.obstacle).approach(from, from).value_or(Approach{length(from)}).distance;
}

bool UtilityAgent::choose(EntityId item) {
    if (!view_.action || !action_rule().in_use) {
        const Snapshot now = shared_.world.snapshot();
        const Entity* entity = find_entity(now, item);
        if (entity == nullptr || !reservations_.is_available(*entity)) return false;
    } else if (!reservations_.reserve(item)) {
        return false;
    }
    view_.item = item;
    return true;
}

std::optional<Entity> UtilityAgent::take_item() {
    return reservations_.take(std::exchange(view_.item, 0));
}

bool UtilityAgent::pick_up() {
    view_.carried = take_item();
    method_picked_up_ = view_.carried.has_value();
    return method_picked_up_;
}

Result<EntityId> UtilityAgent::drop(const Properties& set) {
    Entity entity = *view_.carried;
    entity.at = position_;
    // The entity may be far from its sublevel by now, and must not vanish when that sublevel is unloaded.
    entity.sublevel.clear();
    for (const auto& [name, value] : set) entity.properties[name] = value;
    Result<EntityId> id = shared_.world.edit([&](Edit& edit) { return edit.add_entity(entity); });
    if (id) view_.carried.reset();
    return id;
}

void UtilityAgent::drop_carried() {
    if (!view_.carried || drop({})) return;
    // The world refuses positions beyond its coordinate limit. The place where the item was picked up is valid.
    const Vec3 here = std::exchange(position_, view_.carried->at);
    static_cast<void>(drop({}));
    position_ = here;
}

void UtilityAgent::leave() {
    cancel("the agent was removed");
    update_position();
    drop_carried();
}

}  // namespace nav::detail

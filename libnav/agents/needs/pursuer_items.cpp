// Where a `Pursuer` is, and what it does with entities.

#include "agents/needs/pursuer.h"

namespace nav::detail {

void Pursuer::note_position() {
    if (const AgentView* body = stage_.crowd.agent(agent_)) position_ = body->position;
}

std::string_view Pursuer::medium() const {
    const AgentView* body = stage_.crowd.agent(agent_);
    return body == nullptr ? std::string_view() : body->medium;
}

double Pursuer::distance_to(const Entity& entity) const {
    const Vec3 from = position_ - entity.at;
    if (!entity.obstacle) return length(from);
    const Bounds& box = entity.obstacle->bounds;
    Vec3 nearest;
    for (int axis = 0; axis < 3; ++axis) nearest[axis] = std::clamp(from[axis], box.min[axis], box.max[axis]);
    return std::max(0.0, distance(from, nearest) - entity.obstacle->radius);
}

bool Pursuer::choose(EntityId item) {
    if (!view_.action || !action_rule().in_use) {
        const Snapshot now = stage_.world.snapshot();
        const Entity* entity = find_entity(now, item);
        if (entity == nullptr || !holdings_.may_have(*entity)) return false;
    } else if (!holdings_.mark(item)) {
        return false;
    }
    view_.item = item;
    return true;
}

std::optional<Entity> Pursuer::take_item() {
    return holdings_.take(std::exchange(view_.item, 0));
}

bool Pursuer::pick_up() {
    view_.carried = take_item();
    method_picked_up_ = view_.carried.has_value();
    return method_picked_up_;
}

Result<EntityId> Pursuer::drop(const Properties& set) {
    Entity entity = *view_.carried;
    entity.at = position_;
    // It may be far from its sublevel by now, and that may be unloaded.
    entity.sublevel.clear();
    for (const auto& [name, value] : set) entity.properties[name] = value;
    Result<EntityId> id = stage_.world.edit([&](Edit& edit) { return edit.add_entity(entity); });
    if (id) view_.carried.reset();
    return id;
}

void Pursuer::put_down() {
    if (!view_.carried || drop({})) return;
    // The world refuses places that are too far out, but has had the item where it was picked up.
    const Vec3 here = std::exchange(position_, view_.carried->at);
    static_cast<void>(drop({}));
    position_ = here;
}

void Pursuer::leave() {
    cancel("the agent was removed");
    note_position();
    put_down();
}

}  // namespace nav::detail

#include "agents/needs/reservations.h"

#include <algorithm>

namespace nav::detail {

bool AgentReservations::has(EntityId id) const {
    return id == for_action_ || std::ranges::count(for_method_, id) > 0;
}

bool AgentReservations::is_available(const Entity& entity) const {
    // The holder number alone is not enough: the game, or an agent of another crowd, may use the same number.
    return entity.holder == 0 || (entity.holder == holder_ && has(entity.id));
}

bool AgentReservations::reserve(EntityId id) {
    const Result<bool> reserved = world_->edit([&](Edit& edit) {
        // Edits run one at a time, so a snapshot taken inside one is the latest.
        const Snapshot now = world_->snapshot();
        const Entity* entity = find_entity(now, id);
        return entity != nullptr && is_available(*entity) && edit.reserve(id, holder_);
    });
    if (!reserved || !*reserved) return false;
    if (id != for_action_) end_action(false);
    if (!has(id)) for_action_ = id;
    return true;
}

void AgentReservations::end_action(bool keep) {
    const EntityId id = std::exchange(for_action_, 0);
    if (id == 0) return;
    if (keep) {
        for_method_.push_back(id);
    } else {
        release(id);
    }
}

void AgentReservations::release_all() {
    end_action(false);
    for (const EntityId id : for_method_) release(id);
    for_method_.clear();
}

void AgentReservations::release(EntityId id) {
    // The edit fails only for holder 0, which the runner refuses.
    static_cast<void>(world_->edit([&](Edit& edit) { edit.release(id, holder_); }));
}

bool AgentReservations::forget_lost() {
    if (for_action_ == 0 && for_method_.empty()) return false;
    const Snapshot now = world_->snapshot();
    const auto is_lost = [&](EntityId id) {
        const Entity* entity = find_entity(now, id);
        return entity == nullptr || entity->holder != holder_;
    };
    const bool lost_for_action = for_action_ != 0 && is_lost(for_action_);
    if (lost_for_action) for_action_ = 0;
    return std::erase_if(for_method_, is_lost) > 0 || lost_for_action;
}

std::optional<Entity> AgentReservations::take(EntityId id) {
    std::optional<Entity> taken;
    const Result<> done = world_->edit([&](Edit& edit) {
        const Snapshot now = world_->snapshot();
        const Entity* entity = find_entity(now, id);
        if (entity == nullptr || !is_available(*entity)) return;
        taken = *entity;
        taken->holder = 0;
        edit.remove_entity(id);
    });
    return done ? taken : std::nullopt;
}

}  // namespace nav::detail

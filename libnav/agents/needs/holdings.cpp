#include "agents/needs/holdings.h"

#include <algorithm>

namespace nav::detail {

bool Holdings::has(EntityId id) const {
    return id == marked_ || std::ranges::count(kept_, id) > 0;
}

bool Holdings::may_have(const Entity& entity) const {
    // The number alone is not enough: the game, or an agent of another crowd, may go by the same one.
    return entity.holder == 0 || (entity.holder == holder_ && has(entity.id));
}

bool Holdings::mark(EntityId id) {
    const Result<bool> reserved = world_->edit([&](Edit& edit) {
        // Edits take turns, so within one the snapshot is the latest.
        const Snapshot now = world_->snapshot();
        const Entity* entity = find_entity(now, id);
        return entity != nullptr && may_have(*entity) && edit.reserve(id, holder_);
    });
    if (!reserved || !*reserved) return false;
    if (id != marked_) end_action(false);
    if (!has(id)) marked_ = id;
    return true;
}

void Holdings::end_action(bool keep) {
    const EntityId id = std::exchange(marked_, 0);
    if (id == 0) return;
    if (keep) {
        kept_.push_back(id);
    } else {
        release(id);
    }
}

void Holdings::release_all() {
    end_action(false);
    for (const EntityId id : kept_) release(id);
    kept_.clear();
}

void Holdings::release(EntityId id) {
    // It fails only for holder 0, which the runner refuses.
    static_cast<void>(world_->edit([&](Edit& edit) { edit.release(id, holder_); }));
}

bool Holdings::forget_lost() {
    if (marked_ == 0 && kept_.empty()) return false;
    const Snapshot now = world_->snapshot();
    const auto is_lost = [&](EntityId id) {
        const Entity* entity = find_entity(now, id);
        return entity == nullptr || entity->holder != holder_;
    };
    const bool lost_marked = marked_ != 0 && is_lost(marked_);
    if (lost_marked) marked_ = 0;
    return std::erase_if(kept_, is_lost) > 0 || lost_marked;
}

std::optional<Entity> Holdings::take(EntityId id) {
    std::optional<Entity> taken;
    const Result<> done = world_->edit([&](Edit& edit) {
        const Snapshot now = world_->snapshot();
        const Entity* entity = find_entity(now, id);
        if (entity == nullptr || !may_have(*entity)) return;
        taken = *entity;
        taken->holder = 0;
        edit.remove_entity(id);
    });
    return done ? taken : std::nullopt;
}

}  // namespace nav::detail

// The members of `Edit` for obstacles and links.

#include "world/edit/draft.h"

namespace nav {
namespace {

detail::ObstacleKey known_obstacle(const detail::Draft& draft, ObstacleId id) {
    if (!draft.has_obstacle({.id = id})) detail::fail(ErrorCode::unknown_name, "there is no obstacle {}", id);
    return {.id = id};
}

}  // namespace

ObstacleId Edit::block(const Obstacle& obstacle) {
    return draft_->attempt([&] {
        draft_->put_obstacle({.id = draft_->ids().obstacle + 1}, obstacle);
        return ++draft_->ids().obstacle;
    });
}

void Edit::unblock(ObstacleId id) {
    draft_->attempt([&] { draft_->take_obstacle(known_obstacle(*draft_, id)); });
}

void Edit::move_obstacle(ObstacleId id, const Obstacle& obstacle) {
    draft_->attempt([&] { draft_->put_obstacle(known_obstacle(*draft_, id), obstacle); });
}

void Edit::set_link(const std::string& name, bool enabled) {
    draft_->attempt([&] {
        const std::size_t link = detail::find_link(*draft_->before().index, name);
        std::optional<std::vector<bool>>& flags = draft_->change().links_enabled;
        if (!flags) flags = draft_->before().links_enabled;
        (*flags)[link] = enabled;
    });
}

}  // namespace nav

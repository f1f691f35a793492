// The members of `Edit` for obstacles and pieces.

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

void Edit::set_piece(const std::string& name, bool present) {
    draft_->attempt([&] {
        detail::find_piece(*draft_->before().index, name);
        if (present) {
            draft_->absent_pieces().erase(name);
        } else {
            draft_->absent_pieces().insert(name);
        }
    });
}

}  // namespace nav

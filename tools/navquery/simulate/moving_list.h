#pragma once

#include <map>

#include "common/json/json.h"
#include "nav/obstacle.h"

namespace nav::tools::simulate {

void set_unless_empty(Json& frame, std::string_view key, Json::Array items);

/// Follows the obstacles or the modifiers. One that moves steadily needs no frame of its own, and the frames that there
/// are give it alone instead of the whole list.
class MovingList {
public:
    struct Item {
        std::uint64_t id = 0;
        Obstacle shape;
        Json json;
    };

    explicit MovingList(std::string key) : key_(std::move(key)) {}

    /// Takes the list that a replay knows without being told.
    void assume(std::vector<Item> items);
    /// Takes the list after a step. Returns whether that did more than keep some items moving.
    bool step(std::vector<Item> items, Json& frame);
    /// Gives the items that have moved since the frame before, by their places in that frame's list.
    void add_moves(Json& frame);

private:
    void add_whole(Json& frame);

    std::string key_;
    /// The list after the last step, and as the frames so far leave it.
    std::vector<Item> now_;
    std::vector<Item> shown_;
    bool told_ = false;
    /// How far each item went in the last step, for those that moved.
    std::map<std::uint64_t, double> strides_;
};

}  // namespace nav::tools::simulate

#include "navquery/simulate/moving_list.h"

#include <algorithm>
#include <set>
#include <utility>

#include "navquery/view/obstacle_shapes.h"

namespace nav::tools::simulate {
namespace {

std::map<std::uint64_t, const MovingList::Item*> by_id(const std::vector<MovingList::Item>& items) {
    std::map<std::uint64_t, const MovingList::Item*> found;
    for (const MovingList::Item& item : items) found[item.id] = &item;
    return found;
}

Json list_of(const std::vector<MovingList::Item>& items) {
    Json::Array list;
    for (const MovingList::Item& item : items) list.push_back(item.json);
    return list;
}

/// Measures how far a shape has moved, turned or grown. Only its ratio to another step's stride has a meaning.
double stride_between(const Obstacle& from, const Obstacle& to) {
    const ObstaclePose first(from);
    const ObstaclePose second(to);
    double stride = distance(from.bounds.min, to.bounds.min) + distance(from.bounds.max, to.bounds.max) +
                    distance(from.end, to.end) + std::abs(from.radius - to.radius);
    for (const Vec3& tip : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}})
        stride += distance(first.point(tip), second.point(tip));
    return stride;
}

}  // namespace

void set_unless_empty(Json& frame, std::string_view key, Json::Array items) {
    if (!items.empty()) frame.set(key, std::move(items));
}

void MovingList::assume(std::vector<Item> items) {
    now_ = shown_ = std::move(items);
    told_ = true;
}

bool MovingList::step(std::vector<Item> items, Json& frame) {
    const std::map<std::uint64_t, const Item*> before = by_id(now_);
    std::map<std::uint64_t, double> strides;
    std::set<std::uint64_t> started;
    for (const Item& item : items) {
        const auto old = before.find(item.id);
        if (old == before.end() || old->second->shape == item.shape) continue;
        const double stride = strides[item.id] = stride_between(old->second->shape, item.shape);
        // A stride far longer than the last is a jump, as when a save is restored, which a replay must not smooth.
        const auto last = strides_.find(item.id);
        if (last == strides_.end() || stride > 3 * last->second) started.insert(item.id);
    }
    const bool stopped = std::ranges::any_of(strides_, [&](const auto& last) { return !strides.contains(last.first); });
    now_ = std::move(items);
    strides_ = std::move(strides);

    Json::Array places;
    for (std::size_t place = 0; place < shown_.size(); ++place) {
        if (started.contains(shown_[place].id)) places.emplace_back(place);
    }
    set_unless_empty(frame, "started_" + key_, std::move(places));
    if (!told_ || !std::ranges::equal(now_, shown_, {}, &Item::id, &Item::id)) add_whole(frame);
    return stopped;
}

void MovingList::add_moves(Json& frame) {
    const std::map<std::uint64_t, const Item*> now = by_id(now_);
    Json::Array moves;
    for (std::size_t place = 0; place < shown_.size(); ++place) {
        const auto item = now.find(shown_[place].id);
        if (item == now.end() || item->second->json.dump() == shown_[place].json.dump()) continue;
        shown_[place] = *item->second;
        moves.emplace_back(Json::Array{place, shown_[place].json});
    }
    set_unless_empty(frame, "moved_" + key_, std::move(moves));
}

void MovingList::add_whole(Json& frame) {
    add_moves(frame);
    Json list = list_of(now_);
    if (!std::exchange(told_, true) || list.dump() != list_of(shown_).dump()) frame.set(key_, std::move(list));
    shown_ = now_;
}

}  // namespace nav::tools::simulate

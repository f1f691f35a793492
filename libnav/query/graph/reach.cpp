#include "query/graph/graph_view.h"

namespace nav::detail {

void Reach::flood(const Travel& travel, const BoxRef& box, SearchDirection direction) {
    const WorldState& world = travel.world();
    const bool forwards = direction == SearchDirection::forwards;
    links_.clear();
    for (const std::uint32_t number : travel.links()) {
        const std::uint32_t from = world.component_of(travel.link(number).from.box);
        const std::uint32_t to = world.component_of(travel.link(number).to.box);
        if (from != to) links_.emplace_back(forwards ? from : to, forwards ? to : from);
    }
    std::sort(links_.begin(), links_.end());
    found_.clear();
    waiting_.clear();
    add(world.component_of(box));
    while (!waiting_.empty()) {
        const std::uint32_t here = waiting_.back();
        waiting_.pop_back();
        for (const Components::Border& border : world.components.borders_of(here)) {
            const double cost = forwards ? ForwardGraph(travel).crossing_cost(border.from_area, border.to_area)
                                         : BackwardGraph(travel).crossing_cost(border.from_area, border.to_area);
            if (cost != Travel::forbidden) add(border.to);
        }
        auto link = std::lower_bound(links_.begin(), links_.end(), std::pair(here, 0U));
        for (; link != links_.end() && link->first == here; ++link) add(link->second);
    }
}

void Reach::add(std::uint32_t component) {
    const auto place = std::ranges::lower_bound(found_, component);
    if (place != found_.end() && *place == component) return;
    found_.insert(place, component);
    waiting_.push_back(component);
}

}  // namespace nav::detail

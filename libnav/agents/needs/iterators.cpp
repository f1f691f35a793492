#include <algorithm>
#include <numeric>

#include "agents/needs/built_in.h"
#include "agents/needs/utility_agent.h"

namespace nav::detail {

std::vector<std::size_t> methods_in_order(NeedContext& /*context*/, const Need& need) {
    std::vector<std::size_t> order(need.methods.size());
    std::iota(order.begin(), order.end(), 0);
    return order;
}

std::vector<std::size_t> methods_at_random(NeedContext& context, const Need& need) {
    std::vector<std::size_t> order = methods_in_order(context, need);
    for (std::size_t left = order.size(); left > 1; --left)
        std::swap(order[left - 1], order[static_cast<std::size_t>(context.random() * static_cast<double>(left))]);
    return order;
}

std::vector<std::size_t> methods_in_turn(NeedContext& context, const Need& need) {
    std::vector<std::size_t> order = methods_in_order(context, need);
    for (std::size_t& method : order) method = (method + UtilityAgent::of(context).next_in_turn()) % order.size();
    return order;
}

}  // namespace nav::detail

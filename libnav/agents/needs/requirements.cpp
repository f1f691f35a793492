#include <algorithm>

#include "agents/needs/built_in.h"
#include "agents/needs/utility_agent.h"

namespace nav::detail {

NeedRequirement require_level(std::size_t need, RequiredRange range) {
    return [need, range](const NeedContext& context) { return range.contains(context.state().needs[need].level); };
}

NeedRequirement require_carrying(Properties where) {
    return [filter = EntityFilter{.where = std::move(where)}](const NeedContext& context) {
        const std::optional<Entity>& carried = context.state().carried;
        return carried && filter.matches(*carried);
    };
}

NeedRequirement require_match_within(Properties where, bool free_only, double limit) {
    return [filter = EntityFilter{.where = std::move(where)}, free_only, limit](const NeedContext& context) {
        const UtilityAgent& agent = UtilityAgent::of(context);
        const Snapshot world = context.snapshot();
        return std::ranges::any_of(list_entities(world, filter), [&](const Entity* entity) {
            return (!free_only || agent.reservations().is_available(*entity)) && agent.distance_to(*entity) <= limit;
        });
    };
}

NeedRequirement require_item_within(double limit) {
    return [limit](const NeedContext& context) {
        const Snapshot world = context.snapshot();
        const Entity* item = find_entity(world, context.state().item);
        return item != nullptr && UtilityAgent::of(context).distance_to(*item) <= limit;
    };
}

NeedRequirement require_item(Properties where, std::string property, RequiredRange range) {
    return [filter = EntityFilter{.where = std::move(where)}, name = std::move(property),
            range](const NeedContext& context) {
        const Snapshot world = context.snapshot();
        const Entity* item = find_entity(world, context.state().item);
        if (item == nullptr || !filter.matches(*item)) return false;
        if (name.empty()) return true;
        const auto found = item->properties.find(name);
        const double* number = found == item->properties.end() ? nullptr : std::get_if<double>(&found->second);
        return number != nullptr && range.contains(*number);
    };
}

}  // namespace nav::detail

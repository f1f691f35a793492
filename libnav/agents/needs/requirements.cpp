#include <algorithm>

#include "agents/needs/built_in.h"
#include "agents/needs/pursuer.h"
#include "authoring/text/properties.h"

namespace nav::detail {
namespace {

struct RequiredRange {
    double at_least = -Bounds::infinity;
    double at_most = Bounds::infinity;

    explicit RequiredRange(const TomlValue& table) {
        if (const TomlValue* value = table.find("at_least")) at_least = value->number();
        if (const TomlValue* value = table.find("at_most")) at_most = value->number();
        if (at_most < at_least) table.at("at_most").refuse("'at_most' is below 'at_least'");
    }

    [[nodiscard]] bool given() const { return std::isfinite(at_least) || std::isfinite(at_most); }
    [[nodiscard]] bool contains(double value) const { return value >= at_least && value <= at_most; }
};

EntityFilter required_properties(const TomlValue& table) {
    const TomlValue* where = table.find("where");
    return {.where = where == nullptr ? Properties() : properties_of_toml(*where)};
}

NeedRequirement require_level(const TomlValue& table, const RequirementPlace& place) {
    const RequiredRange range(table.only({"type", "not", "need", "at_least", "at_most"}));
    if (!range.given()) table.refuse("a 'level' needs 'at_least' or 'at_most'");
    return [range, need = place.need_named_in(table)](const NeedContext& context) {
        return range.contains(context.state().needs[need].level);
    };
}

NeedRequirement require_carrying(const TomlValue& table, const RequirementPlace& /*place*/) {
    return [filter = required_properties(table.only({"type", "not", "where"}))](const NeedContext& context) {
        const std::optional<Entity>& carried = context.state().carried;
        return carried && filter.matches(*carried);
    };
}

NeedRequirement require_any_within(const TomlValue& table, double limit) {
    return [limit, free = need_flag(table, "free"),
            filter = EntityFilter{properties_of_toml(table.at("where"))}](const NeedContext& context) {
        const Pursuer& agent = Pursuer::of(context);
        const Snapshot world = context.world().snapshot();
        return std::ranges::any_of(list_entities(world, filter), [&](const Entity* entity) {
            return (!free || agent.holdings().may_have(*entity)) && agent.distance_to(*entity) <= limit;
        });
    };
}

NeedRequirement require_exists(const TomlValue& table, const RequirementPlace& /*place*/) {
    return require_any_within(table.only({"type", "not", "where", "free"}), Bounds::infinity);
}

NeedRequirement require_near(const TomlValue& table, const RequirementPlace& place) {
    const double limit = table.only({"type", "not", "distance", "where", "free"}).at("distance").not_negative();
    if (table.find("where") != nullptr || table.find("free") != nullptr) return require_any_within(table, limit);
    if (!place.has_item) table.refuse("there is no item here to be near; give 'where', or put this after a 'find'");
    return [limit](const NeedContext& context) {
        const Snapshot world = context.world().snapshot();
        const Entity* item = find_entity(world, context.state().item);
        return item != nullptr && Pursuer::of(context).distance_to(*item) <= limit;
    };
}

NeedRequirement require_item(const TomlValue& table, const RequirementPlace& place) {
    const RequiredRange range(table.only({"type", "not", "where", "property", "at_least", "at_most"}));
    if (!place.has_item) table.refuse("there is no item here; put this on a 'find' or a later action");
    if (range.given() != (table.find("property") != nullptr))
        table.refuse("'property' goes together with 'at_least' or 'at_most'");
    return [range, name = range.given() ? table.at("property").name() : "",
            filter = required_properties(table)](const NeedContext& context) {
        const Snapshot world = context.world().snapshot();
        const Entity* item = find_entity(world, context.state().item);
        if (item == nullptr || !filter.matches(*item)) return false;
        if (!range.given()) return true;
        const auto property = item->properties.find(name);
        const double* number = property == item->properties.end() ? nullptr : std::get_if<double>(&property->second);
        return number != nullptr && range.contains(*number);
    };
}

}  // namespace

BuiltInTypes<NeedRequirement(const TomlValue&, const RequirementPlace&)> built_in_requirements() {
    return {{"level", require_level},
            {"carrying", require_carrying},
            {"exists", require_exists},
            {"near", require_near},
            {"item", require_item}};
}

}  // namespace nav::detail

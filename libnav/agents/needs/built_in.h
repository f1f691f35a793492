#pragma once

#include "agents/needs/rules.h"

// The actions, requirements and method iterators that every needs file may use. docs/needs.md says what each does, and
// authoring/needs/schema.cpp gives each its name and keys. The parameters here have been checked.

namespace nav::detail {

ActionMaker find_action(Properties where, std::optional<double> max_cost);
/// A target that is an `EntityTarget` stands for the method's item. The agent's path options replace the query's.
ActionMaker go_to_action(const JourneyQuery& query);
ActionMaker wait_action(double seconds);
/// Without `reach`, an agent reaches as far from its item as a default journey may end.
ActionMaker use_action(double seconds, std::optional<double> reach, bool consumes);
ActionMaker pick_up_action(std::optional<double> reach);
ActionMaker drop_action(Properties set);

struct RequiredRange {
    double at_least = -Bounds::infinity;
    double at_most = Bounds::infinity;

    [[nodiscard]] bool contains(double value) const { return value >= at_least && value <= at_most; }
};

NeedRequirement require_level(std::size_t need, RequiredRange range);
NeedRequirement require_carrying(Properties where);
/// With `free_only`, entities that other agents have reserved do not count.
NeedRequirement require_match_within(Properties where, bool free_only, double limit);
NeedRequirement require_item_within(double limit);
/// The range applies to the item's number `property`, unless that is empty.
NeedRequirement require_item(Properties where, std::string property, RequiredRange range);

std::vector<std::size_t> methods_in_order(NeedContext& context, const Need& need);
std::vector<std::size_t> methods_at_random(NeedContext& context, const Need& need);
std::vector<std::size_t> methods_in_turn(NeedContext& context, const Need& need);

}  // namespace nav::detail

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nav/needs.h"

// The contents of a needs file, checked and ready to run.

namespace nav::detail {

/// A need is pursued only while its weight is above this.
constexpr double least_pursued_weight = 0.15;

using ActionMaker = std::function<Result<std::unique_ptr<NeedAction>>()>;

struct RequirementRule {
    std::string type;
    NeedRequirement holds;
    bool negated = false;
    /// The requirement tests the method's item, so an action that waits for it fails once the item is gone.
    bool concerns_item = false;
};

/// What an action or a requirement does with the method's item.
enum class ItemUse : std::uint8_t {
    none,
    needs,       ///< An earlier action must have chosen an item.
    takes,       ///< Like `needs`, and the method has no item afterwards.
    chooses,     ///< The action sets the item.
    may_choose,  ///< The action is a custom one, which may set the item.
};

struct ActionRule {
    ActionMaker make;
    ItemUse item = ItemUse::none;
    bool in_use = false;
    bool keep_in_use = false;
    std::optional<double> timeout;
    std::vector<RequirementRule> requirements;
};

struct EffectRule {
    std::size_t need = 0;
    double change = 0;
};

struct MethodRule {
    bool interruptible = false;
    std::vector<RequirementRule> requirements;
    /// A method has at least one action.
    std::vector<ActionRule> actions;
    std::vector<EffectRule> effects;
};

struct CurvePoint {
    double level = 0;
    double weight = 0;
};

struct NeedRule {
    double start = 0;
    double rate = 0;
    double retry = 0;
    /// The curve has at least one point, and its levels rise.
    std::vector<CurvePoint> curve;
    MethodIterator iterator;
    std::vector<MethodRule> methods;

    [[nodiscard]] double weight_at(double level) const;
};

/// Each need has the same position in both lists.
struct NeedRules {
    std::vector<Need> outlines;
    std::vector<NeedRule> needs;

    /// Returns the position of the need with that name. Throws `Failure` if there is none.
    [[nodiscard]] std::size_t number_of(std::string_view need) const;
};

}  // namespace nav::detail

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nav/needs.h"

// What a needs file says, checked and ready to run.

namespace nav::detail {

using ActionMaker = std::function<Result<std::unique_ptr<NeedAction>>()>;

struct RequirementRule {
    std::string type;
    NeedRequirement holds;
    bool negated = false;
    /// There is no point in waiting for it once the item is gone.
    bool concerns_item = false;
};

/// What an action does with the method's item.
enum class ItemUse : std::uint8_t { none, needs, takes, chooses, may_choose };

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
    /// At least one.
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
    double retry = 1;
    /// At least one point, by rising level.
    std::vector<CurvePoint> curve;
    MethodIterator iterator;
    std::vector<MethodRule> methods;

    [[nodiscard]] double weight_at(double level) const;
};

/// The two lists run in parallel.
struct NeedRules {
    std::vector<Need> outlines;
    std::vector<NeedRule> needs;

    /// Throws `Failure` with the cause alone.
    [[nodiscard]] std::size_t number_of(std::string_view need) const;
};

}  // namespace nav::detail

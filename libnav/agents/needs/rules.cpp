#include "agents/needs/rules.h"

#include <algorithm>

#include "base/enum_name.h"
#include "base/failure.h"
#include "base/message.h"

namespace nav::detail {

double NeedRule::weight_at(double level) const {
    const auto above = std::ranges::upper_bound(curve, level, {}, &CurvePoint::level);
    if (above == curve.begin()) return above->weight;
    const CurvePoint& below = *std::prev(above);
    if (above == curve.end()) return below.weight;
    return below.weight + (above->weight - below.weight) * ((level - below.level) / (above->level - below.level));
}

std::size_t NeedRules::number_of(std::string_view need) const {
    const auto found = std::ranges::find(outlines, need, &Need::name);
    if (found != outlines.end()) return found - outlines.begin();
    std::vector<std::string_view> names(outlines.size());
    std::ranges::transform(outlines, names.begin(), &Need::name);
    fail(ErrorCode::unknown_name, "there is no need {}{}", excerpt(need), did_you_mean(need, names));
}

}  // namespace nav::detail

namespace nav {

std::string_view to_string(NeedOutcome outcome) {
    return detail::enum_name(outcome, {"untried", "running", "succeeded", "failed", "cancelled"});
}

}  // namespace nav

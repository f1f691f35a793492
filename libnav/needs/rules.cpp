#include "needs/rules.h"

#include <algorithm>
#include <array>

#include "core/failure.h"
#include "core/text.h"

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
    fail("there is no need {}{}", excerpt(need), did_you_mean(need, names));
}

}  // namespace nav::detail

namespace nav {

std::string_view to_string(NeedOutcome outcome) {
    constexpr std::array<std::string_view, 5> names{"untried", "running", "succeeded", "failed", "cancelled"};
    return names.at(static_cast<std::size_t>(outcome));
}

}  // namespace nav

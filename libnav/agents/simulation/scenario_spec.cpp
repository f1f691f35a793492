#include "agents/simulation/scenario_spec.h"

namespace nav {

std::uint64_t ScenarioOutline::steps_in(double seconds) const {
    // The tolerance absorbs rounding, by which a whole number of steps can come out slightly above itself.
    const double steps = std::ceil(seconds / step - 1e-6);
    return steps > 0 ? static_cast<std::uint64_t>(std::min(steps, 2 * detail::simulation::most_steps)) : 0;
}

double ScenarioOutline::time_after(std::uint64_t steps) const {
    return std::round(static_cast<double>(steps) * step * 1e9) / 1e9;
}

const ScenarioOutline& Scenario::outline() const {
    return *spec_;
}

}  // namespace nav

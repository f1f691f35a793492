#pragma once

#include "query/graph/route.h"
#include "query/graph/sight.h"

namespace nav::detail {

/// Changes a route one leg at a time, and keeps its transitions. It keeps its scratch memory between calls.
class LegEditor {
public:
    /// Calls `change(points)` for each leg of two or more points, with `sees` kept to that leg's medium.
    template <class Change>
    void edit(const Travel& travel, SightTest& sees, Route& route, const Change& change) {
        before_ = route;
        route.clear();
        for (std::size_t number = 0; number <= before_.steps.size(); ++number) {
            if (number > 0) route.add_step(before_.steps[number - 1]);
            const std::span<const Vec3> leg = before_.leg(number);
            leg_.assign(leg.begin(), leg.end());
            medium_ = before_.medium_of_leg(travel, number);
            sees.keep_to(travel, medium_);
            if (leg_.size() > 1) change(leg_);
            route.add_leg(leg_);
        }
        route.close();
    }
    /// The medium of the leg that is being changed.
    [[nodiscard]] std::uint32_t medium() const { return medium_; }

private:
    std::uint32_t medium_ = 0;
    Route before_;
    std::vector<Vec3> leg_;
};

}  // namespace nav::detail

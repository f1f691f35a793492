#pragma once

#include <queue>

#include "geometry/distance.h"
#include "nav/spatial.h"
#include "query/finders.h"

namespace nav::test {

/// Costs over a dense grid of unit voxels, worked out from the annotations alone.
class TravelReference {
public:
    static constexpr double never = Bounds::infinity;

    TravelReference(const Snapshot& world, const Bounds& volume, Annotations annotations, Traveller traveller)
        : volume_(volume), annotations_(std::move(annotations)), traveller_(std::move(traveller)) {
        for (int axis = 0; axis < 3; ++axis) sides_[axis] = static_cast<int>(volume.max[axis] - volume.min[axis]);
        for (int i = 0; i < sides_[0] * sides_[1] * sides_[2]; ++i) {
            Space space = space_at(centre(i));
            if (detail::unwrap(raycast(world, centre(i), centre(i))).hit()) space.multiplier = never;
            spaces_.push_back(space);
        }
    }

    [[nodiscard]] bool is_open(const Vec3& point) const { return spaces_[number(point)].multiplier != never; }

    /// By Dijkstra's algorithm over 26 neighbours, between the centres of voxels.
    [[nodiscard]] double least_cost(const Vec3& from, const Vec3& to) const {
        std::vector<double> costs(spaces_.size(), never);
        std::priority_queue<std::pair<double, int>> open;
        const auto offer = [&](int voxel, double cost) {
            if (spaces_[voxel].multiplier == never || cost >= costs[voxel]) return;
            costs[voxel] = cost;
            open.emplace(-cost, voxel);
        };
        offer(number(from), 0);
        while (!open.empty() && open.top().second != number(to)) {
            const auto [negative, voxel] = open.top();
            open.pop();
            if (-negative > costs[voxel]) continue;
            const Vec3 here = centre(voxel);
            for (int way = 0; way < 27; ++way) {
                const std::array offset{way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1};
                const Vec3 next = here + Vec3{1.0 * offset[0], 1.0 * offset[1], 1.0 * offset[2]};
                if (way != 13 && volume_.contains(next) && costs[number(next)] > costs[voxel])
                    offer(number(next), costs[voxel] + step(here, next));
            }
            for (const Link& link : annotations_.links) {
                if (link.from == here) offer(number(link.to), costs[voxel] + link_cost(link, here));
                if (link.to == here) offer(number(link.from), costs[voxel] + link_cost(link, here));
            }
        }
        return costs[number(to)];
    }

    /// `never` if the path goes where it may not, or takes a transition that it may not.
    [[nodiscard]] double cost_of(const Path& path) const {
        double cost = 0;
        for (std::size_t i = 0; i + 1 < path.points.size(); ++i) {
            const Vec3& a = path.points[i];
            const Vec3& b = path.points[i + 1];
            const auto taken = std::ranges::find(path.transitions, i, &PathTransition::point);
            if (taken == path.transitions.end()) {
                cost += integral(a, b, medium_of_leg(path, i));
            } else if (taken->link.empty()) {
                cost += distance(a, b) < 0.02 && is_open(a) && is_open(b)
                            ? transition_cost(space_at(a).medium, space_at(b).medium)
                            : never;
            } else {
                const Link& link = *std::ranges::find(annotations_.links, taken->link, &Link::name);
                const bool exact = (link.from == a && link.to == b) || (link.to == a && link.from == b);
                cost += exact && is_open(a) && is_open(b) ? link_cost(link, a) : never;
            }
        }
        return cost;
    }

private:
    struct Space {
        double multiplier = 1;
        std::string_view medium = "air";
    };

    static bool lists(const std::vector<std::string>& names, std::string_view name) {
        return std::ranges::count(names, name) > 0;
    }
    [[nodiscard]] bool able(const std::string& ability) const {
        return ability.empty() || lists(traveller_.abilities, ability);
    }

    [[nodiscard]] Vec3 centre(int voxel) const {
        const std::array at{voxel % sides_[0], voxel / sides_[0] % sides_[1], voxel / sides_[0] / sides_[1]};
        return volume_.min + Vec3{at[0] + 0.5, at[1] + 0.5, at[2] + 0.5};
    }
    [[nodiscard]] int number(const Vec3& point) const {
        const auto at = [&](int axis) { return static_cast<int>(point[axis] - volume_.min[axis]); };
        return at(0) + sides_[0] * (at(1) + sides_[1] * at(2));
    }

    [[nodiscard]] Space space_at(const Vec3& point) const {
        const Vec3 middle{std::floor(point.x) + 0.5, std::floor(point.y) + 0.5, std::floor(point.z) + 0.5};
        Space space;
        for (const Modifier& modifier : annotations_.modifiers) {
            if (!modifier.volume.contains(middle)) continue;
            space.multiplier *= lists(traveller_.exclude_areas, modifier.area) ? never : modifier.cost;
            if (!modifier.medium.empty()) space.medium = modifier.medium;
        }
        if (space.multiplier != never) space.multiplier = std::clamp(space.multiplier, 0.01, 1e6);
        if (!traveller_.mediums.empty() && !lists(traveller_.mediums, space.medium)) space.multiplier = never;
        return space;
    }

    [[nodiscard]] double transition_cost(std::string_view from, std::string_view to) const {
        double least = never;
        for (const MediumRule& rule : annotations_.rules) {
            const bool fits =
                (rule.from == from && rule.to == to) || (!rule.one_way && rule.from == to && rule.to == from);
            if (fits && able(rule.ability)) least = std::min(least, rule.cost);
        }
        return least;
    }

    [[nodiscard]] double link_cost(const Link& link, const Vec3& from) const {
        if (!link.enabled || !able(link.ability) || (link.one_way && from != link.from)) return never;
        return link.cost.value_or(distance(link.from, link.to));
    }

    [[nodiscard]] double step(const Vec3& a, const Vec3& b) const {
        const Space& from = spaces_[number(a)];
        const Space& to = spaces_[number(b)];
        const double flown = distance(a, b) * (from.multiplier + to.multiplier) / 2;
        if (distance(a, b) == 1)
            return flown + (from.medium == to.medium ? 0 : transition_cost(from.medium, to.medium));
        // A diagonal may not slip between voxels that cost more than its ends.
        for (int which = 0; which < 8; ++which) {
            const Space& beside = spaces_[number(detail::corner_of(Bounds{a, b}, which))];
            if (beside.multiplier > std::max(from.multiplier, to.multiplier) || beside.medium != from.medium)
                return never;
        }
        return flown;
    }

    [[nodiscard]] std::string_view medium_of_leg(const Path& path, std::size_t point) const {
        std::size_t first = 0;
        for (const PathTransition& taken : path.transitions) {
            if (taken.point < point) first = taken.point + 1;
        }
        return space_at(path.points[first]).medium;
    }

    /// Prices a line voxel by voxel.
    [[nodiscard]] double integral(const Vec3& a, const Vec3& b, std::string_view medium) const {
        std::vector<double> cuts{0, 1};
        for (int axis = 0; axis < 3; ++axis) {
            const auto [low, high] = std::minmax({a[axis], b[axis]});
            for (int plane = static_cast<int>(std::floor(low)) + 1; plane < high; ++plane)
                cuts.push_back((plane - a[axis]) / (b[axis] - a[axis]));
        }
        std::ranges::sort(cuts);
        double cost = 0;
        for (std::size_t i = 1; i < cuts.size(); ++i) {
            const double stretch = (cuts[i] - cuts[i - 1]) * distance(a, b);
            const Space space = space_at(a + (b - a) * ((cuts[i] + cuts[i - 1]) / 2));
            const double multiplier = space.medium == medium ? space.multiplier : never;
            // A line may graze what is forbidden.
            if (multiplier != never || stretch > 2e-6) cost += stretch * multiplier;
        }
        return cost;
    }

    Bounds volume_;
    Annotations annotations_;
    Traveller traveller_;
    std::array<int, 3> sides_{};
    std::vector<Space> spaces_;
};

}  // namespace nav::test

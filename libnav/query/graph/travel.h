#pragma once

#include "nav/travel.h"
#include "query/graph/ends.h"

namespace nav::detail {

constexpr std::uint32_t no_link = std::numeric_limits<std::uint32_t>::max();

/// A backward search runs from the goal, and takes each step and link from its destination to its source.
enum class SearchDirection : std::uint8_t { forwards, backwards };

/// What one traveller may do in one snapshot, and what it costs. Points and costs are in lattice units, and an infinite
/// cost means forbidden. It keeps its memory between uses.
class Travel {
public:
    static constexpr double forbidden = Bounds::infinity;

    /// `world` must outlive the use. Throws `Failure` on a medium's cost that is out of range.
    void begin(const WorldState& world, const Traveller& traveller);

    [[nodiscard]] const WorldState& world() const { return *world_; }
    /// Whether every cost is a length: no areas, no link to take, and no cost for the medium.
    [[nodiscard]] bool plain() const { return world_->areas->plain() && links_.empty() && medium_costs_[0] == 1; }

    /// Returns the area's cost multiplier, which is the cost of flying one voxel in it.
    [[nodiscard]] double multiplier(AreaId area) const {
        return open_[area] != 0 ? (*world_->areas)[area].cost * medium_costs_[medium_of(area)] : forbidden;
    }
    [[nodiscard]] double least_multiplier() const { return least_multiplier_; }
    [[nodiscard]] AreaMask open_areas() const { return open_; }
    /// The open areas of the traveller's start medium, or all open areas if it names none.
    [[nodiscard]] AreaMask start_areas() const { return start_; }
    [[nodiscard]] std::uint32_t medium_of(AreaId area) const { return (*world_->areas)[area].medium; }
    [[nodiscard]] std::uint32_t medium_at(const BoxRef& box) const { return medium_of(world_->area_of(box)); }

    /// Returns the cost of stepping from one area into another that it touches: 0 within a medium, and otherwise the
    /// cost of a rule. It does not check that `from` is open.
    [[nodiscard]] double transition_cost(AreaId from, AreaId to) const;
    /// Returns the cost of flying straight within `medium`, ignoring geometry.
    [[nodiscard]] double flight_cost(const Vec3& a, const Vec3& b, std::uint32_t medium) const;
    /// The same for a segment of a route that has yet to be draped. A walker's follows the ground, if that is possible.
    [[nodiscard]] double leg_cost(const Vec3& a, const Vec3& b, std::uint32_t medium) const;
    /// Returns a lower bound of the cost from `a` to `b` without links.
    [[nodiscard]] double least_cost(const Vec3& a, const Vec3& b) const {
        return least_multiplier_ < 1 ? least_cost_by_cheap_areas(a, b) : least_multiplier_ * distance(a, b);
    }

    /// The ascending numbers of the links that the traveller has the ability for, and that have both ends in open
    /// areas.
    [[nodiscard]] std::span<const std::uint32_t> links() const { return links_; }
    [[nodiscard]] bool may_take(std::uint32_t number) const { return std::ranges::binary_search(links_, number); }
    [[nodiscard]] const LinkEdge& link(std::uint32_t number) const { return world_->link_edges.all()[number]; }

    // These two describe a transition for an answer, in world units.
    [[nodiscard]] Transition describe(const LinkEdge& edge) const;
    /// The change of medium, from the point `a` to `b`, must have a finite cost.
    [[nodiscard]] Transition describe(AreaId from, AreaId to, const Vec3& a, const Vec3& b) const;

private:
    void choose_rules(const Traveller& traveller);
    void add_take_off_and_landing();
    [[nodiscard]] double least_cost_by_cheap_areas(const Vec3& a, const Vec3& b) const;
    [[nodiscard]] const MediumRule* rule_between(AreaId from, AreaId to) const {
        return rules_[medium_of(from) * world_->areas->mediums().size() + medium_of(to)];
    }

    const WorldState* world_ = nullptr;
    std::vector<std::uint8_t> open_;
    std::vector<std::uint8_t> start_;
    std::vector<double> medium_costs_;
    double least_multiplier_ = 1;
    /// A box around the open areas whose cost multipliers are below 1.
    Bounds cheap_;
    /// The cheapest rule for each ordered pair of mediums, or null.
    std::vector<const MediumRule*> rules_;
    /// These stand in where a walker's world has no rule between ground and air.
    std::shared_ptr<std::array<MediumRule, 2>> take_off_and_landing_;
    std::vector<std::uint32_t> links_;
};

/// Finds the components that a traveller can reach from a box or, backwards, those from which it can reach the box. It
/// follows the components' borders and the links, and looks at no region or box. It keeps its memory between uses.
class Reach {
public:
    /// `box` must be in an open area.
    void flood(const Travel& travel, const BoxRef& box, SearchDirection direction = SearchDirection::forwards);
    [[nodiscard]] bool contains(std::uint32_t component) const { return std::ranges::binary_search(found_, component); }

    [[nodiscard]] std::span<const std::uint32_t> components() const { return found_; }

private:
    void add(std::uint32_t component);

    std::vector<std::uint32_t> found_;
    std::vector<std::uint32_t> waiting_;
    /// The usable links, as sorted pairs of components.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> links_;
};

}  // namespace nav::detail

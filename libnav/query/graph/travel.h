#pragma once

#include "nav/travel.h"
#include "query/graph/ends.h"

namespace nav::detail {

constexpr std::uint32_t no_jump = std::numeric_limits<std::uint32_t>::max();

/// What one traveller may do in one snapshot, and what it costs. Points and costs are in lattice units, and an infinite
/// cost means forbidden. It keeps its memory between uses.
class Travel {
public:
    static constexpr double forbidden = Bounds::infinity;

    /// `world` must outlive the use.
    void begin(const WorldState& world, const Traveller& traveller);

    [[nodiscard]] const WorldState& world() const { return *world_; }
    /// Whether every cost is a length: no areas, and no link to take.
    [[nodiscard]] bool plain() const { return world_->areas->plain() && jumps_.empty(); }

    /// The cost of flying one voxel.
    [[nodiscard]] double rate(AreaId area) const { return open_[area] != 0 ? (*world_->areas)[area].cost : forbidden; }
    [[nodiscard]] double least_rate() const { return least_rate_; }
    [[nodiscard]] AreaMask open_areas() const { return open_; }
    /// The open ones that are of the start medium, if that is named.
    [[nodiscard]] AreaMask start_areas() const { return start_; }
    [[nodiscard]] std::uint32_t medium_of(AreaId area) const { return (*world_->areas)[area].medium; }

    /// For stepping from one area into another that it touches: 0 within a medium, and else the cost of a rule. It
    /// says nothing of whether `from` is open.
    [[nodiscard]] double toll(AreaId from, AreaId to) const;
    /// The cost of flying straight within `medium`. It knows nothing of geometry.
    [[nodiscard]] double price(const Vec3& a, const Vec3& b, std::uint32_t medium) const;
    /// No way from `a` to `b` without links costs less.
    [[nodiscard]] double least_price(const Vec3& a, const Vec3& b) const {
        return least_rate_ < 1 ? least_price_by_cheap_areas(a, b) : least_rate_ * distance(a, b);
    }

    /// The numbers, ascending, of the world's jumps that it has the ability for and that have both ends in open areas.
    [[nodiscard]] std::span<const std::uint32_t> jumps() const { return jumps_; }
    [[nodiscard]] bool may_take(std::uint32_t jump) const { return std::ranges::binary_search(jumps_, jump); }

    // For answers, in world units.
    [[nodiscard]] Transition describe(const Jump& jump) const;
    /// Of a step between mediums that has a finite toll, from the point `a` to `b`.
    [[nodiscard]] Transition describe(AreaId from, AreaId to, const Vec3& a, const Vec3& b) const;

private:
    void choose_rules(const Traveller& traveller);
    [[nodiscard]] double least_price_by_cheap_areas(const Vec3& a, const Vec3& b) const;
    [[nodiscard]] const MediumRule* rule_between(AreaId from, AreaId to) const {
        return rules_[medium_of(from) * world_->areas->mediums().size() + medium_of(to)];
    }

    const WorldState* world_ = nullptr;
    std::vector<std::uint8_t> open_;
    std::vector<std::uint8_t> start_;
    double least_rate_ = 1;
    /// Encloses the open areas whose rates are below 1.
    Bounds cheap_;
    /// For each two mediums, the cheapest rule, or null.
    std::vector<const MediumRule*> rules_;
    std::vector<std::uint32_t> jumps_;
};

/// The components that a traveller can get to from one, or from which it can get there. It goes by the components'
/// borders and the links, and looks at no region or box. It keeps its memory between uses.
class Reach {
public:
    enum class Direction : std::uint8_t { onwards, backwards };

    /// `box` must be in an open area.
    void flood(const Travel& travel, const BoxRef& box, Direction direction = Direction::onwards);
    [[nodiscard]] bool contains(std::uint32_t component) const { return std::ranges::binary_search(found_, component); }

private:
    void add(std::uint32_t component);

    std::vector<std::uint32_t> found_;
    std::vector<std::uint32_t> waiting_;
    /// From component to component.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> jumps_;
};

}  // namespace nav::detail

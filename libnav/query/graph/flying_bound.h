#pragma once

#include "query/graph/travel.h"

namespace nav::detail {

/// A lower bound of the cost between any point and one end of a query, when no link is taken. It knows of cheap areas,
/// of the dear modifiers that hold the ends, and of the toll for the target's medium. From one point to another it
/// falls by no more than the way between them costs. Points and costs are in lattice units.
class FlyingBound {
public:
    /// Onwards, ways lead to `target`; backwards, they come from it. `other` is the query's other end.
    void begin(const Travel& travel, const Place& target, const Vec3& other, Reach::Direction direction);
    /// Where to head for: the target, unless a cheap area draws the way aside.
    [[nodiscard]] Vec3 aim(const Vec3& point) const;
    /// The least that a way from `point` through a cheap area costs.
    [[nodiscard]] double by_cheap_areas(const Vec3& point) const;
    /// `point` is in `area`.
    [[nodiscard]] double operator()(const Vec3& point, AreaId area) const;

private:
    /// Encloses some of the open areas whose rates are below 1.
    struct Lane {
        Bounds hull;
        /// How far a way from here to the target must fly outside all lanes.
        double outside = 0;
    };
    /// A box in which flying costs at least `extra` more than the rest of the bound reckons.
    struct Mire {
        /// A side by which no way can leave is at infinity.
        Bounds box;
        double extra = 0;
        double target_depth = 0;
    };

    void find_lanes();
    void add_to_lanes(const Bounds& piece);
    void find_mire(const Vec3& end);
    void find_toll(AreaId area, Reach::Direction direction);

    const Travel* travel_ = nullptr;
    Vec3 target_;
    std::uint32_t medium_ = 0;
    double toll_ = 0;
    std::vector<Lane> lanes_;
    std::vector<Mire> mires_;
};

}  // namespace nav::detail

#pragma once

#include "query/path/plan/plan_funnel.h"
#include "query/path/portal/two_way_search.h"

namespace nav::detail {

/// The search over the polygons of the floor plans, for an agent that keeps to the ground. A floor that takes hundreds
/// of boxes is a few polygons. Costs are lengths in plan. A stack that has any area counts as another area, and a
/// search that is `exhausted` proves nothing.
class PlanSearch final : public TwoWaySearch {
public:
    void begin(const SearchTask& task) override;
    std::size_t expand() override;
    void examine(std::size_t first, std::size_t last) override;
    void route(Route& route) override;

private:
    /// The point of a door that best lies between two others, and its distances from them.
    struct Crossing {
        LocalPoint entry;
        float before;
        float after;
    };

    /// Returns the stack and the number of a place's polygon, or `no_slot` if the search cannot use it.
    [[nodiscard]] BoxRef root_of(const Place& end) const;
    void examine_root(std::size_t number);
    [[nodiscard]] bool is_nook(std::uint32_t node, const Door& door) const;
    void pass_over_links();
    void append_half_from_goal();
    void choose_doors();
    void join_ends(std::vector<Vec3>& points, const Vec3& end) const;
    [[nodiscard]] Sighting sighting_of(std::uint32_t node, const Label& label) const override;

    std::uint32_t node_of(Slot stack, std::uint32_t polygon);
    [[nodiscard]] std::uint32_t number_of(std::uint32_t node) const {
        return (node - first_node_[labels_[node].slot]) / 2;
    }
    [[nodiscard]] PlacedPolygon polygon_of(std::uint32_t node, Slot stack) const;
    /// A search's points are x, the row and 0. They count from the start's column.
    [[nodiscard]] LocalPoint local(const Vec3& point) const;
    [[nodiscard]] Crossing cross_door(const GroundStack& stack, const Door& door, const LocalPoint& from,
                                      const LocalPoint& to) const;

    const WorldState* world_ = nullptr;
    int up_ = 1;
    std::array<std::int32_t, 2> origin_{};
    bool is_plain_ = true;
    /// A route in plan leaves out its climb, so the steps that are passed over are spared the rise between the ends.
    float rise_ = 0;
    std::array<BoxRef, 2> roots_;
    /// The current node's stack, all doors of that stack, and the node's own.
    const GroundStack* stack_ = nullptr;
    const Doors* stack_doors_ = nullptr;
    std::span<const Door> doors_;

    std::vector<std::uint32_t> nodes_;
    std::vector<PlanFunnel::Passage> corridor_;
    PlanFunnel funnel_;
};

}  // namespace nav::detail

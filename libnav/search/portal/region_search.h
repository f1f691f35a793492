#pragma once

#include "search/finder.h"
#include "search/open_list.h"
#include "search/portal/local_frame.h"

namespace nav::detail {

/// The abstract search of HPA* (Botea, Mueller and Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004). A step
/// across a region costs the straight line between its gates plus the baked detour. It runs from the goal to the start,
/// so every region that it reaches knows its way on, and can steer a search over boxes.
class RegionSearch final : public Finder {
public:
    /// Where to head for from within a region, and the cost from there to the goal.
    struct Guide {
        LocalPoint aim;
        float remaining;
    };

    void begin(const SearchTask& task) override;
    Next take_best() override;
    std::size_t expand() override;
    void examine(std::size_t first, std::size_t last) override;
    /// Stays at the start: this search comes from the other end, and has nothing to fly until it arrives.
    void route(std::vector<Vec3>& points) override;

    // Once it has arrived:

    /// Nothing for a region that it did not reach.
    [[nodiscard]] std::optional<Guide> guide(Slot slot, std::uint32_t region) const;
    /// The start, a free point wherever the route enters a region, and the goal, in lattice units.
    void waypoints(std::vector<Vec3>& points) const;
    [[nodiscard]] double estimated_length() const;

private:
    static constexpr int no_face = 6;

    struct Node {
        LocalPoint gate;  ///< Where the way to the goal leaves the region.
        float cost;
        float estimate;  ///< Below 0 once expanded.
        std::uint32_t parent;
        Slot slot;
        std::uint32_t region;
        int face;
    };

    std::uint32_t& node_of(Slot slot, std::uint32_t region);
    [[nodiscard]] Vec3 crossing_point(const Node& from, const Node& to) const;
    void notify(SearchEvent::Kind kind, std::uint32_t index, const Node& node) const;

    const SearchTask* task_ = nullptr;
    LocalFrame frame_;
    LocalPoint start_{};
    std::uint32_t start_region_ = 0;
    float scale_ = 1;

    std::vector<Node> nodes_;  ///< The first is a stand-in for "not reached".
    OpenList open_;
    std::uint32_t current_ = 0;
    std::span<const RegionLink> links_;
    const RegionRoutes* routes_ = nullptr;
    /// By region number. `reached_` lists the entries to clear.
    std::vector<std::uint32_t> node_of_;
    std::vector<std::uint32_t> reached_;
};

}  // namespace nav::detail

#pragma once

#include "base/open_list.h"
#include "query/graph/finder.h"
#include "query/graph/local_frame.h"

namespace nav::detail {

/// The abstract search of HPA* (Botea, Mueller and Schaeffer, "Near Optimal Hierarchical Path-Finding", 2004). A node
/// is a gate of a region, or the whole region where all its routes are straight. A step across a region costs the
/// straight line plus the baked detour. It runs from the goal to the start, so every region that it reaches knows its
/// way on, and can steer a search over boxes. Unless travel is plain, the start and each jump's source are nodes too.
class RegionSearch final : public Finder {
public:
    /// Where to head for, at the region's own rate, and the cost from there to the goal.
    struct Guide {
        LocalPoint aim;
        float remaining;
    };

    void begin(const SearchTask& task) override;
    Next take_best() override;
    std::size_t expand() override;
    void examine(std::size_t first, std::size_t last) override;
    /// Stays at the start: this search comes from the other end, and has nothing to fly until it arrives.
    void route(Route& route) override;

    /// Once it has arrived, for a point of a region; nothing when the search did not reach that.
    [[nodiscard]] std::optional<Guide> guide(Slot slot, std::uint32_t region, const LocalPoint& from) const;

private:
    static constexpr std::uint32_t goal_node = 0;
    static constexpr std::uint32_t start_node = 1;
    static constexpr std::uint32_t first_jump = 2;

    struct Node {
        LocalPoint exit;  ///< Where the way to the goal leaves the region.
        float cost = 0;
        float estimate = unreached;  ///< Below 0 once expanded.
        std::uint32_t parent;
        Slot slot;
        std::uint32_t region;
        std::uint32_t gate;
    };
    struct RegionState {
        std::uint32_t first_node = 0;
        std::uint8_t node_count = 0;
        bool leads_to_start = false;
    };

    void examine_links(std::span<const RegionLink> links);
    void examine_jump(std::uint32_t number);
    void offer(std::uint32_t index, const Node& next);
    [[nodiscard]] AreaId area_of(Slot slot, std::uint32_t region) const {
        return task_->world->cells[slot].area_of_region(region);
    }
    [[nodiscard]] float rate_in(const Node& node) const {
        return travel_ == nullptr ? 1 : static_cast<float>(travel_->rate(area_of(node.slot, node.region)));
    }
    [[nodiscard]] float left_from(const LocalPoint& point, Slot slot, std::uint32_t region) const;
    [[nodiscard]] bool is_jump(std::uint32_t index) const { return index >= first_jump && index < first_gate_; }
    std::uint32_t node_at(std::uint32_t number, const RegionLink& link);
    void notify(SearchEvent::Kind kind, std::uint32_t index, const Node& node) const;

    const SearchTask* task_ = nullptr;
    /// Null when travel is plain.
    const Travel* travel_ = nullptr;
    ShortCuts short_cuts_;
    std::uint32_t first_gate_ = 1;
    LocalFrame frame_;
    LocalPoint start_{};
    std::uint32_t start_region_ = 0;
    float scale_ = 1;

    std::vector<Node> nodes_;
    OpenList open_;
    std::uint32_t current_ = 0;
    std::span<const RegionLink> links_;
    std::span<const std::uint32_t> jumps_;
    const TileRoutes::Region* routes_ = nullptr;
    /// By region number. `touched_` lists the entries to clear.
    std::vector<RegionState> states_;
    std::vector<std::uint32_t> touched_;
};

/// How many boxes a search should expand before it turns to the regions.
std::uint64_t expansions_before_hierarchy(const SearchTask& task);

}  // namespace nav::detail

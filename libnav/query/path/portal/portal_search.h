#pragma once

#include "base/open_list.h"
#include "query/graph/finder.h"
#include "query/graph/slot_numbers.h"
#include "query/path/portal/region_search.h"
#include "query/path/portal/tightener.h"
#include "voxel/portal_batch.h"

namespace nav::detail {

/// A* over boxes. It enters each box at the point of the portal that best lies between its predecessor's point and
/// the goal, and pulls the path tight through the boxes that it found.
///
/// Unless travel is plain, it takes no jump and keeps to the area of the ends, which must be one whose rate is 1. It is
/// then `exhausted` as soon as a way that it passed over looks better than its own.
class PortalSearch final : public Finder {
public:
    void begin(const SearchTask& task) override { begin(task, nullptr); }
    /// Keeps to the regions that `guide` reached on its way to the start, and heads where it says.
    void begin(const SearchTask& task, const RegionSearch* guide);
    Next take_best() override;
    std::size_t expand() override;
    void examine(std::size_t first, std::size_t last) override;
    void route(Route& route) override;
    /// In place of `route`, with less shortening.
    void rough_route(Route& route);

private:
    /// A node is a box, numbered as its cell's first node plus its own index.
    struct Way {
        LocalPoint entry;
        float cost;
        std::uint32_t parent;
        Slot slot;
    };

    void pull_tight(std::vector<Vec3>& points);
    std::uint32_t first_node_of(Slot slot);
    [[nodiscard]] BoxRef box_of(std::uint32_t node, Slot slot) const { return {slot, node - first_node_[slot]}; }
    [[nodiscard]] std::optional<RegionSearch::Guide> guide_in(const BoxRef& box, const LocalPoint& from) const;
    void examine_inner(std::span<const std::uint32_t> boxes);
    void examine_links(std::span<const BoxRef> links);
    [[nodiscard]] bool strays(const BoxRef& box);
    void pass_over_jumps(const BoxRef& box);
    void relax_batch(const RegionSearch::Guide& guide);
    void notify(SearchEvent::Kind kind, std::uint32_t node, const Way& way, float estimate) const;

    const SearchTask* task_ = nullptr;
    const CellMap* cells_ = nullptr;
    const RegionSearch* regions_ = nullptr;
    LocalFrame frame_;
    LocalPoint goal_{};
    float scale_ = 1;
    std::uint32_t start_node_ = 0;
    std::uint32_t goal_node_ = 0;
    /// Null when travel is plain.
    const Travel* travel_ = nullptr;
    AreaId area_ = 0;
    /// The least estimate of the ways that it passed over.
    float passed_over_ = unreached;

    /// Each node's best estimate: infinite before it is reached, and below 0 once it is expanded.
    std::vector<float> estimates_;
    /// Valid for reached nodes only, so it is never cleared.
    std::vector<Way> ways_;
    OpenList open_;
    SlotNumbers first_node_;

    std::uint32_t current_ = 0;
    const Cell* cell_ = nullptr;
    LocalPoint box_lo_{};
    LocalPoint box_hi_{};
    RegionSearch::Guide guide_{};
    std::span<const std::uint32_t> inner_;
    std::span<const BoxRef> links_;
    PortalBatch batch_;
    std::array<std::uint32_t, PortalBatch::capacity> batch_nodes_{};
    std::array<Slot, PortalBatch::capacity> batch_slots_{};

    std::vector<VoxelBox> corridor_;
    Tightener tightener_;
};

}  // namespace nav::detail

#pragma once

#include "base/open_list.h"
#include "query/graph/finder.h"
#include "query/graph/slot_numbers.h"
#include "query/path/polyline/route_builder.h"
#include "query/path/portal/box_entry.h"
#include "query/path/portal/region_search.h"

namespace nav::detail {

/// A* over the core boxes, for a traveller to whom a cost is not simply a length. Within an area it steps as
/// `PortalSearch` does, in batches. It adds cost multipliers and transitions, and takes more care where they come in:
/// - The start, the goal and each link's landing are nodes too, so a route may come back to a box that it left.
/// - An end or a link in a sliver counts as in the core box on which that hangs.
/// - The goal and the links are tried through every portal of their boxes.
/// - A large box at a border between multipliers keeps each label that is the cheapest to some part of it.
/// - At those borders, the point at which a route entered a box is chosen again for each exit.
class TravelSearch final : public Finder {
public:
    void begin(const SearchTask& task) override { begin(task, nullptr); }
    /// Keeps to the regions that a finished region search reached, and follows its headings.
    void begin(const SearchTask& task, const RegionSearch* regions);
    Next take_best() override;
    std::size_t expand() override;
    void examine(std::size_t first, std::size_t last) override;
    void route(Route& route) override;

private:
    static constexpr std::uint32_t goal_node = 0;
    static constexpr std::uint32_t start_node = 1;
    /// The links' landings follow in the order of their numbers, and then the boxes of each cell that is touched.
    static constexpr std::uint32_t first_landing = 2;

    static constexpr std::uint32_t no_label = std::numeric_limits<std::uint32_t>::max();

    enum class Kind : std::uint8_t {
        unseen,
        /// The node keeps one label, and is `done` once that is expanded.
        simple,
        done,
        /// The node keeps several labels.
        border
    };
    struct Node {
        Kind kind = Kind::unseen;
        /// The box holds the goal or the source of a link.
        bool has_targets = false;
    };

    using Entry = BoxEntry;
    using CostedPoint = BoxEntry::CostedPoint;
    struct HeuristicValue {
        Vec3 aim;
        double remaining = 0;
        /// The value comes from the region search, and not from the lower bound.
        bool by_regions = false;
    };
    struct Label {
        Entry entry;
        HeuristicValue heuristic;
        std::uint32_t node = start_node;
        /// Positions in `labels_`: the label that this one continues, and the next label of the same node.
        std::uint32_t parent = 0;
        std::uint32_t next = no_label;
        /// For the goal or a landing, the box in which the route flew last: the parent's box, or a neighbour of that.
        BoxRef via;
        float estimate = 0;
        bool closed = false;
    };

    [[nodiscard]] double multiplier_in(const Entry& entry) const { return graph_.multiplier(entry.area); }
    [[nodiscard]] double cost_to(const Entry& entry, const Vec3& point) const {
        return entry.cost_to(point, multiplier_in(entry));
    }
    std::uint32_t node_of(const BoxRef& box);
    [[nodiscard]] std::optional<HeuristicValue> heuristic_at(const Entry& entry) const;
    void classify(std::uint32_t node, const BoxRef& box, AreaId area);
    void queue(std::uint32_t node, const BoxRef& box);
    void examine_batch();
    [[nodiscard]] bool is_beaten(std::uint32_t node, const CostedPoint& inside) const;
    [[nodiscard]] Entry entry_into(const BoxEdge& edge) const;
    void examine_box(std::uint32_t node, const BoxEdge& edge);
    template <class EntryFor>
    void try_targets(const BoxRef& box, const EntryFor& entry_for);
    void offer(std::uint32_t node, const Entry& entry, const BoxRef& via);
    [[nodiscard]] std::uint32_t rival_of(const Label& label) const;
    void notify(SearchEvent::Kind kind, std::uint32_t number, const Label& label) const;

    const SearchTask* task_ = nullptr;
    ForwardGraph graph_;
    const RegionSearch* regions_ = nullptr;
    LocalFrame frame_;
    double scale_ = 1;
    std::uint32_t first_box_ = 0;

    BoxRef goal_anchor_;
    std::vector<Node> nodes_;
    /// Each node's first position in `labels_`. The entries of unseen nodes are never read, so they are not cleared.
    std::vector<std::uint32_t> first_label_;
    /// The first label is the start's.
    std::vector<Label> labels_;
    OpenList open_;
    SlotNumbers first_node_;

    std::uint32_t current_ = 0;
    bool arrived_ = false;
    Entry here_;
    HeuristicValue heuristic_;
    BoxEdgeList neighbours_;
    /// Neighbours in the current box's area.
    PortalBatch batch_;
    std::array<BoxRef, PortalBatch::capacity> batch_boxes_{};

    std::vector<Hop> hops_;
    RouteBuilder builder_;
};

}  // namespace nav::detail

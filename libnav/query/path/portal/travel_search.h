#pragma once

#include "base/open_list.h"
#include "query/graph/finder.h"
#include "query/graph/slot_numbers.h"
#include "query/path/portal/box_entry.h"
#include "query/path/portal/region_search.h"
#include "query/path/portal/route_builder.h"
#include "voxel/portal_batch.h"

namespace nav::detail {

/// A* over boxes, for a traveller to whom a cost is not simply a length. Within an area it steps as `PortalSearch`
/// does, in batches. It adds rates, tolls and jumps, and takes more care where they come in:
/// - The start, the goal and each jump's landing are nodes of their own, so a way may come back to a box that it left.
/// - The goal and the jumps are tried through every portal of their boxes.
/// - A large box at a border between rates keeps each way that reaches some part of it more cheaply than the others.
/// - At those borders, the point at which a way entered a box is chosen again for each way out of it.
class TravelSearch final : public Finder {
public:
    void begin(const SearchTask& task) override { begin(task, nullptr); }
    /// Keeps to the regions that `guide` reached on its way to the start, and heads where it says.
    void begin(const SearchTask& task, const RegionSearch* guide);
    Next take_best() override;
    std::size_t expand() override;
    void examine(std::size_t first, std::size_t last) override;
    void route(Route& route) override;

private:
    static constexpr std::uint32_t goal_node = 0;
    static constexpr std::uint32_t start_node = 1;
    /// The jumps follow by their numbers, and then the boxes of each cell that is touched.
    static constexpr std::uint32_t first_landing = 2;

    static constexpr std::uint32_t no_way = std::numeric_limits<std::uint32_t>::max();

    enum class Kind : std::uint8_t {
        unseen,
        /// It keeps one way, and then is `done` once that is expanded.
        simple,
        done,
        /// It keeps several.
        border
    };
    struct Node {
        Kind kind = Kind::unseen;
        /// It is the goal's box, or a jump's source.
        bool has_targets = false;
    };

    using Entry = BoxEntry;
    using Mark = BoxEntry::Mark;
    struct Outlook {
        Vec3 aim;
        double remaining = 0;
        /// It comes from the regions, and not from the lower bound.
        bool guided = false;
    };
    struct Way {
        Entry entry;
        Outlook ahead;
        std::uint32_t node = start_node;
        /// Positions in `ways_`: the way that it continues, and the next to the same node.
        std::uint32_t parent = 0;
        std::uint32_t next = no_way;
        /// For the goal and a landing: the box in which it flew last. It is the parent's, or one beside that.
        BoxRef via;
        float estimate = 0;
        bool closed = false;
    };

    [[nodiscard]] double rate_in(const Entry& entry) const { return travel_->rate(entry.area); }
    [[nodiscard]] double cost_to(const Entry& entry, const Vec3& point) const {
        return entry.cost_to(point, rate_in(entry));
    }
    [[nodiscard]] VoxelBox shape_of(const BoxRef& box) const { return world_->cells[box.slot].box(box.box); }
    std::uint32_t node_of(const BoxRef& box);
    [[nodiscard]] std::optional<Outlook> outlook(const Entry& entry) const;
    void classify(std::uint32_t node, const BoxRef& box, AreaId area);
    void queue(std::uint32_t node, const BoxRef& box);
    void examine_batch();
    [[nodiscard]] bool is_beaten(std::uint32_t node, const Mark& mark) const;
    [[nodiscard]] Entry entry_into(const BoxRef& box, AreaId area) const;
    void examine_box(std::uint32_t node, const BoxRef& box, AreaId area);
    template <class EntryFor>
    void try_targets(const BoxRef& box, const EntryFor& entry_for);
    void offer(std::uint32_t node, const Entry& entry, const BoxRef& via);
    [[nodiscard]] std::uint32_t rival_of(const Way& way) const;
    void notify(SearchEvent::Kind kind, std::uint32_t number, const Way& way) const;

    const SearchTask* task_ = nullptr;
    const WorldState* world_ = nullptr;
    const Travel* travel_ = nullptr;
    const RegionSearch* regions_ = nullptr;
    LocalFrame frame_;
    double scale_ = 1;
    std::uint32_t first_box_ = 0;

    /// The boxes that have targets.
    std::vector<BoxRef> targets_;
    std::vector<Node> nodes_;
    /// For each node, a position in `ways_`. It is valid unless the node is unseen, so it is never cleared.
    std::vector<std::uint32_t> first_way_;
    /// The first is the start's.
    std::vector<Way> ways_;
    OpenList open_;
    SlotNumbers first_node_;

    std::uint32_t current_ = 0;
    bool arrived_ = false;
    Entry here_;
    Outlook ahead_;
    std::span<const std::uint32_t> inner_;
    std::span<const BoxRef> links_;
    /// Neighbours in the current box's area.
    PortalBatch batch_;
    std::array<BoxRef, PortalBatch::capacity> batch_boxes_{};

    std::vector<Hop> hops_;
    RouteBuilder builder_;
};

}  // namespace nav::detail

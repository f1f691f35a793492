#pragma once

#include "base/open_list.h"
#include "query/graph/sight.h"
#include "query/graph/slot_numbers.h"
#include "query/nearest/flood_space.h"

namespace nav::detail {

/// Visits the nodes of a `FloodSpace` around a start in order of the length of the way to them. As in a path, a
/// transition adds no length. Lengths are estimates: each way runs straight from its last bend, as in Lazy Theta*
/// (Nash, Koenig and Tovey, 2010). Points and lengths are in lattice units.
class Flood {
public:
    /// A way into a node.
    struct Entry {
        BoxRef node;
        Vec3 at;
        /// The last bend of the way, and the length up to there.
        Vec3 bend;
        double to_bend = 0;
        /// What the links on the way cost.
        double fare = 0;

        [[nodiscard]] double length_to(const Vec3& point) const { return to_bend + distance(bend, point); }
    };

    /// The first three must outlive the flood. It enters no node by a way that is longer than `limit`.
    Flood(const Travel& travel, const FloodSpace& space, SightTest& sees, const Vec3& start, double limit);

    /// No entry that is still to come has a shorter way. It is infinite when none is left.
    [[nodiscard]] double horizon() const { return open_.empty() ? Bounds::infinity : open_.least(); }
    /// Takes the shortest way that is waiting, and returns its number if it gives a new entry. A node is entered again
    /// only by a way that is much shorter to its own side of the node.
    std::optional<std::uint32_t> advance();
    /// Whether it has entered a node whose exits the space cannot list. It is then of no more use.
    [[nodiscard]] bool has_failed() const { return has_failed_; }
    const Entry& operator[](std::uint32_t number) const { return ways_[number].entry; }

private:
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

    struct Way {
        Entry entry;
        /// It is empty for the start, and after a link.
        Bounds portal;
        /// The way into the node before, until it is known that the bend sees the entry.
        std::uint32_t unchecked_parent = none;
        /// The way by which the same node was last entered.
        std::uint32_t earlier = none;
    };

    std::uint32_t& last_entry(const BoxRef& node);
    bool is_needless(const Entry& entry);
    void offer(const Entry& entry, const Bounds& portal, std::uint32_t parent);
    void spread(std::uint32_t number);

    const Travel* travel_;
    SightTest* sees_;
    const FloodSpace* space_;
    double limit_;
    bool has_failed_ = false;
    OpenList open_;
    std::vector<Way> ways_;
    std::vector<FloodSpace::Exit> exits_;
    SlotNumbers first_node_;
    std::vector<std::uint32_t> last_entries_;
};

}  // namespace nav::detail

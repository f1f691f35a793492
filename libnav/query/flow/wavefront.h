#pragma once

#include <map>

#include "query/flow/ways.h"

namespace nav::detail {

/// Dijkstra's search back from a goal, in which a box keeps every way that is clearly its best somewhere. A way takes
/// over its parent's bend for as long as it sees it, as in Lazy Theta* (Nash, Koenig and Tovey, 2010).
class Wavefront {
public:
    /// `travel` must outlive it.
    explicit Wavefront(const Travel& travel) : travel_(travel) {}

    void begin(const Place& goal);
    /// One unit of work. It must not be complete.
    void step();
    [[nodiscard]] bool complete() const { return open_.empty() && expanding_ == no_way; }
    /// Every way still to come costs at least this.
    [[nodiscard]] double frontier() const;
    [[nodiscard]] const Ways& ways() const { return ways_; }

    /// Whether it would have come to the same state for `other`, whose world has the same goal.
    [[nodiscard]] bool holds_for(const Travel& other) const;
    /// Call after the travel has moved to a world for which it holds.
    void rebind_links();

    [[nodiscard]] std::size_t heap_bytes() const;

private:
    static constexpr std::uint32_t no_link = std::numeric_limits<std::uint32_t>::max();

    /// A way that has yet to be weighed against the others of its box.
    struct Offer {
        double cost = 0;
        std::uint64_t order = 0;
        Vec3 exit;
        BoxRef box;
        WayId parent = no_way;
        /// Names a jump in every snapshot: twice its link, plus 1 for the way back.
        std::uint32_t link = no_link;
        /// Set once it is known that the exit does not see the parent's bend.
        WayId hidden_by = no_way;

        friend bool operator<(const Offer& a, const Offer& b) {
            return a.cost != b.cost ? a.cost > b.cost : a.order > b.order;
        }
    };

    void push(Offer offer);
    void offer_portal(const BoxRef& box);
    void offer_jump(std::uint32_t number);
    void weigh(Offer offer);
    void accept(Way way);

    [[nodiscard]] Way way_by_link(const Offer& offer);
    [[nodiscard]] Way way_by_portal(const Offer& offer) const;
    [[nodiscard]] WayId gate_that_hides(const Offer& offer, const FlowGate& gate) const;
    void bend_anew(Way& way, const WayCourse& course, const WayPoint& corner) const;
    [[nodiscard]] bool improves(const Way& way, const FlowGate& gate, const Vec3& exit, bool behind) const;
    [[nodiscard]] const Jump& jump_of(std::uint32_t link) const;
    [[nodiscard]] VoxelBox box_of(const BoxRef& ref) const { return travel_.world().cells[ref.slot].box(ref.box); }

    const Travel& travel_;
    Ways ways_;
    std::vector<Offer> open_;
    std::uint64_t offered_ = 0;
    /// The way whose box's neighbours and links are being offered, and how many have been.
    WayId expanding_ = no_way;
    std::size_t examined_ = 0;
    /// By `Offer::link`, and by the two mediums. Samples point into them.
    std::map<std::uint32_t, Transition> links_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Transition> rules_;
};

}  // namespace nav::detail

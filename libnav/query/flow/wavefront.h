#pragma once

#include <map>

#include "query/flow/labels.h"

namespace nav::detail {

/// Dijkstra's search back from a goal, in which a box keeps every label that is clearly its best at some point. A label
/// takes over its parent's bend for as long as it sees that bend, as in Lazy Theta* (Nash, Koenig and Tovey, 2010).
class Wavefront {
public:
    /// `travel` must outlive the search.
    explicit Wavefront(const Travel& travel) : travel_(travel) {}

    /// The search keeps to the cells of `corridor`, which is as `find_corridor` returns it.
    void begin(const Place& goal, std::vector<Slot> corridor);
    [[nodiscard]] const std::vector<Slot>& corridor() const { return corridor_; }
    /// Does one unit of work. The search must not be complete.
    void step();
    [[nodiscard]] bool complete() const { return open_.empty() && expanding_ == no_label; }
    /// Every label that is still to come costs at least this.
    [[nodiscard]] double frontier() const;
    [[nodiscard]] const FlowLabels& labels() const { return labels_; }

    /// Whether the search would have come to the same state with `other`, whose world has the same goal.
    [[nodiscard]] bool holds_for(const Travel& other) const;
    /// Call this after the travel has moved to a snapshot for which `holds_for` is true.
    void rebind_links();

    [[nodiscard]] std::size_t heap_bytes() const;

private:
    /// A label that has yet to be compared with the others of its box.
    struct Offer {
        double cost = 0;
        std::uint64_t order = 0;
        Vec3 exit;
        BoxRef box;
        LabelId parent = no_label;
        /// A key for one direction of a link: twice the link's index, plus 1 for the reverse.
        std::uint32_t link = no_link;
        /// The label whose portal hides the parent's bend from the exit, once that is known.
        LabelId hidden_by = no_label;

        friend bool operator<(const Offer& a, const Offer& b) {
            return a.cost != b.cost ? a.cost > b.cost : a.order > b.order;
        }
    };

    void push(Offer offer);
    void offer_portal(const BoxEdge& edge);
    void offer_link(const LinkEdge& edge);
    void weigh(Offer offer);
    void accept(FlowLabel label);

    [[nodiscard]] FlowLabel label_by_link(const Offer& offer);
    [[nodiscard]] FlowLabel label_by_portal(const Offer& offer) const;
    [[nodiscard]] LabelId portal_that_hides(const Offer& offer, const FlowPortal& portal) const;
    void bend_anew(FlowLabel& label, const LabelCourse& course, const LabelPoint& corner) const;
    [[nodiscard]] bool improves(const FlowLabel& label, const FlowPortal& portal, const Vec3& exit, bool behind) const;
    [[nodiscard]] const LinkEdge& link_of(std::uint32_t key) const;
    /// The travel can move to a newer snapshot, so no view is kept.
    [[nodiscard]] BackwardGraph graph() const { return BackwardGraph(travel_); }

    const Travel& travel_;
    std::vector<Slot> corridor_;
    FlowLabels labels_;
    std::vector<Offer> open_;
    std::uint64_t offered_ = 0;
    /// The label whose box is being expanded, and how many of its neighbours have been examined.
    LabelId expanding_ = no_label;
    std::size_t examined_ = 0;
    /// The transitions that samples point to, by `Offer::link` and by pair of mediums.
    std::map<std::uint32_t, Transition> links_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, Transition> rules_;
};

}  // namespace nav::detail

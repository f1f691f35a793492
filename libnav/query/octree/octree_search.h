#pragma once

#include "base/open_list.h"
#include "query/graph/finder.h"
#include "query/octree/octree_graph.h"

namespace nav::detail {

/// The classic finders, chosen by the task's algorithm:
/// - A* (Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic Determination of Minimum Cost Paths", 1968);
/// - Theta* (Nash, Daniel, Koenig and Felner, "Theta*: Any-Angle Path Planning on Grids", 2007);
/// - Lazy Theta* (Nash, Koenig and Tovey, "Lazy Theta*: Any-Angle Path Planning and Path Length Analysis in 3D", 2010).
///
/// A route passes through the centres of nodes, except that it uses the start and the goal in their own nodes. Costs
/// are in voxels, and a fixed step costs one. A closed node is never opened again. The search keeps to the start's
/// medium, and takes no transition.
class OctreeSearch final : public Finder {
public:
    void begin(const SearchTask& task) override;
    Next take_best() override;
    std::size_t expand() override;
    void examine(std::size_t first, std::size_t last) override;
    void route(Route& route) override;

private:
    struct Label {
        double cost = Bounds::infinity;
        std::uint32_t parent = 0;
        /// The parent is joined by a line of sight, and not by a step through a face.
        bool by_sight = false;
        bool closed = false;
    };

    [[nodiscard]] double multiplier_in(std::uint32_t node) const {
        return weighs_ ? policy_.multiplier(graph_.area(node)) : 1;
    }
    [[nodiscard]] bool may_enter(std::uint32_t node) const;
    [[nodiscard]] bool sees(std::uint32_t from, std::uint32_t to) const;
    [[nodiscard]] Vec3 point_of(std::uint32_t node) const;
    [[nodiscard]] std::optional<Vec3> bend_between(std::uint32_t from, std::uint32_t to) const;
    [[nodiscard]] double flight_cost(double length, std::uint32_t to) const;
    [[nodiscard]] Label step(std::uint32_t from, std::uint32_t to) const;
    [[nodiscard]] double estimate(std::uint32_t node, double cost) const;
    [[nodiscard]] Label label_to(std::uint32_t node) const;
    void confirm_sight();
    void notify(SearchEvent::Kind kind, std::uint32_t node, const Label& label) const;

    const SearchTask* task_ = nullptr;
    TravellerPolicy policy_;
    double scale_ = 1;
    /// Whether the world has areas.
    bool weighs_ = false;
    std::uint32_t medium_ = 0;
    OctreeGraph graph_;
    std::vector<Label> labels_;
    OpenList open_;
    std::uint32_t start_ = 0;
    std::uint32_t goal_ = 0;
    std::uint32_t current_ = 0;
    bool arrived_ = false;
    std::span<const std::uint32_t> neighbours_;  ///< The neighbours of `current_`.
};

}  // namespace nav::detail

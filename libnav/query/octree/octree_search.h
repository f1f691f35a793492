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
/// A way passes through the centres of nodes, or through the start and the goal in theirs. Costs are in voxels, and a
/// fixed step costs one. A closed node is never opened again. It keeps to the start's medium, and takes no transition.
class OctreeSearch final : public Finder {
public:
    void begin(const SearchTask& task) override;
    Next take_best() override;
    std::size_t expand() override;
    void examine(std::size_t first, std::size_t last) override;
    void route(Route& route) override;

private:
    struct Way {
        double cost = Bounds::infinity;
        std::uint32_t parent = 0;
        /// The parent is joined by a line of sight, and not by a step through a face.
        bool by_sight = false;
        bool closed = false;
    };

    [[nodiscard]] double rate_in(std::uint32_t node) const {
        return weighs_ ? task_->travel->rate(graph_.area(node)) : 1;
    }
    [[nodiscard]] bool may_enter(std::uint32_t node) const;
    [[nodiscard]] bool sees(std::uint32_t from, std::uint32_t to) const;
    [[nodiscard]] Vec3 point_of(std::uint32_t node) const;
    [[nodiscard]] std::optional<Vec3> bend_between(std::uint32_t from, std::uint32_t to) const;
    [[nodiscard]] double price(double length, std::uint32_t to) const;
    [[nodiscard]] Way step(std::uint32_t from, std::uint32_t to) const;
    [[nodiscard]] double estimate(std::uint32_t node, double cost) const;
    [[nodiscard]] Way way_to(std::uint32_t node) const;
    void confirm_sight();
    void notify(SearchEvent::Kind kind, std::uint32_t node, const Way& way) const;

    const SearchTask* task_ = nullptr;
    double scale_ = 1;
    /// Whether the world has areas.
    bool weighs_ = false;
    std::uint32_t medium_ = 0;
    OctreeGraph graph_;
    std::vector<Way> ways_;
    OpenList open_;
    std::uint32_t start_ = 0;
    std::uint32_t goal_ = 0;
    std::uint32_t current_ = 0;
    bool arrived_ = false;
    std::span<const std::uint32_t> neighbours_;  ///< Of `current_`.
};

}  // namespace nav::detail

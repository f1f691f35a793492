#pragma once

#include <bit>

#include "query/nearest/shadow.h"
#include "query/nearest/shaft.h"
#include "world/graph/world_state.h"

namespace nav::detail {

/// A number that `Occluders` has given to a shadow.
using ShadowId = std::uint32_t;
constexpr ShadowId no_shadow = std::numeric_limits<ShadowId>::max();

/// All that can block the sight from one point, in a tree of boxes: the obstacles, and the collision files' pages,
/// groups and triangles. A branch is made when a line first meets its box. Points are relative to the eye, in lattice
/// units.
class Occluders {
public:
    /// `world` must outlive this object, and each of its chunks must have collision triangles. The eye is in lattice
    /// coordinates.
    Occluders(const WorldState& world, const Vec3& eye);

    /// The reference lasts until the next search.
    const Shadow& operator[](ShadowId shadow) const { return shadows_[shadow]; }

    [[nodiscard]] bool has(ShadowId shadow) const { return shadow < shadows_.size(); }

    /// The memory of the branches that searches have made.
    [[nodiscard]] std::size_t grown_bytes() const {
        return (nodes_.size() - root_ - 1) * sizeof(Node) + shadows_.size() * sizeof(Shadow);
    }
    /// Drops those branches, and so makes every `ShadowId` void.
    void replant();

    /// Calls `by_shadow(id)` or `by_obstacle(obstacle)` for each whose box a line of the shaft meets, until one
    /// returns true; and returns whether one did.
    template <class ByShadow, class ByObstacle>
    bool find(const Shaft& lines, const ByShadow& by_shadow, const ByObstacle& by_obstacle) {
        // What stopped the last search is likely to stop this one.
        waiting_.clear();
        waiting_.push_back(root_);
        if (last_found_) waiting_.push_back(*std::exchange(last_found_, std::nullopt));
        while (!waiting_.empty()) {
            const std::uint32_t number = waiting_.back();
            waiting_.pop_back();
            const std::uint32_t met = lines.meets(nodes_[number].boxes);
            if ((met & ~nodes_[number].made) != 0) make_children(number, met & ~nodes_[number].made);
            const Node& node = nodes_[number];
            for (std::uint32_t rest = met & ~node.hollow; rest != 0; rest &= rest - 1) {
                const std::uint32_t child = node.children[std::countr_zero(rest)];
                if (node.kind != Kind::triangles && node.kind != Kind::obstacles) {
                    waiting_.push_back(child);
                } else if (node.kind == Kind::triangles ? by_shadow(child) : by_obstacle(*obstacles_[child])) {
                    last_found_ = number;
                    return true;
                }
            }
        }
        return false;
    }

private:
    /// What the boxes of a node are around.
    enum class Kind : std::uint8_t { nodes, pages, groups, triangles, obstacles };

    /// Where the children of a node come from: a file's pages from `page` on, a page's groups from `group` on, or one
    /// group.
    struct Source {
        const Collision* collision = nullptr;
        std::uint32_t page = 0;
        std::uint32_t group = 0;
    };
    struct Node {
        BoxBatch boxes;
        Kind kind = Kind::nodes;
        /// A bit for each child that has been made, and for each of those that turned out to hide nothing.
        std::uint32_t made = 0;
        std::uint32_t hollow = 0;
        Source source;
        /// These are numbers of nodes, of shadows or of obstacles.
        std::array<std::uint32_t, BoxBatch::capacity> children{};
    };
    struct Branch {
        Bounds bounds;
        std::uint32_t node = 0;
    };

    [[nodiscard]] Vec3 from_eye(const Vec3& point) const { return point * per_voxel_ - eye_; }
    [[nodiscard]] Bounds from_eye(const Bounds& box) const { return {from_eye(box.min), from_eye(box.max)}; }
    Node& node_for_next(const Bounds& box, std::size_t position, Kind kind, const Source& source);
    std::uint32_t join_branches();
    std::uint32_t add_page(const Source& source);
    std::uint32_t add_group(const Source& source);
    void make_children(std::uint32_t number, std::uint32_t wanted);

    const WorldState* world_;
    Vec3 eye_;
    double per_voxel_;
    std::vector<const PlacedObstacle*> obstacles_;
    std::vector<Node> nodes_;
    std::uint32_t root_ = 0;
    std::optional<std::uint32_t> last_found_;
    std::vector<Shadow> shadows_;
    /// The nodes that have no parent yet.
    std::vector<Branch> branches_;
    std::vector<std::uint32_t> waiting_;
};

}  // namespace nav::detail

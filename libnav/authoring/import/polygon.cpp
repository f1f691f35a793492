#include "authoring/import/polygon.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <vector>

// Ear clipping (Meisters, "Polygons Have Ears", 1975). Only the neighbours of a clipped corner are tried again, and a
// k-d tree finds the corners inside an ear, so the time is near linear.

namespace nav::detail {
namespace {

using FlatPoint = std::array<double, 2>;

/// 1 if `c` is left of the line from `a` to `b`, -1 if right, and 0 if rounding cannot tell or the three are
/// within about `slack` of one line.
int side_of(const FlatPoint& a, const FlatPoint& b, const FlatPoint& c, double slack = 0) {
    const double left = (b[0] - a[0]) * (c[1] - a[1]);
    const double right = (b[1] - a[1]) * (c[0] - a[0]);
    const double size = std::abs(b[0] - a[0]) + std::abs(b[1] - a[1]) + std::abs(c[0] - a[0]) + std::abs(c[1] - a[1]);
    const double doubt = 1e-14 * (std::abs(left) + std::abs(right)) + slack * size;
    return left - right > doubt ? 1 : right - left > doubt ? -1 : 0;
}

/// Whether the path a, b, c stops or turns straight back at `b`.
bool folds_back(const FlatPoint& a, const FlatPoint& b, const FlatPoint& c, double slack) {
    return side_of(a, b, c, slack) == 0 && (b[0] - a[0]) * (c[0] - b[0]) + (b[1] - a[1]) * (c[1] - b[1]) <= 0;
}

/// The polygon seen along the axis nearest its normal, from the side where it runs anticlockwise. Dropping a
/// coordinate rounds nothing, however far the polygon is from the origin.
class FlatOutline {
public:
    FlatOutline(std::span<const Vec3> vertices, std::span<const std::uint32_t> corners)
        : vertices_(vertices), corners_(corners) {
        const Vec3& first = vertices[corners[0]];
        Vec3 normal;
        for (std::size_t i = 2; i < corners.size(); ++i) {
            normal = normal + cross(vertices[corners[i - 1]] - first, vertices[corners[i]] - first);
        }
        int axis = std::abs(normal.y) > std::abs(normal.x) ? 1 : 0;
        if (std::abs(normal.z) > std::abs(normal[axis])) axis = 2;
        across_ = (axis + 1) % 3;
        up_ = (axis + 2) % 3;
        if (normal[axis] < 0) std::swap(across_, up_);
    }

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(corners_.size()); }
    FlatPoint operator[](std::uint32_t i) const {
        const Vec3& vertex = vertices_[corners_[i]];
        return {vertex[across_], vertex[up_]};
    }

    /// Whether every triangle of the fan from the first corner faces the front, so that they add up to the polygon.
    [[nodiscard]] bool is_fan() const {
        for (std::uint32_t i = 2; i < size(); ++i) {
            if (side_of((*this)[0], (*this)[i - 1], (*this)[i]) < 0) return false;
        }
        return true;
    }

private:
    std::span<const Vec3> vertices_;
    std::span<const std::uint32_t> corners_;
    int across_ = 0;
    int up_ = 0;
};

struct FlatBox {
    FlatPoint min{Bounds::infinity, Bounds::infinity};
    FlatPoint max{-Bounds::infinity, -Bounds::infinity};

    void add(const FlatPoint& p) {
        min = {std::min(min[0], p[0]), std::min(min[1], p[1])};
        max = {std::max(max[0], p[0]), std::max(max[1], p[1])};
    }
};

/// A triangle whose corners run anticlockwise.
using FlatTriangle = std::array<FlatPoint, 3>;

bool may_touch(const FlatBox& box, const FlatTriangle& triangle) {
    for (int axis = 0; axis < 2; ++axis) {
        const auto [least, most] = std::minmax({triangle[0][axis], triangle[1][axis], triangle[2][axis]});
        if (most < box.min[axis] || least > box.max[axis]) return false;
    }
    for (int edge = 0; edge < 3; ++edge) {
        const FlatPoint& a = triangle[edge];
        const FlatPoint& b = triangle[(edge + 1) % 3];
        const FlatPoint leftmost{b[1] > a[1] ? box.min[0] : box.max[0], b[0] > a[0] ? box.max[1] : box.min[1]};
        if (side_of(a, b, leftmost) < 0) return false;
    }
    return true;
}

/// A k-d tree of corners, from which they can be removed. A range of `order_` is a subtree, rooted at its middle.
class CornerTree {
public:
    /// Each corner counts as a square that reaches `slack` from it.
    CornerTree(const FlatOutline& outline, double slack)
        : order_(outline.size()), place_(outline.size()), subtrees_(outline.size()) {
        std::iota(order_.begin(), order_.end(), 0U);
        build(outline, 0, outline.size());
        for (Subtree& subtree : subtrees_) {
            FlatBox& box = subtree.box;
            box = {{box.min[0] - slack, box.min[1] - slack}, {box.max[0] + slack, box.max[1] + slack}};
        }
    }

    void remove(std::uint32_t corner) {
        auto end = static_cast<std::uint32_t>(order_.size());
        for (std::uint32_t begin = 0; begin < end;) {
            const std::uint32_t middle = std::midpoint(begin, end);
            --subtrees_[middle].remaining;
            if (place_[corner] >= middle) begin = middle + 1;
            if (place_[corner] <= middle) end = middle;
        }
    }

    /// Tries `test` on at least the remaining corners that touch the triangle, and perhaps on removed ones.
    template <class Test>
    [[nodiscard]] bool any_near(const FlatTriangle& triangle, const Test& test) const {
        return search(triangle, test, 0, static_cast<std::uint32_t>(order_.size()));
    }

private:
    struct Subtree {
        FlatBox box;
        std::uint32_t remaining = 0;
    };

    void build(const FlatOutline& outline, std::uint32_t begin, std::uint32_t end) {
        if (begin == end) return;
        FlatBox box;
        for (std::uint32_t i = begin; i < end; ++i) box.add(outline[order_[i]]);
        const int axis = box.max[1] - box.min[1] > box.max[0] - box.min[0] ? 1 : 0;
        const std::uint32_t middle = std::midpoint(begin, end);
        std::nth_element(order_.begin() + begin, order_.begin() + middle, order_.begin() + end,
                         [&](std::uint32_t a, std::uint32_t b) {
                             return std::pair(outline[a][axis], a) < std::pair(outline[b][axis], b);
                         });
        place_[order_[middle]] = middle;
        subtrees_[middle] = {box, end - begin};
        build(outline, begin, middle);
        build(outline, middle + 1, end);
    }

    template <class Test>
    [[nodiscard]] bool search(const FlatTriangle& triangle, const Test& test, std::uint32_t begin,
                              std::uint32_t end) const {
        if (begin == end) return false;
        const std::uint32_t middle = std::midpoint(begin, end);
        if (subtrees_[middle].remaining == 0 || !may_touch(subtrees_[middle].box, triangle)) return false;
        return test(order_[middle]) || search(triangle, test, begin, middle) || search(triangle, test, middle + 1, end);
    }

    std::vector<std::uint32_t> order_;
    std::vector<std::uint32_t> place_;
    std::vector<Subtree> subtrees_;
};

class EarClipper {
public:
    /// The triangles get positions in the outline, not vertex numbers. Each corner that an ear is tested against
    /// costs one of `budget`, and the search for ears ends when that is spent.
    EarClipper(const FlatOutline& outline, double slack, std::int64_t& budget,
               std::span<std::array<std::uint32_t, 3>> triangles)
        : slack_(slack), budget_(budget), tree_(outline, slack), triangles_(triangles) {
        const std::uint32_t size = outline.size();
        ring_.reserve(size);
        for (std::uint32_t i = 0; i < size; ++i) ring_.push_back({outline[i], (i + size - 1) % size, (i + 1) % size});
    }

    bool run() {
        // One round is enough unless the outline touches itself, when a clip may free a corner far away.
        constexpr int most_rounds = 8;
        for (int round = 0; round < most_rounds && !done() && budget_ > 0; ++round) clip_ears();
        bool all_face_front = true;
        while (!done()) {
            const std::uint32_t corner = ring_[survivor_].next;
            const auto [a, b, c] = ear_at(corner);
            all_face_front = all_face_front && side_of(a, b, c, slack_) >= 0;
            clip(corner);
        }
        return all_face_front;
    }

private:
    struct Corner {
        FlatPoint point{};
        std::uint32_t previous = 0;
        std::uint32_t next = 0;
        std::uint32_t ticket = 0;  ///< Only the queue's entry with this ticket counts.
        bool clipped = false;
    };

    [[nodiscard]] bool done() const { return written_ == triangles_.size(); }

    [[nodiscard]] FlatTriangle ear_at(std::uint32_t corner) const {
        return {ring_[ring_[corner].previous].point, ring_[corner].point, ring_[ring_[corner].next].point};
    }

    void clip_ears() {
        std::uint32_t corner = survivor_;
        do {
            enqueue(corner);
            corner = ring_[corner].next;
        } while (corner != survivor_);
        while (!queue_.empty() && !done() && budget_ > 0) {
            const auto [tip, ticket] = queue_.front();
            queue_.pop_front();
            if (ticket != ring_[tip].ticket || !is_ear(tip)) continue;
            clip(tip);
            enqueue(ring_[tip].previous);
            enqueue(ring_[tip].next);
        }
    }

    /// Folds are clipped first, since they hide which side is inside. Other ears join the back of the queue,
    /// which keeps triangles small.
    void enqueue(std::uint32_t corner) {
        const auto [a, b, c] = ear_at(corner);
        queue_.emplace(folds_back(a, b, c, slack_) ? queue_.begin() : queue_.end(), corner, ++ring_[corner].ticket);
    }

    [[nodiscard]] bool is_ear(std::uint32_t tip) const {
        const FlatTriangle ear = ear_at(tip);
        if (side_of(ear[0], ear[1], ear[2], slack_) <= 0) return folds_back(ear[0], ear[1], ear[2], slack_);
        return !tree_.any_near(ear, [&](std::uint32_t other) {
            --budget_;
            const bool own = other == tip || other == ring_[tip].previous || other == ring_[tip].next;
            return !own && !ring_[other].clipped && intrudes(ring_[other], ear);
        });
    }

    [[nodiscard]] bool intrudes(const Corner& corner, const FlatTriangle& ear) const {
        const auto sides_of = [&](const FlatPoint& p) {
            return std::array{side_of(ear[0], ear[1], p, slack_), side_of(ear[1], ear[2], p, slack_),
                              side_of(ear[2], ear[0], p, slack_)};
        };
        const std::array sides = sides_of(corner.point);
        if (std::ranges::min(sides) < 0) return false;
        if (sides[0] > 0 && sides[1] > 0) return true;
        // The corner is on the ear's two outline edges, as the far side of a bridge is, so its own edges decide.
        const auto leads_inside = [&](std::uint32_t neighbour) {
            const std::array beyond = sides_of(ring_[neighbour].point);
            return (sides[0] > 0 || beyond[0] > 0) && (sides[1] > 0 || beyond[1] > 0) &&
                   (sides[2] > 0 || beyond[2] > 0);
        };
        return leads_inside(corner.previous) || leads_inside(corner.next);
    }

    void clip(std::uint32_t tip) {
        Corner& corner = ring_[tip];
        triangles_[written_++] = {corner.previous, tip, corner.next};
        corner.clipped = true;
        ring_[corner.previous].next = corner.next;
        ring_[corner.next].previous = corner.previous;
        survivor_ = corner.previous;
        tree_.remove(tip);
    }

    std::vector<Corner> ring_;
    double slack_;
    std::int64_t& budget_;
    CornerTree tree_;
    std::deque<std::pair<std::uint32_t, std::uint32_t>> queue_;
    std::span<std::array<std::uint32_t, 3>> triangles_;
    std::size_t written_ = 0;
    std::uint32_t survivor_ = 0;
};

}  // namespace

bool triangulate(std::span<const Vec3> vertices, std::span<const std::uint32_t> corners,
                 std::span<std::array<std::uint32_t, 3>> triangles, TriangulationEffort& effort) {
    // A larger fan is made of slivers that each cross the whole polygon, and are slow to voxelise.
    constexpr std::size_t largest_fan = 32;
    const FlatOutline outline(vertices, corners);
    if (corners.size() <= largest_fan && outline.is_fan()) {
        for (std::size_t i = 0; i < triangles.size(); ++i) triangles[i] = {corners[0], corners[i + 1], corners[i + 2]};
        return true;
    }
    // An outline that was drawn to touch itself may just cross itself once it is rounded, so slack is tried next.
    FlatBox box;
    for (std::uint32_t i = 0; i < outline.size(); ++i) box.add(outline[i]);
    const double extent = std::max(box.max[0] - box.min[0], box.max[1] - box.min[1]);
    // Without a bound, a huge tangled outline would take quadratic time.
    std::int64_t& budget = effort.left;
    budget = std::min(std::max<std::int64_t>(budget, 0) + TriangulationEffort::per_corner * outline.size(),
                      TriangulationEffort::most);
    const bool exact = std::ranges::any_of(std::array{0.0, 1e-8, 1e-6, 1e-4}, [&](double share) {
        return budget > 0 && EarClipper(outline, share * extent, budget, triangles).run();
    });
    for (auto& triangle : triangles) triangle = {corners[triangle[0]], corners[triangle[1]], corners[triangle[2]]};
    return exact;
}

}  // namespace nav::detail

#include "authoring/bake/ground/floor_spans.h"

#include <numbers>
#include <tuple>
#include <utility>

#include "geometry/distance.h"
#include "geometry/trigonometry.h"

namespace nav::detail {
namespace {

/// A step or a ceiling that is at its limit but for the rounding of a file's numbers is within it, by this many voxels.
constexpr double limit_tolerance = 2e-3;
/// A triangle that ends on the side of a column, to within this, is not in the column beyond.
constexpr double column_tolerance = 1e-4;

/// A triangle is cut this far beyond the sides of a row or a column.
constexpr double cut_margin = 2 * column_tolerance;

struct HeightRange {
    double lowest = Bounds::infinity;
    double highest = -Bounds::infinity;

    void add(double height) {
        lowest = std::min(lowest, height);
        highest = std::max(highest, height);
    }
};

/// Returns the first and the last column of a stack and its halo that a range reaches into.
inline std::pair<int, int> columns_between(double from, double to) {
    const auto column_of = [](double at) {
        constexpr int before = 1 + ground_halo;
        return static_cast<int>(std::min(std::max(0.0, at + before), 2.0 * before + tile_size)) - before;
    };
    const int first = column_of(from + column_tolerance);
    const int last = std::max(first, column_of(to - column_tolerance));
    return {std::max(first, -ground_halo), std::min(last, tile_size + ground_halo - 1)};
}

/// An edge of a triangle, from its end in the lower row. A point's y is across the rows.
class RisingEdge {
public:
    RisingEdge(const Vec3& from, const Vec3& to)
        : from_(from), to_(to), per_row_(to.y > from.y ? (to - from) * (1 / (to.y - from.y)) : Vec3{}) {}

    /// These two differ only for an edge along a row, of which they give the first and the last point.
    [[nodiscard]] Vec3 first_at(double y) const { return y <= from_.y ? from_ : within(y); }
    [[nodiscard]] Vec3 last_at(double y) const { return y >= to_.y ? to_ : first_at(y); }

private:
    [[nodiscard]] Vec3 within(double y) const { return y >= to_.y ? to_ : from_ + per_row_ * (y - from_.y); }

    Vec3 from_;
    Vec3 to_;
    Vec3 per_row_;
};

/// A triangle's edges, with its corners sorted across the rows.
struct RowOutline {
    static RowOutline of(Triangle triangle) {
        auto& [a, b, c] = triangle;
        if (b.y < a.y) std::swap(a, b);
        if (c.y < b.y) std::swap(b, c);
        if (b.y < a.y) std::swap(a, b);
        return {triangle, {a, c}, {a, b}, {b, c}};
    }

    Triangle corners;
    RisingEdge whole;
    RisingEdge lower;
    RisingEdge upper;
};

}  // namespace

/// The part of a triangle in one row of columns, seen along the other level axis.
class FloorSpans::RowStrip {
public:
    /// The triangle must reach into the row.
    void cut(const RowOutline& outline, int row) {
        const double front = row - cut_margin;
        const double back = row + 1 + cut_margin;
        const Vec3& middle = outline.corners.b;
        const Vec3 short_front = middle.y < front ? outline.upper.first_at(front) : outline.lower.last_at(front);
        const Vec3 short_back = middle.y > back ? outline.lower.last_at(back) : outline.upper.first_at(back);
        const bool has_middle = front <= middle.y && middle.y <= back;
        const std::array corners{outline.whole.first_at(front), short_front, has_middle ? middle : short_front,
                                 short_back, outline.whole.last_at(back)};
        first_x_ = Bounds::infinity;
        last_x_ = -Bounds::infinity;
        heights_ = {};
        for (std::size_t i = 0; i < corner_count; ++i) {
            x_[i] = corners[i].x;
            height_[i] = corners[i].z;
            first_x_ = std::min(first_x_, corners[i].x);
            last_x_ = std::max(last_x_, corners[i].x);
            heights_.add(corners[i].z);
        }
        // The strip reaches a little beyond its row, which must not take a slanting edge into one more column.
        const double slack = std::min(4 * column_tolerance, (last_x_ - first_x_) / 2);
        columns_ = columns_between(first_x_ + slack, last_x_ - slack);
    }

    /// Returns the first column and the last.
    [[nodiscard]] std::pair<int, int> columns() const { return columns_; }
    [[nodiscard]] const HeightRange& heights() const { return heights_; }

    [[nodiscard]] HeightRange heights_in(int column) const {
        const double left = column - cut_margin;
        const double right = column + 1 + cut_margin;
        if (left <= first_x_ && last_x_ <= right) return heights_;
        HeightRange range;
        for (std::size_t i = 0, before = corner_count - 1; i < corner_count; before = i++) {
            if (left <= x_[i] && x_[i] <= right) range.add(height_[i]);
            const auto height_at = [&](double x) {
                return height_[i] + (height_[before] - height_[i]) * ((x - x_[i]) / (x_[before] - x_[i]));
            };
            if ((x_[i] < left) != (x_[before] < left)) range.add(height_at(left));
            if ((x_[i] > right) != (x_[before] > right)) range.add(height_at(right));
        }
        return range;
    }

private:
    /// Some of the corners may be in one place.
    static constexpr std::size_t corner_count = 5;

    double first_x_ = Bounds::infinity;
    double last_x_ = -Bounds::infinity;
    HeightRange heights_;
    std::pair<int, int> columns_;
    std::array<double, corner_count> x_{};
    std::array<double, corner_count> height_{};
};

FloorSpans::FloorSpans(std::span<const Triangle* const> triangles, const AgentProfile& agent, const Voxel& corner)
    : step_(agent.walk.value().step / agent.voxel_size + limit_tolerance),
      headroom_((agent.walk.value().height + agent.clearance) / agent.voxel_size - limit_tolerance) {
    const int up = up_axis_of(agent);
    const double steepest_cosine = sine_and_cosine((agent.walk.value().slope + 0.01) * std::numbers::pi / 180).cosine;
    const auto local = [&](const Vec3& point) {
        const Vec3 at = point / agent.voxel_size;
        return Vec3{at.x - corner[0], at[3 - up] - corner[3 - up], at[up]};
    };
    fragments_.reserve(std::size_t{3} * side * side);
    planes_.reserve(triangles.size());
    std::array<RowStrip, side> strips;
    for (const Triangle* triangle : triangles)
        add_triangle({local(triangle->a), local(triangle->b), local(triangle->c)}, steepest_cosine, strips);
    spans_.reserve(std::size_t{2} * side * side);
    std::vector<const Fragment*> walkable;
    for (int row = -ground_halo; row < tile_size + ground_halo; ++row) {
        for (int x = -ground_halo; x < tile_size + ground_halo; ++x) {
            if (const Column& column = columns_[column_at(x, row)]; column.walkable != no_fragment) {
                list_walkable(column, walkable);
                add_floors(walkable, x, row);
            }
            first_span_[column_at(x, row) + 1] = static_cast<std::uint32_t>(spans_.size());
        }
    }
}

/// A triangle can be stood on from either side, as it obstructs from either.
void FloorSpans::add_triangle(const Triangle& local, double steepest_cosine, std::span<RowStrip> strips) {
    const Bounds box = bounds_of(local);
    const auto [first_row, last_row] = columns_between(box.min.y, box.max.y);
    if (first_row > last_row || box.max.x < -ground_halo - 1 || box.min.x > tile_size + ground_halo + 1) return;
    const Vec3 normal = normal_of(local);
    const bool is_walkable = normal.z != 0 && std::abs(normal.z) >= steepest_cosine * length(normal);
    // The plane of a nearly upright triangle says little about its heights within a column.
    const bool is_upright = !is_walkable && !(std::abs(normal.x) + std::abs(normal.y) < 3 * std::abs(normal.z));
    const Plane plane = is_upright ? Plane{} : Plane{local, -normal.x / normal.z, -normal.y / normal.z};
    const double spread = plane.spread;
    const auto number = static_cast<std::uint32_t>(planes_.size());
    if (is_walkable) planes_.push_back(plane);

    auto count = static_cast<std::uint32_t>(fragments_.size());
    const RowOutline outline = RowOutline::of(local);
    // All the strips are cut first, so that the processor can overlap that work.
    for (int row = first_row; row <= last_row; ++row) strips[row - first_row].cut(outline, row);
    for (int row = first_row; row <= last_row; ++row) {
        const RowStrip& strip = strips[row - first_row];
        const auto held = [range = strip.heights()](double height) {
            return std::min(std::max(height, range.lowest), range.highest);
        };
        for (auto [x, last] = strip.columns(); x <= last; ++x) {
            const double middle = plane.height_at(x + 0.5, row + 0.5);
            const auto [lowest, highest] =
                is_upright ? strip.heights_in(x) : HeightRange{held(middle - spread), held(middle + spread)};
            Column& column = columns_[column_at(x, row)];
            if (!is_walkable && (lowest > highest || join_steep(column.steep, lowest, highest))) continue;
            std::uint32_t& list = is_walkable ? column.walkable : column.steep;
            fragments_.push_back({lowest, highest, number, std::exchange(list, count++)});
        }
    }
}

/// Steep fragments only obstruct, so those that overlap can be one. Most of a wall then leaves one in each column.
inline bool FloorSpans::join_steep(std::uint32_t list, double lowest, double highest) {
    if (list == no_fragment) return false;
    Fragment& first = fragments_[list];
    if (lowest > first.highest || first.lowest > highest) return false;
    first.lowest = std::min(first.lowest, lowest);
    first.highest = std::max(first.highest, highest);
    return true;
}

inline void FloorSpans::list_walkable(const Column& column, std::vector<const Fragment*>& walkable) const {
    // Ties go by the planes, so that the order of the triangles changes nothing.
    const auto is_higher = [&](const Fragment* a, const Fragment* b) {
        if (a->highest != b->highest) return a->highest > b->highest;
        if (a->lowest != b->lowest) return a->lowest > b->lowest;
        const auto key = [&](const Fragment* fragment) {
            const Plane& plane = planes_[fragment->plane];
            return std::tuple(plane.slope_along, plane.slope_across, plane.height_at(0, 0), ~fragment->plane);
        };
        return key(a) > key(b);
    };
    walkable.clear();
    for (std::uint32_t i = column.walkable; i != no_fragment; i = fragments_[i].next)
        walkable.push_back(&fragments_[i]);
    // Most columns have one or two, for which a call of the sort costs more than the sorting.
    if (walkable.size() == 2 && is_higher(walkable[1], walkable[0])) std::swap(walkable[0], walkable[1]);
    if (walkable.size() > 2) std::sort(walkable.begin(), walkable.end(), is_higher);
}

inline void FloorSpans::add_floors(std::span<const Fragment* const> walkable, int x, int row) {
    double ceiling = Bounds::infinity;
    double last_floor = Bounds::infinity;
    bool has_room = false;
    auto above = walkable.begin();
    auto top = above;
    for (auto next = above; next != walkable.end(); ++next) {
        const Fragment& fragment = **next;
        if (last_floor - fragment.highest <= step_) {
            if (has_room) spans_.back().beneath = std::min(spans_.back().beneath, fragment.lowest);
            continue;
        }
        if (has_room && last_floor - fragment.highest <= 2 * step_ && spans_.back().beneath < spans_.back().lowest - 1)
            spans_.back().has_hole = !fill_column({top, next}, x, row);
        top = next;
        last_floor = fragment.highest;
        for (; (*above)->highest > last_floor + step_; ++above) ceiling = std::min(ceiling, (*above)->lowest);
        has_room = ceiling >= last_floor + headroom_ && !obstructs(columns_[column_at(x, row)].steep, last_floor);
        if (!has_room) continue;
        const Plane& plane = planes_[fragment.plane];
        spans_.push_back({fragment.lowest, fragment.highest, fragment.lowest, plane.height_at(x + 0.5, row + 0.5),
                          plane.spread, plane.rounded_along, plane.rounded_across});
    }
}

/// Whether the fragments cover the column, as far as points along its sides show.
bool FloorSpans::fill_column(std::span<const Fragment* const> fragments, int x, int row) const {
    constexpr int parts = 8;
    constexpr double rim = 0.01;
    const auto is_covered = [&](double along, double across) {
        const Vec3 point{x + std::clamp(along, rim, 1 - rim), row + std::clamp(across, rim, 1 - rim), 0};
        return std::ranges::any_of(fragments, [&](const Fragment* fragment) {
            const auto& [a, b, c] = planes_[fragment->plane].corners;
            const auto [least, most] =
                std::minmax({cross(b - a, point - a).z, cross(c - b, point - b).z, cross(a - c, point - c).z});
            return least >= 0 || most <= 0;
        });
    };
    for (int part = 0; part <= parts; ++part) {
        const double share = static_cast<double>(part) / parts;
        if (!is_covered(share, 0) || !is_covered(share, 1) || !is_covered(0, share) || !is_covered(1, share))
            return false;
    }
    return true;
}

bool FloorSpans::obstructs(std::uint32_t list, double height) const {
    for (std::uint32_t i = list; i != no_fragment; i = fragments_[i].next) {
        if (fragments_[i].highest > height + step_ && fragments_[i].lowest < height + headroom_) return true;
    }
    return false;
}

bool FloorSpans::is_open(int x, int row, double height) const {
    const Column& column = columns_[column_at(x, row)];
    return !obstructs(column.walkable, height) && !obstructs(column.steep, height);
}

}  // namespace nav::detail

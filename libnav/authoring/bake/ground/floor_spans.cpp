#include "authoring/bake/ground/floor_spans.h"

#include <numbers>
#include <numeric>

#include "geometry/distance.h"
#include "geometry/trigonometry.h"

namespace nav::detail {
namespace {

/// A step or a ceiling that is at its limit but for the rounding of a file's numbers is within it, by this many voxels.
constexpr double limit_tolerance = 2e-3;
/// A triangle that ends on the side of a column, to within this, is not in the column beyond.
constexpr double column_tolerance = 1e-4;

/// What is left of a triangle that has been cut by at most four planes.
struct CutTriangle {
    std::array<Vec3, 8> corners;
    std::size_t count = 0;

    /// Returns the part whose coordinate along the axis, times `sense`, is at least that of `limit`.
    template <int axis>
    [[nodiscard]] CutTriangle beyond(double limit, double sense) const {
        CutTriangle part;
        for (std::size_t i = 0; i < count && part.count + 2 <= corners.size(); ++i) {
            const Vec3& from = corners[i];
            const Vec3& to = corners[i + 1 == count ? 0 : i + 1];
            const double inside = (from[axis] - limit) * sense;
            const double next = (to[axis] - limit) * sense;
            if (inside >= 0) part.corners[part.count++] = from;
            if ((inside < 0) != (next < 0)) part.corners[part.count++] = lerp(from, to, inside / (inside - next));
        }
        return part;
    }

    template <int axis>
    [[nodiscard]] CutTriangle within(int column) const {
        return beyond<axis>(column - 2 * column_tolerance, 1)
            .template beyond<axis>(column + 1 + 2 * column_tolerance, -1);
    }

    [[nodiscard]] Bounds bounds() const {
        Bounds box;
        for (const Vec3& corner : std::span(corners).first(count)) box.add(corner);
        return box;
    }
};

/// Returns the first and the last column of a stack and its halo that a range reaches into.
std::pair<int, int> columns_between(double from, double to) {
    const int first = floor_to_lattice(from + column_tolerance);
    const int last = std::max(first, floor_to_lattice(to - column_tolerance));
    return {std::max(first, -ground_halo), std::min(last, tile_size + ground_halo - 1)};
}

}  // namespace

FloorSpans::FloorSpans(std::span<const Triangle* const> triangles, const AgentProfile& agent, const Voxel& corner)
    : step_(agent.walk.value().step / agent.voxel_size + limit_tolerance),
      headroom_((agent.walk.value().height + agent.clearance) / agent.voxel_size - limit_tolerance) {
    const int up = up_axis_of(agent);
    const double steepest_cosine = sine_and_cosine((agent.walk.value().slope + 0.01) * std::numbers::pi / 180).cosine;
    const auto local = [&](const Vec3& point) {
        const Vec3 at = point / agent.voxel_size;
        return Vec3{at.x - corner[0], at[3 - up] - corner[3 - up], at[up]};
    };
    fragments_.reserve(std::size_t{2} * side * side);
    for (const Triangle* triangle : triangles)
        add_triangle({local(triangle->a), local(triangle->b), local(triangle->c)}, steepest_cosine);
    sort_fragments();
    first_span_.reserve(side * side + 1);
    first_span_.push_back(0);
    for (int row = -ground_halo; row < tile_size + ground_halo; ++row) {
        for (int x = -ground_halo; x < tile_size + ground_halo; ++x) add_floors(x, row);
    }
}

/// A triangle can be stood on from either side, as it obstructs from either.
void FloorSpans::add_triangle(const Triangle& local, double steepest_cosine) {
    const Vec3 normal = normal_of(local);
    const bool is_walkable = normal.z != 0 && std::abs(normal.z) >= steepest_cosine * length(normal);
    // The plane of a nearly upright triangle says little about its heights within a column.
    const bool is_upright = !is_walkable && !(std::abs(normal.x) + std::abs(normal.y) < 3 * std::abs(normal.z));
    const Plane plane = is_upright ? Plane{} : Plane{local, -normal.x / normal.z, -normal.y / normal.z};
    const double spread = (std::abs(plane.slope_along) + std::abs(plane.slope_across)) / 2;
    const std::int32_t number = is_walkable ? static_cast<std::int32_t>(planes_.size()) : -1;
    if (is_walkable) planes_.push_back(plane);

    const CutTriangle whole{{local.a, local.b, local.c}, 3};
    const Bounds box = whole.bounds();
    for (auto [row, last_row] = columns_between(box.min.y, box.max.y); row <= last_row; ++row) {
        const CutTriangle strip = whole.within<1>(row);
        const Bounds range = strip.bounds();
        if (range.empty()) continue;
        // The strip reaches a little beyond its row, which must not take a slanting edge into one more column.
        const double slack = std::min(4 * column_tolerance, (range.max.x - range.min.x) / 2);
        for (auto [x, last] = columns_between(range.min.x + slack, range.max.x - slack); x <= last; ++x) {
            if (is_upright) {
                const Bounds part = strip.within<0>(x).bounds();
                if (!part.empty()) fragments_.push_back({part.min.z, part.max.z, number, column_at(x, row)});
                continue;
            }
            const double middle = plane.height_at(x + 0.5, row + 0.5);
            fragments_.push_back({std::clamp(middle - spread, range.min.z, range.max.z),
                                  std::clamp(middle + spread, range.min.z, range.max.z), number, column_at(x, row)});
        }
    }
}

void FloorSpans::sort_fragments() {
    first_fragment_.assign(side * side + 2, 0);
    for (const Fragment& fragment : fragments_) ++first_fragment_[fragment.column + 2];
    std::partial_sum(first_fragment_.begin(), first_fragment_.end(), first_fragment_.begin());
    std::vector<Fragment> sorted(fragments_.size());
    for (const Fragment& fragment : fragments_) sorted[first_fragment_[fragment.column + 1]++] = fragment;
    fragments_ = std::move(sorted);
    // Ties go by the planes, so that the order of the triangles changes nothing.
    const auto is_higher = [&](const Fragment& a, const Fragment& b) {
        if (a.highest != b.highest || a.lowest != b.lowest)
            return std::tie(a.highest, a.lowest) > std::tie(b.highest, b.lowest);
        if (a.plane < 0 || b.plane < 0) return a.plane >= 0 && b.plane < 0;
        const auto key = [](const Plane& plane) {
            return std::tuple(plane.slope_along, plane.slope_across, plane.height_at(0, 0));
        };
        return key(planes_[a.plane]) > key(planes_[b.plane]);
    };
    for (std::size_t column = 0; column + 2 < first_fragment_.size(); ++column) {
        if (first_fragment_[column + 1] - first_fragment_[column] > 1)
            std::sort(fragments_.begin() + first_fragment_[column], fragments_.begin() + first_fragment_[column + 1],
                      is_higher);
    }
}

void FloorSpans::add_floors(int x, int row) {
    const std::uint32_t column = column_at(x, row);
    const Fragment* above = fragments_.data() + first_fragment_[column];
    const Fragment* const end = fragments_.data() + first_fragment_[column + 1];
    double ceiling = Bounds::infinity;
    double last_floor = Bounds::infinity;
    bool has_room = false;
    const Fragment* top = above;
    for (const Fragment* fragment = above; fragment != end; ++fragment) {
        if (fragment->plane < 0) continue;
        if (last_floor - fragment->highest <= step_) {
            if (has_room) spans_.back().beneath = std::min(spans_.back().beneath, fragment->lowest);
            continue;
        }
        if (has_room && last_floor - fragment->highest <= 2 * step_ && spans_.back().beneath < spans_.back().lowest - 1)
            spans_.back().has_hole = !fill_column({top, fragment}, x, row);
        top = fragment;
        last_floor = fragment->highest;
        for (; above->highest > last_floor + step_; ++above) ceiling = std::min(ceiling, above->lowest);
        has_room = ceiling >= last_floor + headroom_;
        if (!has_room) continue;
        const Plane& plane = planes_[fragment->plane];
        spans_.push_back({fragment->lowest, fragment->highest, fragment->lowest, plane.height_at(x + 0.5, row + 0.5),
                          plane.slope_along, plane.slope_across});
    }
    first_span_.push_back(static_cast<std::uint32_t>(spans_.size()));
}

/// Whether the walkable ones among the fragments cover the column, as far as points along its sides show.
bool FloorSpans::fill_column(std::span<const Fragment> fragments, int x, int row) const {
    constexpr int parts = 8;
    constexpr double rim = 0.01;
    const auto is_covered = [&](double along, double across) {
        const Vec3 point{x + std::clamp(along, rim, 1 - rim), row + std::clamp(across, rim, 1 - rim), 0};
        return std::ranges::any_of(fragments, [&](const Fragment& fragment) {
            if (fragment.plane < 0) return false;
            const auto& [a, b, c] = planes_[fragment.plane].corners;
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

/// A diagonal may pass two edges of a stair, so it counts from the lower tread of a column that has two.
const FloorSpan* FloorSpans::joined(const FloorSpan& span, int x, int row, bool is_diagonal) const {
    const auto bottom = is_diagonal ? &FloorSpan::beneath : &FloorSpan::lowest;
    for (const FloorSpan& other : in(x, row)) {
        if (span.*bottom - other.highest <= step_ && other.*bottom - span.highest <= step_) return &other;
    }
    return nullptr;
}

bool FloorSpans::is_open(int x, int row, double height) const {
    const std::uint32_t column = column_at(x, row);
    return std::none_of(
        fragments_.begin() + first_fragment_[column], fragments_.begin() + first_fragment_[column + 1],
        [&](const Fragment& one) { return one.highest > height + step_ && one.lowest < height + headroom_; });
}

}  // namespace nav::detail

#include "support/reference.h"

#include <algorithm>
#include <cmath>

namespace nav::test {
namespace {

// Each candidate below is the distance between two points of the shapes, so a badly conditioned one can only be too
// large, and then another one wins.

double squared(const Vec3& v) {
    return dot(v, v);
}

double point_to_segment(const Vec3& p, const Vec3& a, const Vec3& b) {
    const double span = squared(b - a);
    const double t = span > 0 ? std::clamp(dot(p - a, b - a) / span, 0.0, 1.0) : 0;
    return squared(a + (b - a) * t - p);
}

double segment_to_segment(const Vec3& p, const Vec3& q, const Vec3& a, const Vec3& b) {
    double best = std::min(
        {point_to_segment(p, a, b), point_to_segment(q, a, b), point_to_segment(a, p, q), point_to_segment(b, p, q)});
    const Vec3 normal = cross(q - p, b - a);
    if (squared(normal) > 0) {
        const double t = dot(cross(a - p, b - a), normal) / squared(normal);
        if (t > 0 && t < 1) best = std::min(best, point_to_segment(p + (q - p) * t, a, b));
    }
    return best;
}

bool segment_meets(const Bounds& box, const Vec3& a, const Vec3& b) {
    double enter = 0;
    double leave = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const double step = b[axis] - a[axis];
        if (step == 0) {
            if (a[axis] < box.min[axis] || a[axis] > box.max[axis]) return false;
            continue;
        }
        const double low = (box.min[axis] - a[axis]) / step;
        const double high = (box.max[axis] - a[axis]) / step;
        enter = std::max(enter, std::min(low, high));
        leave = std::min(leave, std::max(low, high));
    }
    return enter <= leave;
}

double box_to_box(const Bounds& a, const Bounds& b) {
    Vec3 gap;
    for (int axis = 0; axis < 3; ++axis) {
        gap[axis] = std::max({0.0, a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]});
    }
    return squared(gap);
}

Bounds box_around(std::initializer_list<Vec3> points) {
    Bounds box;
    for (const Vec3& point : points) box.add(point);
    return box;
}

template <class Visit>
void for_each_cell(const Cell& first, const Cell& last, const Visit& visit) {
    for (std::int32_t z = first[2]; z <= last[2]; ++z) {
        for (std::int32_t y = first[1]; y <= last[1]; ++y) {
            for (std::int32_t x = first[0]; x <= last[0]; ++x) visit(Cell{x, y, z});
        }
    }
}

/// The ends of a segment, where it crosses lattice planes, and a point between each two of those, in order.
std::vector<Vec3> lattice_samples(const Vec3& a, const Vec3& b, double voxel_size) {
    std::vector<double> cuts{0, 1};
    for (int axis = 0; axis < 3; ++axis) {
        const auto first = std::llround(std::floor(std::min(a[axis], b[axis]) / voxel_size)) + 1;
        const auto end = std::llround(std::ceil(std::max(a[axis], b[axis]) / voxel_size));
        for (auto plane = first; plane < end; ++plane) {
            cuts.push_back((static_cast<double>(plane) * voxel_size - a[axis]) / (b[axis] - a[axis]));
        }
    }
    std::ranges::sort(cuts);
    std::vector<Vec3> samples{a};
    for (std::size_t i = 1; i < cuts.size(); ++i) {
        samples.push_back(a + (b - a) * ((cuts[i - 1] + cuts[i]) / 2));
        samples.push_back(a + (b - a) * cuts[i]);
    }
    return samples;
}

}  // namespace

double squared_distance(const Vec3& point, const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    double best =
        std::min({point_to_segment(point, a, b), point_to_segment(point, b, c), point_to_segment(point, c, a)});
    const Vec3 normal = cross(b - a, c - a);
    if (squared(normal) > 0) {
        const double u = dot(cross(point - a, c - a), normal) / squared(normal);
        const double v = dot(cross(b - a, point - a), normal) / squared(normal);
        if (u >= 0 && v >= 0 && u + v <= 1) best = std::min(best, squared(a + (b - a) * u + (c - a) * v - point));
    }
    return best;
}

double squared_distance(const Vec3& from, const Vec3& to, const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    double best =
        std::min({squared_distance(from, triangle), squared_distance(to, triangle), segment_to_segment(from, to, a, b),
                  segment_to_segment(from, to, b, c), segment_to_segment(from, to, c, a)});
    const Vec3 normal = cross(b - a, c - a);
    const double before = dot(from - a, normal);
    const double after = dot(to - a, normal);
    if (before * after < 0) {
        best = std::min(best, squared_distance(from + (to - from) * (before / (before - after)), triangle));
    }
    return best;
}

bool is_parted(std::span<const Triangle> triangles, const Vec3& from, const Vec3& to) {
    return std::ranges::any_of(triangles, [&](const Triangle& triangle) {
        // Most triangles are far from the line, which is quick to tell.
        const double size = squared(triangle.b - triangle.a) + squared(triangle.c - triangle.a);
        return point_to_segment(triangle.a, from, to) <= size + 1e-9 && squared_distance(from, to, triangle) < 1e-18;
    });
}

double squared_distance(const Bounds& box, const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    if (segment_meets(box, a, b) || segment_meets(box, b, c) || segment_meets(box, c, a)) return 0;
    // What remains is a corner of the triangle against the box, or an edge of the box against the triangle.
    double best = std::min({box_to_box(box, {a, a}), box_to_box(box, {b, b}), box_to_box(box, {c, c})});
    for (int axis = 0; axis < 3; ++axis) {
        for (int side = 0; side < 4; ++side) {
            Vec3 from = box.min;
            if ((side & 1) != 0) from[(axis + 1) % 3] = box.max[(axis + 1) % 3];
            if ((side & 2) != 0) from[(axis + 2) % 3] = box.max[(axis + 2) % 3];
            Vec3 to = from;
            to[axis] = box.max[axis];
            best = std::min(best, squared_distance(from, to, triangle));
        }
    }
    // The gap to the triangle's bounds is a lower limit with no rounding in it, which keeps a tie a tie.
    return std::max(best, box_to_box(box, box_around({a, b, c})));
}

double clearance_of(std::span<const Vec3> points, std::span<const Triangle> triangles, double limit) {
    double best = limit * limit;
    for (const Triangle& triangle : triangles) {
        const Bounds reach = box_around({triangle.a, triangle.b, triangle.c}).grown(2 * limit);
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec3& from = points[i == 0 ? 0 : i - 1];
            if (reach.overlaps(box_around({from, points[i]})) && segment_meets(reach, from, points[i])) {
                best = std::min(best, squared_distance(from, points[i], triangle));
            }
        }
    }
    return std::sqrt(best);
}

Grid::Grid(const Bounds& volume, double voxel_size) : voxel_size_(voxel_size) {
    std::size_t count = 1;
    for (int axis = 0; axis < 3; ++axis) {
        first_[axis] = static_cast<std::int32_t>(std::ceil(volume.min[axis] / voxel_size - 0.5));
        extent_[axis] = static_cast<std::int32_t>(std::floor(volume.max[axis] / voxel_size - 0.5)) - first_[axis] + 1;
        count *= extent_[axis];
    }
    blocked_.resize(count);
}

bool Grid::contains(const Cell& cell) const {
    for (int axis = 0; axis < 3; ++axis) {
        if (cell[axis] < first_[axis] || cell[axis] >= first_[axis] + extent_[axis]) return false;
    }
    return true;
}

std::size_t Grid::index_of(const Cell& cell) const {
    std::size_t index = 0;
    for (int axis = 2; axis >= 0; --axis) index = index * extent_[axis] + (cell[axis] - first_[axis]);
    return index;
}

Cell Grid::cell(std::size_t index) const {
    Cell result = first_;
    for (int axis = 0; axis < 3; ++axis) {
        result[axis] += static_cast<std::int32_t>(index % extent_[axis]);
        index /= extent_[axis];
    }
    return result;
}

Cell Grid::cell_at(const Vec3& point) const {
    Cell result{};
    for (int axis = 0; axis < 3; ++axis)
        result[axis] = static_cast<std::int32_t>(std::floor(point[axis] / voxel_size_));
    return result;
}

Bounds Grid::cube(const Cell& cell) const {
    const Vec3 corner{1.0 * cell[0], 1.0 * cell[1], 1.0 * cell[2]};
    return {corner * voxel_size_, (corner + Vec3{1, 1, 1}) * voxel_size_};
}

Vec3 Grid::centre(const Cell& cell) const {
    return Vec3{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5} * voxel_size_;
}

std::size_t Grid::blocked_count() const {
    return std::count(blocked_.begin(), blocked_.end(), true);
}

void Grid::block_near(std::span<const Triangle> triangles, double keep_out) {
    // A cube reaches between 0.5 and 0.867 of its size from its centre, which settles most voxels cheaply.
    const double surely_near = keep_out + 0.49 * voxel_size_;
    const double surely_far = keep_out + 0.87 * voxel_size_;
    // A tie on a slope, such as one of 3 in 4, can round either way.
    const double tie = keep_out * keep_out * (1 - 1e-12);
    for (const Triangle& triangle : triangles) {
        const Vec3 normal = cross(triangle.b - triangle.a, triangle.c - triangle.a);
        const double far_from_plane = surely_far * length(normal);
        const Bounds reach = box_around({triangle.a, triangle.b, triangle.c}).grown(keep_out + voxel_size_ / 2);
        for_each_cell(cell_at(reach.min), cell_at(reach.max), [&](const Cell& at) {
            if (blocked(at) || std::abs(dot(centre(at) - triangle.a, normal)) > far_from_plane) return;
            const double from_centre = std::sqrt(squared_distance(centre(at), triangle));
            if (from_centre > surely_far) return;
            if (from_centre < surely_near || squared_distance(cube(at), triangle) < tie) block(at);
        });
    }
}

std::vector<std::uint32_t> Grid::flood_fill() const {
    std::vector<std::uint32_t> labels(size());
    std::uint32_t label = 0;
    for (std::size_t seed = 0; seed < size(); ++seed) {
        if (blocked_[seed] || labels[seed] != 0) continue;
        labels[seed] = ++label;
        for (std::vector<Cell> open{cell(seed)}; !open.empty();) {
            const Cell at = open.back();
            open.pop_back();
            for (int face = 0; face < 6; ++face) {
                Cell next = at;
                next[face / 2] += face % 2 == 0 ? -1 : 1;
                if (blocked(next) || labels[index_of(next)] != 0) continue;
                labels[index_of(next)] = label;
                open.push_back(next);
            }
        }
    }
    return labels;
}

bool Grid::admits(std::span<const Vec3> points) const {
    std::vector<Cell> held;  // The free cells that the traveller may be in. Empty before the first sample.
    std::vector<Cell> touched;
    for (std::size_t i = 0; i < points.size(); ++i) {
        for (const Vec3& sample : lattice_samples(points[i == 0 ? 0 : i - 1], points[i], voxel_size_)) {
            const Bounds around = Bounds{sample, sample}.grown(1e-4 * voxel_size_);
            touched.clear();
            for_each_cell(cell_at(around.min), cell_at(around.max), [&](const Cell& at) {
                if (!blocked(at)) touched.push_back(at);
            });
            if (held.empty()) held = touched;
            std::erase_if(held, [&](const Cell& at) { return std::ranges::count(touched, at) == 0; });
            if (held.empty()) return false;
            for (std::size_t done = 0; done < held.size(); ++done) {
                for (const Cell& next : touched) {
                    int steps = 0;
                    for (int axis = 0; axis < 3; ++axis) steps += std::abs(next[axis] - held[done][axis]);
                    if (steps == 1 && std::ranges::count(held, next) == 0) held.push_back(next);
                }
            }
        }
    }
    return true;
}

}  // namespace nav::test

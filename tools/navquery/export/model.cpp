#include "navquery/export/model.h"

#include <numbers>

namespace nav::tools {
namespace {

/// Raises a value from 0.09 to 1 to the power 2.4, which is its square times the fifth root of that. Newton's method
/// finds the root, because the last bit of the C library's power function differs between systems.
double srgb_power(double value) {
    const double square = value * value;
    double root = 1;
    for (int step = 0; step < 12; ++step) root = (4 * root + square / (root * root * root * root)) / 5;
    return square * root;
}

}  // namespace

std::array<double, 3> Material::linear_colour() const {
    const auto channel = [&](int shift) {
        const double value = (srgb >> shift & 255) / 255.0;
        return value <= 0.04045 ? value / 12.92 : srgb_power((value + 0.055) / 1.055);
    };
    return {channel(16), channel(8), channel(0)};
}

Bounds ModelObject::bounds() const {
    Bounds all;
    for (const auto& [material, shapes] : parts) {
        for (const Quad& quad : shapes.quads) {
            for (const Vec3& corner : quad) all.add(corner);
        }
        for (const auto& [a, b, c] : shapes.triangles) {
            for (const Vec3& corner : {a, b, c}) all.add(corner);
        }
        for (const Segment& segment : shapes.segments) {
            for (const Vec3& end : segment) all.add(end);
        }
    }
    return all;
}

std::uint32_t Model::material(const Material& wanted) {
    const auto at = std::ranges::find(materials, wanted.name, &Material::name) - materials.begin();
    if (at == std::ssize(materials)) materials.push_back(wanted);
    return static_cast<std::uint32_t>(at);
}

std::uint64_t Model::triangle_count() const {
    std::uint64_t count = 0;
    for (const ModelObject& object : objects) {
        for (const auto& [material, shapes] : object.parts) count += 2 * shapes.quads.size() + shapes.triangles.size();
    }
    return count;
}

std::uint64_t Model::line_count() const {
    std::uint64_t count = 0;
    for (const ModelObject& object : objects) {
        for (const auto& [material, shapes] : object.parts) count += shapes.segments.size();
    }
    return count;
}

void add_box(Shapes& shapes, const Bounds& box) {
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const bool upper = face % 2 == 1;
        const int u = (axis + (upper ? 1 : 2)) % 3;
        const int v = 3 - axis - u;
        Vec3 first = box.min;
        if (upper) first[axis] = box.max[axis];
        Quad& quad = shapes.quads.emplace_back(Quad{first, first, first, first});
        quad[1][u] = quad[2][u] = box.max[u];
        quad[2][v] = quad[3][v] = box.max[v];
    }
}

void add_tube(Shapes& shapes, const Segment& segment, double radius) {
    const auto& [from, to] = segment;
    const Vec3 along = (to - from) / distance(from, to);
    const Vec3 across = cross(along, std::abs(along.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0});
    const Vec3 side = across * (radius / length(across));
    const Vec3 up = cross(along, side) * (std::numbers::sqrt3 / 2);
    const std::array<Vec3, 6> ring{side,      side * 0.5 + up,  up - side * 0.5,
                                   side * -1, side * -0.5 - up, side * 0.5 - up};
    const auto rim = [&](const Vec3& end, std::size_t i) { return end + ring.at(i % ring.size()); };
    for (std::size_t i = 0; i < ring.size(); ++i) {
        shapes.quads.push_back({rim(from, i), rim(from, i + 1), rim(to, i + 1), rim(to, i)});
        if (i % 3 != 0) continue;
        shapes.quads.push_back({rim(to, i), rim(to, i + 1), rim(to, i + 2), rim(to, i + 3)});
        shapes.quads.push_back({rim(from, i + 3), rim(from, i + 2), rim(from, i + 1), rim(from, i)});
    }
}

void convert_axes(Model& model, const Frame& axes) {
    const double metres = axes.unit / Frame::metre;
    const double mirror = axes.left_handed ? -1 : 1;
    const auto convert = [&](Vec3& p) {
        p = (axes.z_up ? Vec3{p.x, p.z, -mirror * p.y} : Vec3{mirror * p.x, p.y, p.z}) * metres;
    };
    for (ModelObject& object : model.objects) {
        for (auto& [material, shapes] : object.parts) {
            for (Segment& segment : shapes.segments) std::ranges::for_each(segment, convert);
            for (auto& [a, b, c] : shapes.triangles) {
                for (Vec3* corner : {&a, &b, &c}) convert(*corner);
                if (axes.left_handed) std::swap(b, c);
            }
            for (Quad& quad : shapes.quads) {
                std::ranges::for_each(quad, convert);
                if (axes.left_handed) std::swap(quad[1], quad[3]);
            }
        }
    }
}

}  // namespace nav::tools

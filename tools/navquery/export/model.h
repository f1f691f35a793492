#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "nav/contents.h"
#include "nav/geometry.h"

namespace nav::tools {

/// A flat face. Seen from its front, the corners run anticlockwise.
using Quad = std::array<Vec3, 4>;
using Segment = std::array<Vec3, 2>;

struct Material {
    std::string name;
    std::uint32_t srgb = 0;  ///< 0xRRGGBB.
    double opacity = 1;

    [[nodiscard]] std::array<double, 3> linear_colour() const;
};

/// What one object has in one material.
struct Shapes {
    std::vector<Quad> quads;
    std::vector<Segment> segments;
};

struct ModelObject {
    std::string name;
    /// By position in the model's materials.
    std::map<std::uint32_t, Shapes> parts;

    [[nodiscard]] Bounds bounds() const;
};

/// What an export holds, whatever its format.
struct Model {
    std::vector<Material> materials;
    /// None is empty.
    std::vector<ModelObject> objects;

    /// The position of the material of that name, which is added if it is new.
    std::uint32_t material(const Material& wanted);
    [[nodiscard]] std::uint64_t triangle_count() const;
    [[nodiscard]] std::uint64_t line_count() const;
};

/// The face of `box` that looks along an axis or, unless `upper`, against it.
Quad face_of(const Bounds& box, int axis, bool upper);
void add_box(Shapes& shapes, const Bounds& box);
/// A closed tube of six sides. The segment has a length.
void add_tube(Shapes& shapes, const Segment& segment, double radius);

/// From `axes` to metres, y up and right-handed. Fronts stay fronts.
void convert_axes(Model& model, const Frame& axes);

}  // namespace nav::tools

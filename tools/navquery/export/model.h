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
    std::vector<Triangle> triangles;
    std::vector<Segment> segments;
};

struct ModelObject {
    std::string name;
    /// The keys are indices into the model's materials.
    std::map<std::uint32_t, Shapes> parts;

    [[nodiscard]] Bounds bounds() const;
};

/// What an export holds, whatever its format.
struct Model {
    std::vector<Material> materials;
    /// Every object has at least one shape.
    std::vector<ModelObject> objects;

    /// Returns the index of the material of that name, and adds it if it is new.
    std::uint32_t material(const Material& wanted);
    [[nodiscard]] std::uint64_t triangle_count() const;
    [[nodiscard]] std::uint64_t line_count() const;
};

void add_box(Shapes& shapes, const Bounds& box);
/// Adds a closed tube of six sides. The segment's ends must differ.
void add_tube(Shapes& shapes, const Segment& segment, double radius);

/// Converts a model from `axes` to metres, y up and right-handed. Faces keep their fronts when it is mirrored.
void convert_axes(Model& model, const Frame& axes);

}  // namespace nav::tools

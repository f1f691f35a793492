#include "authoring/manifest/placement.h"

#include <array>
#include <numbers>

#include "base/ascii.h"
#include "geometry/trigonometry.h"

namespace nav::detail {
namespace {

/// Maps glTF's axes to those of `frame`, as the importers of Blender, Unreal and Unity do.
Transform axes_from_gltf(const Frame& frame) {
    if (frame.z_up) return {{1, 0, 0}, {0, 0, 1}, {0, frame.left_handed ? 1.0 : -1.0, 0}};
    return {.x = {frame.left_handed ? -1.0 : 1.0, 0, 0}};
}

Transform scaling(const Vec3& by) {
    return {{by.x, 0, 0}, {0, by.y, 0}, {0, 0, by.z}};
}

/// Quarter turns are exact, so that a level built on a grid stays on it.
Transform turn_about(int axis, double degrees) {
    const double angle = std::fmod(degrees, 360);
    auto [sine, cosine] = sine_and_cosine(angle * std::numbers::pi / 180);
    if (std::fmod(angle, 90) == 0) {
        cosine = std::round(cosine);
        sine = std::round(sine);
    }
    const int from = (axis + 1) % 3;
    const int to = (axis + 2) % 3;
    std::array<Vec3, 3> axes{};
    axes[axis][axis] = 1;
    axes[from][from] = axes[to][to] = cosine;
    axes[from][to] = sine;
    axes[to][from] = -sine;
    return {axes[0], axes[1], axes[2]};
}

Transform read_rotation(const TomlValue& value) {
    const std::span<const TomlValue> parts = value.items();
    if (parts.size() == 3) {
        const Vec3 degrees = value.point();
        return turn_about(2, degrees.z) * turn_about(1, degrees.y) * turn_about(0, degrees.x);
    }
    if (parts.size() != 4) value.expected("degrees about [x, y, z], or a quaternion [x, y, z, w]");
    const Vec3 axis{parts[0].number(), parts[1].number(), parts[2].number()};
    const double w = parts[3].number();
    const double norm = dot(axis, axis) + w * w;
    if (std::abs(norm - 1) > 0.05) value.refuse("'rotate' has four numbers, but they are no quaternion of length 1");
    const auto turned = [&](const Vec3& v) { return v + cross(axis, cross(axis, v) + v * w) * (2 / norm); };
    return {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})};
}

Transform read_scale(const TomlValue& value) {
    const Vec3 by = value.along_axes();
    if (by.x == 0 || by.y == 0 || by.z == 0) value.refuse("a 'scale' of 0 flattens the file; 1 leaves it as it is");
    return scaling(by);
}

double micrometres_in(const TomlValue& unit) {
    constexpr std::array micrometres{1e3, 1e4, 1e6, 1e9, 25400.0, 304800.0};
    constexpr std::array<std::array<std::string_view, 3>, 6> spellings{{{"mm", "millimetre", "millimeter"},
                                                                        {"cm", "centimetre", "centimeter"},
                                                                        {"m", "metre", "meter"},
                                                                        {"km", "kilometre", "kilometer"},
                                                                        {"in", "inch", "inches"},
                                                                        {"ft", "foot", "feet"}}};
    const std::string written = lower_case(unit.text());
    for (std::size_t i = 0; i < spellings.size(); ++i) {
        for (const std::string_view word : spellings[i]) {
            if (written == word || (word.size() > 4 && written == std::string(word) + 's')) return micrometres[i];
        }
    }
    return micrometres[unit.choice({"mm", "cm", "m", "km", "in", "ft"})];
}

}  // namespace

Frame read_frame(const TomlValue& table, Frame frame) {
    if (const TomlValue* unit = table.find("unit")) {
        frame.unit = unit->is_text() ? micrometres_in(*unit) : unit->positive() * Frame::metre;
        constexpr double most = 1e12;
        const double metres = frame.unit / Frame::metre;
        if (metres > most || metres < 1 / most) unit->expected("from 1e-12 to 1e12 metres");
    }
    if (const TomlValue* up = table.find("up")) frame.z_up = up->choice({"y", "z"}) == 1;
    if (const TomlValue* hand = table.find("handedness")) frame.left_handed = hand->choice({"right", "left"}) == 1;
    return frame;
}

Transform conversion(const Frame& from, const Frame& to) {
    const Transform t = axes_from_gltf(from);
    const Transform back{{t.x.x, t.y.x, t.z.x}, {t.x.y, t.y.y, t.z.y}, {t.x.z, t.y.z, t.z.z}};
    return scaling(Vec3{1, 1, 1} * (from.unit / to.unit)) * axes_from_gltf(to) * back;
}

Transform read_placement(const TomlValue& table) {
    Transform placement;
    if (const TomlValue* scale = table.find("scale")) placement = read_scale(*scale);
    if (const TomlValue* rotate = table.find("rotate")) placement = read_rotation(*rotate) * placement;
    if (const TomlValue* translate = table.find("translate")) placement.origin = translate->point();
    return placement;
}

}  // namespace nav::detail

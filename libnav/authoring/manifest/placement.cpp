#include "authoring/manifest/placement.h"

#include <array>

#include "authoring/text/world_tables.h"
#include "base/ascii.h"
#include "geometry/rotation.h"

namespace nav::detail {
namespace {

/// Maps glTF's axes to those of `frame`, as the importers of Blender, Unreal and Unity do.
Transform axes_from_gltf(const Frame& frame) {
    if (frame.z_up) return {{1, 0, 0}, {0, 0, 1}, {0, frame.left_handed ? 1.0 : -1.0, 0}};
    return {.x = {frame.left_handed ? -1.0 : 1.0, 0, 0}};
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
    if (const TomlValue* scale = table.find("scale")) placement = scaling(read_scale(*scale));
    if (const TomlValue* rotate = table.find("rotate")) placement = transform_of(read_rotation(*rotate)) * placement;
    if (const TomlValue* translate = table.find("translate")) placement.origin = translate->point();
    return placement;
}

}  // namespace nav::detail

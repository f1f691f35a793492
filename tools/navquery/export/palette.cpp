#include "navquery/export/palette.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace nav::tools {
namespace {

/// Regions and components share this many colours, so that a model has few materials.
constexpr std::size_t shared_colours = 12;

/// Gives the same colours as `colourOf` in tools/pages/viewer/level/colours.ts.
std::uint32_t distinct_colour(std::size_t number) {
    const double hue = number == 0 ? 0.57 : 0.7 + 0.76 * std::fmod(static_cast<double>(number) * 0.381966, 1);
    const double lightness = std::array{0.62, 0.54, 0.7}.at(number % 3);
    const double swing = 0.62 * (1 - lightness);
    std::uint32_t colour = 0;
    for (const double offset : {0, 8, 4}) {
        const double turn = std::fmod(offset + hue * 12, 12);
        const double channel = lightness - swing * std::clamp(std::min(turn - 3, 9 - turn), -1.0, 1.0);
        colour = colour << 8 | static_cast<std::uint32_t>(channel * 255);
    }
    return colour;
}

Material sublevel_material(const NumberedSublevel& sublevel) {
    return {"sublevel " + sublevel.name, distinct_colour(sublevel.number)};
}

}  // namespace

std::uint32_t path_colour(std::size_t number) {
    constexpr std::array<std::uint32_t, 6> first{0xffd23f, 0xff5fc8, 0x35e0ff, 0x8cff5a, 0xff8c3a, 0xb69cff};
    return first.at(number % first.size());
}

std::uint32_t Palette::blocked(const NumberedSublevel& sublevel) {
    const auto [entry, is_new] = blocked_materials_.try_emplace(sublevel.number);
    if (is_new) {
        entry->second =
            model_.material(by_ == ColourBy::sublevel ? sublevel_material(sublevel) : Material{"blocked", 0xd9705a});
    }
    return entry->second;
}

std::uint32_t Palette::volume(const NumberedSublevel& sublevel) {
    const Material solid = by_ == ColourBy::sublevel ? sublevel_material(sublevel) : Material{"sublevel", 0x8fd6c8};
    return model_.material({"volume of " + solid.name, solid.srgb, 0.15});
}

std::uint32_t Palette::free(const NumberedSublevel& sublevel, const SpaceBox& box) {
    std::size_t key = 0;
    if (by_ == ColourBy::region) key = box.region % shared_colours;
    if (by_ == ColourBy::component) key = box.component % shared_colours;
    if (by_ == ColourBy::area) key = box.area;
    if (by_ == ColourBy::sublevel) key = sublevel.number;
    const auto [entry, is_new] = free_materials_.try_emplace(key);
    if (is_new) {
        const Material solid = of_free_space(sublevel, key);
        entry->second = model_.material({"free " + solid.name, solid.srgb, 0.4});
    }
    return entry->second;
}

Material Palette::of_free_space(const NumberedSublevel& sublevel, std::size_t key) const {
    if (by_ == ColourBy::kind) return {"space", 0x58b4ff};
    if (by_ == ColourBy::sublevel) return sublevel_material(sublevel);
    if (by_ == ColourBy::area) return {areas_[key].label, distinct_colour(key)};
    return {fmt::format("{} colour {}", by_ == ColourBy::region ? "region" : "component", key + 1),
            distinct_colour(key)};
}

}  // namespace nav::tools

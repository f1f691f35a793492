#include "navquery/export/palette.h"

#include <fmt/core.h>

namespace nav::tools {
namespace {

constexpr std::array<std::uint32_t, 12> distinct_colours{0x58b4ff, 0xf2c14e, 0x5cc98a, 0xf06a6a, 0xb48cf2, 0x4fd1d9,
                                                         0xf2924e, 0xe87fc4, 0xb5d65a, 0x6f7ff0, 0xc49a7a, 0xdde2ea};

}  // namespace

std::uint32_t distinct_colour(std::size_t number) {
    return distinct_colours.at(number % distinct_colours.size());
}

std::uint32_t Palette::blocked(std::size_t chunk) {
    return model_.material(by_ == ColourBy::sublevel ? of_sublevel(chunk) : Material{"blocked", 0xd9785f});
}

std::uint32_t Palette::volume(std::size_t chunk) {
    const Material solid = by_ == ColourBy::sublevel ? of_sublevel(chunk) : Material{"sublevel", 0xdde2ea};
    return model_.material({"volume of " + solid.name, solid.srgb, 0.15});
}

std::uint32_t Palette::free(std::size_t chunk, const detail::BoxRef& box) {
    const detail::Cell& cell = world_.cells[box.slot];
    std::size_t key = 0;
    if (by_ == ColourBy::region) {
        key = world_.components.region_number(box.slot, cell.region_of(box.box)) % distinct_colours.size();
    }
    if (by_ == ColourBy::component) key = world_.component_of(box) % distinct_colours.size();
    if (by_ == ColourBy::area) key = world_.area_of(box);
    if (by_ == ColourBy::sublevel) key = chunk;
    const auto [entry, is_new] = free_materials_.try_emplace(key);
    if (is_new) {
        const Material solid = of_free_space(key);
        entry->second = model_.material({"free " + solid.name, solid.srgb, 0.4});
    }
    return entry->second;
}

Material Palette::of_sublevel(std::size_t chunk) const {
    return {"sublevel " + world_.chunks[chunk]->chunk.sublevel, distinct_colour(chunk)};
}

Material Palette::of_free_space(std::size_t key) const {
    if (by_ == ColourBy::kind) return {"space", distinct_colour(0)};
    if (by_ == ColourBy::sublevel) return of_sublevel(key);
    if (by_ != ColourBy::area) {
        return {fmt::format("{} colour {}", by_ == ColourBy::region ? "region" : "component", key + 1),
                distinct_colour(key)};
    }
    const detail::AreaMap& areas = *world_.areas;
    const detail::Area& area = areas[static_cast<detail::AreaId>(key)];
    std::string name = areas.mediums()[area.medium];
    for (const std::uint32_t each : area.names) name += ", " + areas.names()[each];
    if (area.cost != 1) name += fmt::format(", cost {}", area.cost);
    return {name, distinct_colour(key)};
}

}  // namespace nav::tools

#pragma once

#include "navquery/export/model.h"
#include "world/graph/world_state.h"

namespace nav::tools {

enum class ColourBy : std::uint8_t { kind, region, component, area, sublevel };

/// One of the colours of the viewer's first six paths, as 0xRRGGBB.
std::uint32_t path_colour(std::size_t number);

/// Adds to a model the materials that its cells need. The model and the world must outlive it.
class Palette {
public:
    Palette(Model& model, const detail::WorldState& world, ColourBy by) : model_(model), world_(world), by_(by) {}

    // `chunk` is a position among the world's chunks.
    std::uint32_t blocked(std::size_t chunk);
    std::uint32_t volume(std::size_t chunk);
    std::uint32_t free(std::size_t chunk, const detail::BoxRef& box);

private:
    [[nodiscard]] Material of_sublevel(std::size_t chunk) const;
    [[nodiscard]] Material of_free_space(std::size_t key) const;

    Model& model_;
    const detail::WorldState& world_;
    ColourBy by_;
    std::map<std::size_t, std::uint32_t> free_materials_;
};

}  // namespace nav::tools

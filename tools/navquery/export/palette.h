#pragma once

#include "nav/cells.h"
#include "navquery/export/model.h"

namespace nav::tools {

enum class ColourBy : std::uint8_t { kind, region, component, area, sublevel };

/// One of the colours of the viewer's first six paths, as 0xRRGGBB.
std::uint32_t path_colour(std::size_t number);

struct NumberedSublevel {
    std::string name;
    /// The index among the loaded sublevels, which chooses the colour.
    std::size_t number = 0;
};

/// Adds to a model the materials that its cells need, and returns their indices. The model and the areas must outlive
/// it.
class Palette {
public:
    Palette(Model& model, const std::vector<SpaceArea>& areas, ColourBy by) : model_(model), areas_(areas), by_(by) {}

    std::uint32_t blocked(const NumberedSublevel& sublevel);
    std::uint32_t volume(const NumberedSublevel& sublevel);
    std::uint32_t free(const NumberedSublevel& sublevel, const SpaceBox& box);

private:
    [[nodiscard]] Material of_free_space(const NumberedSublevel& sublevel, std::size_t key) const;

    Model& model_;
    const std::vector<SpaceArea>& areas_;
    ColourBy by_;
    /// These remember materials by colour number, since they are asked for once for each box.
    std::map<std::size_t, std::uint32_t> blocked_materials_;
    std::map<std::size_t, std::uint32_t> free_materials_;
};

}  // namespace nav::tools

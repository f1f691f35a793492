#pragma once

#include <optional>

#include "nav/query.h"
#include "navquery/export/palette.h"

namespace nav::tools {

struct NamedRoute {
    std::string name;
    std::vector<Vec3> points;
    /// The points from which a transition leads to the next, in place of a flight.
    std::vector<std::size_t> transitions;
};

/// What an export is to hold.
struct ModelChoice {
    bool blocked = false;
    bool free = false;
    bool boxes = false;
    bool volumes = false;
    bool links = false;
    int layer = 0;
    ColourBy colour = ColourBy::kind;
    std::optional<Bounds> bounds;
    std::vector<NamedRoute> routes;
    /// Makes tubes of lines.
    std::optional<double> tube_radius;
    std::uint64_t most_triangles = 0;
};

/// In the world's unit and axes. Gives nothing when it would have too many triangles.
std::optional<Model> model_of_world(const Snapshot& world, const ModelChoice& choice);

}  // namespace nav::tools

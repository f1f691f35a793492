#pragma once

#include <optional>

#include "nav/query.h"
#include "navquery/export/palette.h"

namespace nav::tools {

struct NamedPath {
    std::string name;
    std::vector<Vec3> points;
    std::vector<PathTransition> transitions;
};

/// What an export is to hold.
struct ModelChoice {
    bool blocked = false;
    bool free = false;
    bool boxes = false;
    bool volumes = false;
    bool links = false;
    bool obstacles = false;
    bool pieces = false;
    bool ground = false;
    bool leaps = false;
    int layer = 0;
    ColourBy colour = ColourBy::kind;
    std::optional<Bounds> bounds;
    std::vector<NamedPath> paths;
    /// When set, paths and links are tubes of this radius instead of lines.
    std::optional<double> tube_radius;
    std::uint64_t most_triangles = 0;
};

/// Builds a model in the world's unit and axes, or returns nothing when it would have too many triangles.
std::optional<Model> model_of_world(const Snapshot& world, const ModelChoice& choice);

}  // namespace nav::tools

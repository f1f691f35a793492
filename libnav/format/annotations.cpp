#include "format/annotations.h"

#include <set>

#include "base/failure.h"
#include "base/message.h"
#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// This limit leaves room for searches to add costs up in floats.
constexpr double greatest_transition_cost = 1e15;

void validate_box(const Bounds& box, std::string_view what) {
    if (!is_finite(box.min) || !is_finite(box.max)) fail_argument("{} must be finite", what);
    for (int axis = 0; axis < 3; ++axis) {
        if (box.min[axis] <= box.max[axis]) continue;
        fail_argument("{} is inside out: along {} its min {} is above its max {}", what, "xyz"[axis], box.min[axis],
                      box.max[axis]);
    }
}

void validate_cost(double cost) {
    if (!(cost >= 0 && cost <= greatest_transition_cost)) {
        fail_argument("a transition's cost must be from 0 to {:g}, not {}", greatest_transition_cost, cost);
    }
}

}  // namespace

void validate(const Modifier& modifier) {
    validate_box(modifier.volume, "a modifier's volume");
    if (!(modifier.cost >= 0.01 && modifier.cost <= 1e6)) {
        fail_argument("a modifier's cost must be from 0.01 to 1000000, not {}", modifier.cost);
    }
}

void validate(const Link& link) {
    if (link.name.empty()) fail_argument("a link needs a name");
    if (!is_finite(link.from) || !is_finite(link.to))
        fail_argument("the ends of link {} must be finite", excerpt(link.name));
    validate_cost(link.cost.value_or(distance(link.from, link.to)));
}

void validate(const MediumRule& rule) {
    if (rule.from.empty() || rule.to.empty() || rule.from == rule.to)
        fail_argument("a rule needs two different mediums");
    validate_cost(rule.cost);
}

void validate(const Annotations& annotations) {
    for (const Modifier& modifier : annotations.modifiers) validate(modifier);
    for (const MediumRule& rule : annotations.rules) validate(rule);
    std::set<std::string_view> names;
    for (const Link& link : annotations.links) {
        validate(link);
        if (!names.insert(link.name).second) fail_argument("two links are named {}", excerpt(link.name));
    }
}

void validate(const Obstacle& obstacle) {
    validate_box(obstacle.bounds, "an obstacle");
    if (!(obstacle.radius >= 0 && std::isfinite(obstacle.radius))) {
        fail_argument("an obstacle's radius must be 0 or more, not {}", obstacle.radius);
    }
    if (obstacle.shape > Obstacle::Shape::voxel) fail_argument("an obstacle must be a box, a sphere or a voxel");
    if (obstacle.shape != Obstacle::Shape::sphere && obstacle.radius != 0) fail_argument("only a sphere has a radius");
    if (obstacle.shape != Obstacle::Shape::box && obstacle.bounds.min != obstacle.bounds.max) {
        fail_argument("the bounds of a sphere or a voxel must be a single point");
    }
}

void validate(const Entity& entity) {
    if (!is_finite(entity.at)) fail_argument("an entity's position must be finite");
    if (entity.obstacle) validate(*entity.obstacle);
    for (const auto& [name, value] : entity.properties) {
        const double* number = std::get_if<double>(&value);
        if (number != nullptr && !std::isfinite(*number))
            fail_argument("the property {} must be finite", excerpt(name));
    }
}

std::vector<std::string> transition_names(const Annotations& annotations, std::string Link::*of_link,
                                          std::string MediumRule::*of_rule) {
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
        if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
    };
    for (const Link& link : annotations.links) add(link.*of_link);
    for (const MediumRule& rule : annotations.rules) add(rule.*of_rule);
    return names;
}

}  // namespace nav::detail

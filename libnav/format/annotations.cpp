#include "format/annotations.h"

#include <array>
#include <set>

#include "base/failure.h"
#include "base/message.h"
#include "geometry/distance.h"
#include "geometry/mesh_data.h"
#include "geometry/rotation.h"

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

void validate_mesh(const Obstacle& obstacle) {
    const MeshData& mesh = MeshData::of(obstacle.mesh);
    if (mesh.is_usable && obstacle.scale.x * obstacle.scale.y * obstacle.scale.z != 0) return;
    const std::string subject = mesh.name.empty() ? "an obstacle's mesh" : "the mesh " + excerpt(mesh.name);
    if (mesh.triangles.size() > ObstacleMesh::max_triangles) {
        fail(ErrorCode::limit_exceeded, "{} has {} triangles, and the limit is {}", subject, mesh.triangles.size(),
             ObstacleMesh::max_triangles);
    }
    if (mesh.triangles.empty()) fail_argument("{} has no triangles", subject);
    if (!mesh.is_usable) fail_argument("{} has a coordinate that is not a number within 1e+12 of zero", subject);
    fail_argument("a scale of 0 flattens {}; 1 leaves it as it is", subject);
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
    using enum Obstacle::Shape;
    const Obstacle::Shape shape = obstacle.shape;
    if (shape > mesh) fail_argument("an obstacle must be a box, a sphere, a voxel, a capsule or a mesh");
    if (shape != sphere && shape != capsule && obstacle.radius != 0)
        fail_argument("only a sphere or a capsule has a radius");
    if (shape != box && obstacle.bounds.min != obstacle.bounds.max)
        fail_argument("the bounds of any obstacle but a box must be a single point");
    if (shape != capsule && obstacle.end != Vec3{}) fail_argument("only a capsule has an end");
    const bool is_turned = obstacle.rotation != Rotation();
    if (is_turned && shape != box && shape != mesh) fail_argument("only a box or a mesh has a rotation");
    if (!is_valid(obstacle.rotation))
        fail_argument("a rotation must be three finite angles, or a quaternion of length 1");
    if (shape == mesh) validate_mesh(obstacle);
    if (shape != mesh && (obstacle.scale != Vec3{1, 1, 1} || obstacle.mesh != ObstacleMesh()))
        fail_argument("only a mesh has triangles and a scale");

    // These shapes are found by products of coordinates, which must not overflow.
    const Bounds allowed = Bounds{{}, {}}.grown(1e15);
    const auto is_allowed = [&](const Vec3& point) { return allowed.contains(point); };
    if ((is_turned || shape >= capsule) &&
        !std::ranges::all_of(std::array{obstacle.bounds.min, obstacle.bounds.max, obstacle.end, obstacle.scale},
                             is_allowed)) {
        fail_argument("a turned box, a capsule or a mesh must be finite, and within 1e+15 of the origin");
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

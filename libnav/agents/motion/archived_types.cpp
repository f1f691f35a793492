#include "agents/motion/archived_types.h"

#include "format/path_settings.h"
#include "nav/edit.h"

namespace nav::detail {

constexpr auto last_of(Archive& /*archive*/, Algorithm /*kind*/) {
    return Algorithm::lazy_theta;
}
constexpr auto last_of(Archive& /*archive*/, Hierarchy /*kind*/) {
    return Hierarchy::never;
}
constexpr auto last_of(Archive& /*archive*/, TraversalCost /*kind*/) {
    return TraversalCost::fixed;
}
constexpr auto last_of(Archive& /*archive*/, Heuristic /*kind*/) {
    return Heuristic::manhattan;
}
constexpr auto last_of(Archive& /*archive*/, Sight /*kind*/) {
    return Sight::sphere;
}
constexpr auto last_of(Archive& /*archive*/, Obstacle::Shape /*kind*/) {
    return Obstacle::Shape::mesh;
}

void transfer(Archive& archive, MediumCost& cost) {
    archive(cost.medium, cost.cost);
}

void transfer(Archive& archive, Traveller& traveller) {
    archive(traveller.medium, traveller.mediums, traveller.abilities, traveller.exclude_areas, traveller.medium_costs);
    if (archive.is_reading()) archive.require(bool(guarded([&] { validate(traveller.medium_costs); })), "a cost");
}

void transfer(Archive& archive, AltitudeBand& band) {
    archive(band.min, band.max);
}

void transfer(Archive& archive, PathOptions& options) {
    archive(options.snap, options.algorithm, options.heuristic_scale, options.hierarchy, options.cost,
            options.heuristic, options.size_compensation, options.sight, options.straight_line, options.shortcut,
            options.smooth, options.budget, options.partial, options.traveller, options.altitude,
            options.prefer_clearance);
    if (archive.is_reading()) archive.require(bool(guarded([&] { validate(options); })), "a path option");
}

void transfer(Archive& archive, Transition& transition) {
    archive(transition.link, transition.action, transition.from, transition.to, transition.from_medium,
            transition.to_medium, transition.cost, transition.arc);
}

void transfer(Archive& archive, Manoeuvre& manoeuvre) {
    archive(manoeuvre.time, manoeuvre.duration, manoeuvre.start.position, manoeuvre.start.velocity,
            manoeuvre.acceleration, manoeuvre.spin);
    archive.require(manoeuvre.time >= 0 && manoeuvre.duration >= 0 && manoeuvre.time + manoeuvre.duration < 1e12 &&
                        length(manoeuvre.start.position) < 1e9 && length(manoeuvre.start.velocity) < 1e9 &&
                        length(manoeuvre.acceleration) < 1e15 && length(manoeuvre.spin) < 1e9,
                    "a manoeuvre");
}

void transfer(Archive& archive, Walking& walk) {
    archive(walk.height, walk.step, walk.slope, walk.drop, walk.jump, walk.flies, walk.swims, walk.z_up);
}

void transfer(Archive& archive, AgentProfile& profile) {
    archive(profile.name, profile.radius, profile.clearance, profile.voxel_size, profile.walk);
}

void transfer(Archive& archive, JsonText& json) {
    archive(json.text);
}

void transfer(Archive& archive, Triangle& triangle) {
    archive(triangle.a, triangle.b, triangle.c);
}

void transfer(Archive& archive, Obstacle& obstacle) {
    std::vector<Triangle> triangles(obstacle.mesh.triangles().begin(), obstacle.mesh.triangles().end());
    std::string name = obstacle.mesh.name();
    archive(obstacle.shape, obstacle.bounds, obstacle.radius, obstacle.rotation.xyz, obstacle.rotation.w, obstacle.end,
            obstacle.scale, triangles, name);
    if (archive.is_reading() && !triangles.empty()) obstacle.mesh = ObstacleMesh(std::move(triangles), name);
}

void transfer(Archive& archive, Entity& entity) {
    archive(entity.at, entity.properties, entity.obstacle, entity.sublevel, entity.id, entity.holder);
}

}  // namespace nav::detail

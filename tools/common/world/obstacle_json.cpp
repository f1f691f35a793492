#include "common/world/obstacle_json.h"

#include "common/failure.h"

namespace nav::tools {

Options obstacle_options() {
    return {{.name = "min", .type = Type::point},
            {.name = "max", .type = Type::point},
            {.name = "centre", .type = Type::point},
            {.name = "radius", .type = Type::number, .range = not_negative},
            {.name = "voxel", .type = Type::point}};
}

Obstacle read_obstacle(const Arguments& arguments) {
    std::string keys;
    for (const Option& option : obstacle_options()) keys += arguments.has(option.name) ? option.name + ' ' : "";
    Obstacle obstacle;
    if (keys == "min max ") {
        obstacle = Obstacle::box({arguments.get<Vec3>("min"), arguments.get<Vec3>("max")});
    } else if (keys == "centre radius ") {
        obstacle = Obstacle::sphere(arguments.get<Vec3>("centre"), arguments.get<double>("radius"));
    } else if (keys == "voxel ") {
        obstacle = Obstacle::voxel(arguments.get<Vec3>("voxel"));
    } else {
        fail("an obstacle has the keys 'min' and 'max', or 'centre' and 'radius', or 'voxel'");
    }
    // The library checks this too, but only at the edit, when the place in the user's file is no longer known.
    const auto& [min, max] = obstacle.bounds;
    for (int axis = 0; axis < 3; ++axis) {
        if (min[axis] <= max[axis]) continue;
        fail("an obstacle is inside out: along {} its min {} is above its max {}", "xyz"[axis], min[axis], max[axis]);
    }
    return obstacle;
}

Obstacle obstacle_from_json(const Json& json) {
    if (json.object() == nullptr) fail("an obstacle must be a JSON object");
    return read_obstacle(Arguments::from_json(obstacle_options(), *json.object()));
}

Json obstacle_json(const Obstacle& obstacle) {
    const auto& [min, max] = obstacle.bounds;
    if (obstacle.shape == Obstacle::Shape::box) return Json::Object{{"min", min}, {"max", max}};
    if (obstacle.shape == Obstacle::Shape::sphere) return Json::Object{{"centre", min}, {"radius", obstacle.radius}};
    return Json::Object{{"voxel", min}};
}

}  // namespace nav::tools

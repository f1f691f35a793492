#include "common/world/obstacle_json.h"

#include "common/failure.h"

namespace nav::tools {

namespace {

Rotation rotation_option(const Arguments& arguments) {
    const auto parts = arguments.find<std::vector<double>>("rotate").value_or(std::vector<double>(3));
    if (parts.size() == 3) return Rotation::degrees({parts[0], parts[1], parts[2]});
    if (parts.size() != 4) fail("'rotate' must be degrees about [x, y, z], or a quaternion [x, y, z, w]");
    return Rotation::quaternion(parts[0], parts[1], parts[2], parts[3]);
}

}  // namespace

Options obstacle_options() {
    return {{.name = "min", .type = Type::point},       {.name = "max", .type = Type::point},
            {.name = "centre", .type = Type::point},    {.name = "from", .type = Type::point},
            {.name = "to", .type = Type::point},        {.name = "radius", .type = Type::number, .range = not_negative},
            {.name = "voxel", .type = Type::point},     {.name = "mesh", .type = Type::text},
            {.name = "translate", .type = Type::point}, {.name = "rotate", .type = Type::numbers},
            {.name = "scale", .type = Type::numbers}};
}

Obstacle read_obstacle(const Arguments& arguments, const MeshReader& read_mesh) {
    std::string keys;
    for (const Option& option : obstacle_options()) keys += arguments.has(option.name) ? option.name + ' ' : "";
    Obstacle obstacle;
    if (keys == "min max " || keys == "min max rotate ") {
        obstacle =
            Obstacle::turned_box({arguments.get<Vec3>("min"), arguments.get<Vec3>("max")}, rotation_option(arguments));
    } else if (keys == "centre radius ") {
        obstacle = Obstacle::sphere(arguments.get<Vec3>("centre"), arguments.get<double>("radius"));
    } else if (keys == "voxel ") {
        obstacle = Obstacle::voxel(arguments.get<Vec3>("voxel"));
    } else if (keys == "from to radius ") {
        obstacle =
            Obstacle::capsule(arguments.get<Vec3>("from"), arguments.get<Vec3>("to"), arguments.get<double>("radius"));
    } else if (keys.starts_with("mesh ")) {
        if (!read_mesh) fail("an obstacle cannot be a mesh here; add it in a batch or a scenario");
        const Rotation rotation = rotation_option(arguments);
        const Vec3 scale = along_axes(arguments, "scale", 1);
        obstacle = Obstacle::surface(read_mesh(arguments.get_path("mesh")),
                                     arguments.find<Vec3>("translate").value_or(Vec3{}), rotation, scale);
    } else {
        fail(
            "an obstacle has the keys 'min' and 'max', or 'centre' and 'radius', or 'voxel', or 'from', 'to' and "
            "'radius', or 'mesh'; only a box or a mesh has 'rotate'");
    }
    // The library checks this too, but only at the edit, when the place in the user's file is no longer known.
    const auto& [min, max] = obstacle.bounds;
    for (int axis = 0; axis < 3; ++axis) {
        if (min[axis] <= max[axis]) continue;
        fail("an obstacle is inside out: along {} its min {} is above its max {}", "xyz"[axis], min[axis], max[axis]);
    }
    return obstacle;
}

Obstacle obstacle_from_json(const Json& json, const MeshReader& read_mesh) {
    if (json.object() == nullptr) fail("an obstacle must be a JSON object");
    return read_obstacle(Arguments::from_json(obstacle_options(), *json.object()), read_mesh);
}

Json obstacle_json(const Obstacle& obstacle) {
    const auto& [min, max] = obstacle.bounds;
    if (obstacle.shape == Obstacle::Shape::sphere) return Json::Object{{"centre", min}, {"radius", obstacle.radius}};
    if (obstacle.shape == Obstacle::Shape::voxel) return Json::Object{{"voxel", min}};
    if (obstacle.shape == Obstacle::Shape::capsule)
        return Json::Object{{"from", min}, {"to", obstacle.end}, {"radius", obstacle.radius}};
    Json json = Json::Object{{"min", min}, {"max", max}};
    if (obstacle.shape == Obstacle::Shape::mesh)
        json = Json::Object{{"mesh", obstacle.mesh.name()}, {"translate", min}};
    const auto& [xyz, w] = obstacle.rotation;
    if (obstacle.rotation != Rotation()) json.set("rotate", w ? Json(Json::Array{xyz.x, xyz.y, xyz.z, *w}) : Json(xyz));
    if (obstacle.scale != Vec3{1, 1, 1}) json.set("scale", obstacle.scale);
    return json;
}

}  // namespace nav::tools

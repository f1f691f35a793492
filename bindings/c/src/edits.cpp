#include "editing.h"
#include "handles.h"
#include "values.h"

namespace nav::c {
namespace {

struct MeshObject : Object {
    using Handle = LibnavObstacleMesh;
    static constexpr const char* type = "LibnavObstacleMesh";

    explicit MeshObject(std::vector<Triangle> triangles) : mesh(std::move(triangles)) {}

    ObstacleMesh mesh;
};

constexpr LibnavObstacle default_obstacle{.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
constexpr LibnavModifier default_modifier{.cost = 1};
constexpr LibnavLink default_link{.cost = -1, .enabled = true};

}  // namespace

Obstacle obstacle_of(const LibnavObstacle* obstacle) {
    const LibnavObstacle given = options_of(&required(obstacle, "obstacle"), default_obstacle);
    const Vec3 at = from_c(given.at);
    const auto [x, y, z, w] = given.rotation;
    const Rotation turn = x == 0 && y == 0 && z == 0 && w == 1 ? Rotation{} : Rotation::quaternion(x, y, z, w);
    switch (given.shape) {
        case NAV_BOX:
            return Obstacle::turned_box({at - from_c(given.half_size), at + from_c(given.half_size)}, turn);
        case NAV_SPHERE:
            return Obstacle::sphere(at, given.radius);
        case NAV_VOXEL:
            return Obstacle::voxel(at);
        case NAV_CAPSULE:
            return Obstacle::capsule(at, from_c(given.end), given.radius);
        case NAV_MESH:
            return Obstacle::surface(object_of<MeshObject>(given.mesh)->mesh, at, turn, from_c(given.scale));
        default:
            refuse(NAV_INVALID_ARGUMENT, "'shape' is no LibnavShape");
    }
}

}  // namespace nav::c

using namespace nav::c;

LibnavResult nav_default_obstacle(LibnavObstacle* obstacle) {
    return give_defaults(__func__, obstacle, default_obstacle);
}

LibnavResult nav_mesh_create(const LibnavTriangle* triangles, size_t count, LibnavObstacleMesh* mesh) {
    return guarded(__func__, [&] {
        LibnavObstacleMesh& made = required(mesh, "mesh");
        made = make_handle<MeshObject>(from_c(triangles, count, "triangles"));
    });
}

LibnavResult nav_obstacle_add(LibnavWorld world, const LibnavObstacle* obstacle, uint64_t* id) {
    return edit(__func__, world, [&](nav::Edit& group) { required(id, "id") = group.block(obstacle_of(obstacle)); });
}

LibnavResult nav_obstacle_move(LibnavWorld world, uint64_t id, const LibnavObstacle* obstacle) {
    return edit(__func__, world, [&](nav::Edit& group) { group.move_obstacle(id, obstacle_of(obstacle)); });
}

LibnavResult nav_obstacle_remove(LibnavWorld world, uint64_t id) {
    return edit(__func__, world, [&](nav::Edit& group) { group.unblock(id); });
}

LibnavResult nav_piece_set(LibnavWorld world, const char* name, bool present) {
    return edit(__func__, world, [&](nav::Edit& group) { group.set_piece(text_of(name), present); });
}

LibnavResult nav_default_modifier(LibnavModifier* modifier) {
    return give_defaults(__func__, modifier, default_modifier);
}

LibnavResult nav_modifier_add(LibnavWorld world, const LibnavModifier* modifier, uint64_t* id) {
    return edit(__func__, world, [&](nav::Edit& group) {
        const LibnavModifier given = options_of(&required(modifier, "modifier"), default_modifier);
        required(id, "id") = group.add_modifier(
            {from_c(given.volume), given.cost, text_of(given.area), text_of(given.medium), given.whole_body});
    });
}

LibnavResult nav_modifier_move(LibnavWorld world, uint64_t id, const LibnavBox* volume) {
    return edit(__func__, world, [&](nav::Edit& group) { group.move_modifier(id, from_c(volume, "volume")); });
}

LibnavResult nav_modifier_remove(LibnavWorld world, uint64_t id) {
    return edit(__func__, world, [&](nav::Edit& group) { group.remove_modifier(id); });
}

LibnavResult nav_default_link(LibnavLink* link) {
    return give_defaults(__func__, link, default_link);
}

LibnavResult nav_link_add(LibnavWorld world, const LibnavLink* link) {
    return edit(__func__, world, [&](nav::Edit& group) {
        const LibnavLink given = options_of(&required(link, "link"), default_link);
        group.add_link({text_of(given.name), from_c(given.from), from_c(given.to), text_of(given.action),
                        unless_negative(given.cost), text_of(given.ability), given.one_way, given.enabled});
    });
}

LibnavResult nav_link_move(LibnavWorld world, const char* name, const LibnavVec3* from, const LibnavVec3* to) {
    return edit(__func__, world,
                [&](nav::Edit& group) { group.move_link(text_of(name), from_c(from, "from"), from_c(to, "to")); });
}

LibnavResult nav_link_set(LibnavWorld world, const char* name, bool enabled) {
    return edit(__func__, world, [&](nav::Edit& group) { group.set_link(text_of(name), enabled); });
}

LibnavResult nav_link_remove(LibnavWorld world, const char* name) {
    return edit(__func__, world, [&](nav::Edit& group) { group.remove_link(text_of(name)); });
}

#include "editing.h"
#include "handles.h"
#include "values.h"

namespace nav::c {
namespace {

struct MeshObject : Object {
    using Handle = NavMesh;
    static constexpr const char* type = "NavMesh";

    explicit MeshObject(std::vector<Triangle> triangles) : mesh(std::move(triangles)) {}

    ObstacleMesh mesh;
};

constexpr NavObstacle default_obstacle{.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
constexpr NavModifier default_modifier{.cost = 1};
constexpr NavLink default_link{.cost = -1, .enabled = true};

}  // namespace

Obstacle obstacle_of(const NavObstacle* obstacle) {
    const NavObstacle given = options_of(&required(obstacle, "obstacle"), default_obstacle);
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
            refuse(NAV_INVALID_ARGUMENT, "'shape' is no NavShape");
    }
}

}  // namespace nav::c

using namespace nav::c;

NavResult nav_default_obstacle(NavObstacle* obstacle) {
    return give_defaults(__func__, obstacle, default_obstacle);
}

NavResult nav_mesh_create(const NavTriangle* triangles, size_t count, NavMesh* mesh) {
    return guarded(__func__, [&] {
        NavMesh& made = required(mesh, "mesh");
        made = make_handle<MeshObject>(from_c(triangles, count, "triangles"));
    });
}

NavResult nav_obstacle_add(NavWorld world, const NavObstacle* obstacle, uint64_t* id) {
    return edit(__func__, world, [&](nav::Edit& group) { required(id, "id") = group.block(obstacle_of(obstacle)); });
}

NavResult nav_obstacle_move(NavWorld world, uint64_t id, const NavObstacle* obstacle) {
    return edit(__func__, world, [&](nav::Edit& group) { group.move_obstacle(id, obstacle_of(obstacle)); });
}

NavResult nav_obstacle_remove(NavWorld world, uint64_t id) {
    return edit(__func__, world, [&](nav::Edit& group) { group.unblock(id); });
}

NavResult nav_piece_set(NavWorld world, const char* name, bool present) {
    return edit(__func__, world, [&](nav::Edit& group) { group.set_piece(text_of(name), present); });
}

NavResult nav_default_modifier(NavModifier* modifier) {
    return give_defaults(__func__, modifier, default_modifier);
}

NavResult nav_modifier_add(NavWorld world, const NavModifier* modifier, uint64_t* id) {
    return edit(__func__, world, [&](nav::Edit& group) {
        const NavModifier given = options_of(&required(modifier, "modifier"), default_modifier);
        required(id, "id") = group.add_modifier(
            {from_c(given.volume), given.cost, text_of(given.area), text_of(given.medium), given.whole_body});
    });
}

NavResult nav_modifier_move(NavWorld world, uint64_t id, const NavBox* volume) {
    return edit(__func__, world, [&](nav::Edit& group) { group.move_modifier(id, from_c(volume, "volume")); });
}

NavResult nav_modifier_remove(NavWorld world, uint64_t id) {
    return edit(__func__, world, [&](nav::Edit& group) { group.remove_modifier(id); });
}

NavResult nav_default_link(NavLink* link) {
    return give_defaults(__func__, link, default_link);
}

NavResult nav_link_add(NavWorld world, const NavLink* link) {
    return edit(__func__, world, [&](nav::Edit& group) {
        const NavLink given = options_of(&required(link, "link"), default_link);
        group.add_link({text_of(given.name), from_c(given.from), from_c(given.to), text_of(given.action),
                        unless_negative(given.cost), text_of(given.ability), given.one_way, given.enabled});
    });
}

NavResult nav_link_move(NavWorld world, const char* name, const NavVec3* from, const NavVec3* to) {
    return edit(__func__, world,
                [&](nav::Edit& group) { group.move_link(text_of(name), from_c(from, "from"), from_c(to, "to")); });
}

NavResult nav_link_set(NavWorld world, const char* name, bool enabled) {
    return edit(__func__, world, [&](nav::Edit& group) { group.set_link(text_of(name), enabled); });
}

NavResult nav_link_remove(NavWorld world, const char* name) {
    return edit(__func__, world, [&](nav::Edit& group) { group.remove_link(text_of(name)); });
}

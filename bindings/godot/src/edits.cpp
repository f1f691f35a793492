// The methods of LibnavNativeWorld that change the world. Each makes one edit, which succeeds or changes nothing.

#include "runtime.h"

namespace nav::godot {
namespace {

std::uint64_t id_from(const Variant& id) {
    return static_cast<std::uint64_t>(id.integer());
}

Rotation rotation_from(const Variant& quaternion) {
    return Rotation::quaternion(quaternion.at(0).number(), quaternion.at(1).number(), quaternion.at(2).number(),
                                quaternion.at(3).number());
}

Obstacle obstacle_from(const Variant& shape, const OpenWorld& opened) {
    const std::string kind = shape["kind"].text();
    if (kind == "box") return Obstacle::turned_box(shape["box"].box(), rotation_from(shape["rotation"]));
    if (kind == "sphere") return Obstacle::sphere(shape["centre"].vector(), shape["radius"].number());
    if (kind == "capsule") {
        return Obstacle::capsule(shape["from"].vector(), shape["to"].vector(), shape["radius"].number());
    }
    if (kind != "mesh") throw std::invalid_argument("no obstacle has the kind '" + kind + "'");
    const auto mesh = opened.meshes.find(id_from(shape["mesh"]));
    if (mesh == opened.meshes.end()) throw std::invalid_argument("no mesh has that id");
    return Obstacle::surface(mesh->second, shape["origin"].vector(), rotation_from(shape["rotation"]),
                             shape["scale"].vector());
}

/// Takes three corners for each triangle, and returns an id for the key "mesh" of a shape.
Variant add_mesh(Instance& self, Arguments arguments) {
    OpenWorld& opened = OpenWorld::of(self);
    const std::vector<Variant> corners = arguments[0].elements();
    if (corners.size() % 3 != 0) throw std::invalid_argument("a mesh needs three corners for each triangle");
    std::vector<Triangle> triangles;
    for (std::size_t first = 0; first < corners.size(); first += 3) {
        triangles.push_back({corners[first].vector(), corners[first + 1].vector(), corners[first + 2].vector()});
    }
    opened.meshes.emplace(++opened.last_mesh_id, std::move(triangles));
    return opened.last_mesh_id;
}

Variant remove_mesh(Instance& self, Arguments arguments) {
    return OpenWorld::of(self).meshes.erase(id_from(arguments[0])) != 0;
}

/// Takes the ids of obstacles, and the shapes that replace them. Returns the ids of those shapes.
Variant replace_obstacles(Instance& self, Arguments arguments) {
    OpenWorld& opened = OpenWorld::of(self);
    std::vector<ObstacleId> ids;
    for (const Variant& id : arguments[0].elements()) ids.push_back(id_from(id));
    std::vector<Obstacle> shapes;
    for (const Variant& shape : arguments[1].elements()) shapes.push_back(obstacle_from(shape, opened));

    checked(opened.world.edit([&](Edit& edit) {
        for (; ids.size() > shapes.size(); ids.pop_back()) edit.unblock(ids.back());
        // Agents can steer clear of a moving obstacle only if it keeps its id.
        for (std::size_t index = 0; index < ids.size(); ++index) edit.move_obstacle(ids[index], shapes[index]);
        while (ids.size() < shapes.size()) ids.push_back(edit.block(shapes[ids.size()]));
    }));
    Variant result = Variant::array();
    for (const ObstacleId id : ids) result.append(id);
    return result;
}

/// Takes the id of a modifier or 0, and the modifier that replaces it or null. Returns the new id or 0.
Variant replace_modifier(Instance& self, Arguments arguments) {
    const ModifierId old = id_from(arguments[0]);
    std::optional<Modifier> modifier;
    if (const Variant& given = arguments[1]; !given.is_null()) {
        modifier = {given["box"].box(), given["cost"].number(), given["area"].text(), given["medium"].text()};
    }
    return checked(OpenWorld::of(self).world.edit([&](Edit& edit) {
        if (old != 0) edit.remove_modifier(old);
        return modifier ? edit.add_modifier(*modifier) : 0;
    }));
}

/// Takes the name of a link or "", and the link that replaces it or null. Returns the new name or "".
Variant replace_link(Instance& self, Arguments arguments) {
    const std::string old = arguments[0].text();
    std::optional<Link> link;
    if (const Variant& given = arguments[1]; !given.is_null()) {
        link = {.name = given["name"].text(),
                .from = given["from"].vector(),
                .to = given["to"].vector(),
                .action = given["action"].text(),
                .ability = given["ability"].text(),
                .one_way = given["one_way"].flag()};
        if (const Variant cost = given["cost"]; !cost.is_null()) link->cost = cost.number();
    }
    checked(OpenWorld::of(self).world.edit([&](Edit& edit) {
        if (!old.empty()) edit.remove_link(old);
        if (link) edit.add_link(*link);
    }));
    return link ? link->name : "";
}

Variant set_piece(Instance& self, Arguments arguments) {
    const std::string name = arguments[0].text();
    const bool present = arguments[1].flag();
    checked(OpenWorld::of(self).world.edit([&](Edit& edit) { edit.set_piece(name, present); }));
    return true;
}

}  // namespace

std::vector<Method> edit_methods() {
    return {{"add_mesh", 1, add_mesh},
            {"remove_mesh", 1, remove_mesh},
            {"replace_obstacles", 2, replace_obstacles},
            {"replace_modifier", 2, replace_modifier},
            {"replace_link", 2, replace_link},
            {"set_piece", 2, set_piece}};
}

}  // namespace nav::godot

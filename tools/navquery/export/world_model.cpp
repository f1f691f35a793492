#include "navquery/export/world_model.h"

#include <fmt/format.h>

#include <set>

#include "common/failure.h"
#include "navquery/export/solids.h"
#include "navquery/view/volumes.h"

namespace nav::tools {
namespace {

class ModelBuilder {
public:
    ModelBuilder(Model& model, const Snapshot& world, const ModelChoice& choice)
        : model_(model), cells_(world), choice_(choice), palette_(model, cells_.areas(), choice.colour) {}

    [[nodiscard]] bool too_large() const { return triangles_ > choice_.most_triangles; }

    void add_sublevel(const NumberedSublevel& sublevel, std::span<const Bounds> volumes) {
        if (choice_.blocked) add_surface(sublevel, SpaceKind::blocked);
        if (choice_.free) add_surface(sublevel, SpaceKind::free);
        if (choice_.ground) add_surface(sublevel, SpaceKind::ground);
        if (choice_.boxes) add_boxes(sublevel);
        if (choice_.volumes) add_volumes(sublevel, volumes);
    }

    void add_links(std::span<const Link> links) {
        ModelObject object{"links"};
        for (const Link& link : links) {
            if (choice_.bounds && !choice_.bounds->contains(link.from) && !choice_.bounds->contains(link.to)) continue;
            add_line(object, link.enabled ? Material{"link", 0xf078e0} : Material{"link, off", 0x929cab},
                     {link.from, link.to});
        }
        keep(std::move(object));
    }

    void add_leaps(const Snapshot& world) {
        ModelObject object{"leaps"};
        for (const Transition& leap : list_leaps(world)) {
            if (choice_.bounds && !choice_.bounds->contains(leap.from) && !choice_.bounds->contains(leap.to)) continue;
            add_lines(object, {leap.action, leap.action == "drop" ? 0xffa64dU : 0x8cff5aU}, leap.arc);
        }
        keep(std::move(object));
    }

    void add_obstacles(const Snapshot& world) {
        for (const ListedObstacle& listed : list_obstacles(world)) {
            add_solid(fmt::format("entity {} obstacle", listed.entity), {"obstacle", 0xff6a4d},
                      obstacle_triangles(listed.obstacle, world.agent().voxel_size));
        }
    }

    void add_pieces(const Snapshot& world) {
        for (const ListedPiece& piece : list_pieces(world)) {
            // A triangle is visited once for each sublevel that was baked against it.
            std::set<std::array<double, 9>> seen;
            std::vector<Triangle> triangles;
            unwrap(for_each_triangle(world, piece.bounds.grown(world.agent().voxel_size), [&](const auto& found) {
                const auto& [a, b, c] = found.triangle;
                if (found.piece == piece.name && seen.insert({a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z}).second)
                    triangles.push_back(found.triangle);
            }));
            add_solid("piece " + piece.name, {"piece", 0xe8a850}, std::move(triangles));
        }
    }

    void add_path(std::size_t number) {
        const NamedPath& path = choice_.paths[number];
        const std::uint32_t colour = path_colour(number);
        const Material flight{fmt::format("path #{:06x}", colour), colour};
        ModelObject object{path.name};
        for (std::size_t i = 0; i + 1 < path.points.size(); ++i) {
            const auto step = std::ranges::find(path.transitions, i, &PathTransition::point);
            const bool flown = step == path.transitions.end();
            add_lines(object, flown ? flight : Material{"transition", 0xffffff},
                      flown || step->arc.empty() ? std::span(path.points).subspan(i, 2) : std::span(step->arc));
        }
        keep(std::move(object));
    }

private:
    /// Adds quads to the count, and returns whether the model is still within its limit.
    bool has_room_for(std::uint64_t quads) {
        triangles_ += 2 * quads;
        return !too_large();
    }

    void keep(ModelObject object) {
        if (!object.parts.empty()) model_.objects.push_back(std::move(object));
    }

    /// Adds the triangles as one object, whole if their box reaches into the chosen bounds.
    void add_solid(std::string name, const Material& material, std::vector<Triangle> triangles) {
        Bounds around;
        for (const auto& [a, b, c] : triangles) {
            for (const Vec3& corner : {a, b, c}) around.add(corner);
        }
        if (triangles.empty() || (choice_.bounds && !choice_.bounds->overlaps(around))) return;
        triangles_ += triangles.size();
        if (too_large()) return;
        ModelObject object{std::move(name)};
        object.parts[model_.material(material)].triangles = std::move(triangles);
        keep(std::move(object));
    }

    void add_surface(const NumberedSublevel& sublevel, SpaceKind kind) {
        const bool blocked = kind == SpaceKind::blocked;
        const char* free_name = kind == SpaceKind::ground ? " ground" : " free";
        ModelObject object{sublevel.name + (blocked ? " blocked" : free_name)};
        unwrap(cells_.for_each_face(
            {kind, choice_.layer, choice_.bounds, sublevel.name},
            [&](const SpaceFace& face) {
                if (has_room_for(1)) object.parts[face.material].quads.push_back(face.corners);
            },
            [&](const SpaceBox& box) { return blocked ? palette_.blocked(sublevel) : palette_.free(sublevel, box); }));
        keep(std::move(object));
    }

    void add_boxes(const NumberedSublevel& sublevel) {
        ModelObject object{sublevel.name + " boxes"};
        unwrap(
            cells_.for_each_box({SpaceKind::search_boxes, 0, choice_.bounds, sublevel.name}, [&](const SpaceBox& box) {
                if (!has_room_for(6)) return;
                const Bounds limit = choice_.bounds ? cells_.voxels_in(*choice_.bounds) : box.bounds;
                add_box(object.parts[palette_.free(sublevel, box)], clipped_to(box.bounds, limit));
            }));
        keep(std::move(object));
    }

    void add_volumes(const NumberedSublevel& sublevel, std::span<const Bounds> volumes) {
        ModelObject object{sublevel.name + " volumes"};
        for (const Bounds& whole : volumes) {
            const Bounds volume = clipped_to(whole, choice_.bounds.value_or(whole));
            const Vec3 size = volume.max - volume.min;
            if (std::min({size.x, size.y, size.z}) > 0 && has_room_for(6)) {
                add_box(object.parts[palette_.volume(sublevel)], volume);
            }
        }
        keep(std::move(object));
    }

    void add_lines(ModelObject& object, const Material& material, std::span<const Vec3> points) {
        for (std::size_t i = 1; i < points.size(); ++i) add_line(object, material, {points[i - 1], points[i]});
    }

    void add_line(ModelObject& object, const Material& material, const Segment& segment) {
        constexpr std::uint64_t quads_in_tube = 10;
        if (distance(segment[0], segment[1]) == 0) return;
        if (!choice_.tube_radius) {
            object.parts[model_.material(material)].segments.push_back(segment);
        } else if (has_room_for(quads_in_tube)) {
            add_tube(object.parts[model_.material(material)], segment, *choice_.tube_radius);
        }
    }

    Model& model_;
    CellView cells_;
    const ModelChoice& choice_;
    Palette palette_;
    std::uint64_t triangles_ = 0;
};

}  // namespace

std::optional<Model> model_of_world(const Snapshot& world, const ModelChoice& choice) {
    Model model;
    ModelBuilder builder(model, world, choice);
    const std::vector<std::string> names = world.sublevels();
    const std::vector<std::vector<Bounds>> volumes = loaded_volumes(world);
    for (std::size_t i = 0; i < names.size() && !builder.too_large(); ++i)
        builder.add_sublevel({names[i], i}, volumes[i]);
    if (choice.obstacles) builder.add_obstacles(world);
    if (choice.pieces) builder.add_pieces(world);
    if (choice.links) builder.add_links(world.annotations().links);
    if (choice.leaps) builder.add_leaps(world);
    for (std::size_t path = 0; path < choice.paths.size(); ++path) builder.add_path(path);
    if (builder.too_large()) return std::nullopt;
    return model;
}

}  // namespace nav::tools

#include "navquery/export/world_model.h"

#include <fmt/core.h>

#include "navquery/export/layer_cells.h"

namespace nav::tools {
namespace {

using detail::VoxelBox;

/// Takes `hole` out of disjoint boxes.
void cut_out(std::vector<VoxelBox>& boxes, const VoxelBox& hole) {
    std::vector<VoxelBox> left;
    for (VoxelBox box : boxes) {
        if (!box.overlaps(hole)) {
            left.push_back(box);
            continue;
        }
        for (int axis = 0; axis < 3; ++axis) {
            if (box.lo[axis] < hole.lo[axis]) left.emplace_back(box).hi[axis] = hole.lo[axis];
            if (box.hi[axis] > hole.hi[axis]) left.emplace_back(box).lo[axis] = hole.hi[axis];
            box.lo[axis] = std::max(box.lo[axis], hole.lo[axis]);
            box.hi[axis] = std::min(box.hi[axis], hole.hi[axis]);
        }
    }
    boxes = std::move(left);
}

class ModelBuilder {
public:
    ModelBuilder(Model& model, const detail::WorldState& world, const ModelChoice& choice)
        : model_(model), world_(world), choice_(choice), palette_(model, world, choice.colour) {
        if (choice.bounds) window_ = detail::voxels_in(*choice.bounds, world.agent.voxel_size);
    }

    [[nodiscard]] bool too_large() const { return triangles_ > choice_.most_triangles; }

    void add_sublevel(std::size_t chunk) {
        // Space that sublevels share goes to the first.
        std::vector<VoxelBox> space = world_.chunks[chunk]->chunk.coverage;
        for (std::size_t earlier = 0; earlier < chunk; ++earlier) {
            for (const VoxelBox& box : world_.chunks[earlier]->chunk.coverage) cut_out(space, box);
        }
        if (choice_.blocked || choice_.free) add_cells(chunk, space);
        if (choice_.boxes) add_boxes(chunk, space);
        if (choice_.volumes) add_volumes(chunk);
    }

    void add_links() {
        ModelObject object{"links"};
        for (const Link& link : world_.index->annotations.links) {
            if (choice_.bounds && !choice_.bounds->contains(link.from) && !choice_.bounds->contains(link.to)) continue;
            add_line(object, link.enabled ? Material{"link", 0xf078e0} : Material{"link, off", 0x929cab},
                     {link.from, link.to});
        }
        keep(std::move(object));
    }

    void add_route(std::size_t number) {
        const NamedRoute& route = choice_.routes[number];
        const std::uint32_t colour = path_colour(number);
        const Material flight{fmt::format("path #{:06x}", colour), colour};
        ModelObject object{route.name};
        for (std::size_t i = 0; i + 1 < route.points.size(); ++i) {
            const bool flown = std::ranges::count(route.transitions, i) == 0;
            add_line(object, flown ? flight : Material{"transition", 0xffffff}, {route.points[i], route.points[i + 1]});
        }
        keep(std::move(object));
    }

private:
    [[nodiscard]] ModelObject object_for(std::size_t chunk, std::string_view kind) const {
        return {fmt::format("{} {}", world_.chunks[chunk]->chunk.sublevel, kind)};
    }

    [[nodiscard]] Bounds in_world(const VoxelBox& box) const {
        const double size = world_.agent.voxel_size;
        return {detail::corner_of(box.lo) * size, detail::corner_of(box.hi) * size};
    }

    /// Counts them, and tells whether they are still worth making.
    bool has_room_for(std::uint64_t quads) {
        triangles_ += 2 * quads;
        return !too_large();
    }

    void keep(ModelObject object) {
        if (!object.parts.empty()) model_.objects.push_back(std::move(object));
    }

    void add_cells(std::size_t chunk, std::span<const VoxelBox> space) {
        std::vector<PaintedBox> blocked;
        std::vector<PaintedBox> free;
        LayerCells walk{.cells = world_.cells, .layer = choice_.layer, .window = window_};
        walk.paint = [&](const detail::BoxRef& box) { return palette_.free(chunk, box); };
        if (choice_.free) walk.take_free = [&](const PaintedBox& box) { free.push_back(box); };
        if (choice_.blocked) {
            walk.take_blocked = [&](const VoxelBox& box) {
                blocked.push_back({box, blocked.empty() ? palette_.blocked(chunk) : blocked.front().material});
            };
        }
        walk_layer(walk, space);
        add_surface(object_for(chunk, "blocked"), blocked);
        add_surface(object_for(chunk, "free"), free);
    }

    void add_surface(ModelObject object, std::span<const PaintedBox> boxes) {
        for_each_outer_face(boxes, [&](const PaintedBox& face, int axis, bool upper) {
            if (has_room_for(1)) object.parts[face.material].quads.push_back(face_of(in_world(face.box), axis, upper));
        });
        keep(std::move(object));
    }

    /// A box is not cut between sublevels: it goes with its lowest corner.
    void add_boxes(std::size_t chunk, std::span<const VoxelBox> space) {
        ModelObject object = object_for(chunk, "boxes");
        for (const VoxelBox& piece : space) {
            world_.cells.for_each_in(piece, [&](detail::Slot slot) {
                for (std::uint32_t i = 0; i < world_.cells[slot].box_count(); ++i) {
                    const VoxelBox box = world_.cells[slot].box(i).clipped(window_);
                    if (box.empty() || !piece.contains(box.lo) || !has_room_for(6)) continue;
                    add_box(object.parts[palette_.free(chunk, {slot, i})], in_world(box));
                }
            });
        }
        keep(std::move(object));
    }

    void add_volumes(std::size_t chunk) {
        ModelObject object = object_for(chunk, "volumes");
        for (Bounds volume : world_.chunks[chunk]->chunk.volumes) {
            const Bounds limit = choice_.bounds.value_or(volume);
            bool solid = true;
            for (int axis = 0; axis < 3; ++axis) {
                volume.min[axis] = std::max(volume.min[axis], limit.min[axis]);
                volume.max[axis] = std::min(volume.max[axis], limit.max[axis]);
                solid = solid && volume.min[axis] < volume.max[axis];
            }
            if (solid && has_room_for(6)) add_box(object.parts[palette_.volume(chunk)], volume);
        }
        keep(std::move(object));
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
    const detail::WorldState& world_;
    const ModelChoice& choice_;
    Palette palette_;
    VoxelBox window_ = VoxelBox::cube(detail::root_origin, 1 << detail::root_shift);
    std::uint64_t triangles_ = 0;
};

}  // namespace

std::optional<Model> model_of_world(const Snapshot& world, const ModelChoice& choice) {
    const detail::WorldState& state = detail::Access::state(world);
    Model model;
    ModelBuilder builder(model, state, choice);
    for (std::size_t chunk = 0; chunk < state.chunks.size() && !builder.too_large(); ++chunk)
        builder.add_sublevel(chunk);
    if (choice.links) builder.add_links();
    for (std::size_t route = 0; route < choice.routes.size(); ++route) builder.add_route(route);
    if (builder.too_large()) return std::nullopt;
    return model;
}

}  // namespace nav::tools

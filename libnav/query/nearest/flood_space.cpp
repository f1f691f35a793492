#include "query/nearest/flood_space.h"

#include "query/graph/ends.h"
#include "query/graph/graph_view.h"
#include "query/path/portal/box_entry.h"
#include "world/graph/ground/ground.h"
#include "world/graph/ground/placed_polygon.h"

namespace nav::detail {
namespace {

/// Returns a slab around the places of a polygon in the columns of a part, or nothing if it has none. The part must be
/// within the polygon's stack.
std::optional<Slab> places_on(const WorldState& world, const GroundStack& stack, std::uint32_t polygon,
                              const VoxelBox& part, int up) {
    // The heights of the ground are stored to within this many voxels.
    constexpr double rounding = 1.0 / 32;
    const std::int32_t x = stack.corner[0];
    const std::int32_t row = stack.corner[1];
    const auto column_of = [&](const Voxel& voxel) {
        return std::array{static_cast<std::uint8_t>(voxel[0] - x), static_cast<std::uint8_t>(voxel[3 - up] - row)};
    };
    const Reliefs::Relief relief = stack.reliefs(world.cells).within(polygon, {column_of(part.lo), column_of(part.hi)});
    if (relief.columns.empty()) return std::nullopt;
    const auto [lo, hi] = relief.columns;
    const std::array middle{(lo[0] + hi[0]) / 2.0, (lo[1] + hi[1]) / 2.0};
    const auto vector = [&](double along, double by_rows, double height) {
        return up == 1 ? Vec3{along, height, by_rows} : Vec3{along, by_rows, height};
    };
    return Slab{vector(x + middle[0], row + middle[1], relief.height_at(middle[0], middle[1])),
                vector(hi[0] - middle[0] - inset, hi[1] - middle[1] - inset, relief.half_thickness + rounding),
                vector(relief.gain[0], relief.gain[1], 0), up};
}

/// Whether some area is closed, or is of another medium. Costs alone do not matter to a flood by lengths.
bool areas_may_bar(const Travel& travel) {
    for (AreaId area = 0; area < travel.world().areas->areas().size(); ++area) {
        if (travel.multiplier(area) == Travel::forbidden || travel.medium_of(area) != travel.medium_of(0)) return true;
    }
    return false;
}

class BoxSpace final : public FloodSpace {
public:
    BoxSpace(const Travel& travel, const Place& start) : travel_(travel), graph_(travel), start_(start.box) {
        if (world_.agent.walk) ground_.emplace(world_);
    }

    [[nodiscard]] bool overlooks_areas() const override { return false; }
    [[nodiscard]] BoxRef start() const override { return start_; }
    [[nodiscard]] std::uint32_t count_in(Slot slot) const override { return graph_.box_count(slot); }
    [[nodiscard]] std::uint32_t medium_of(const BoxRef& node) const override { return travel_.medium_at(node); }
    [[nodiscard]] VoxelBox shape(const BoxRef& node) const override { return graph_.shape(node); }

    [[nodiscard]] bool list_exits(const BoxRef& node, std::vector<Exit>& exits) const override {
        exits.clear();
        const VoxelBox own = graph_.shape(node);
        graph_.for_each_neighbour(graph_.neighbours(node, graph_.area_of(node)), [&](const BoxEdge& edge) {
            exits.push_back({edge.to, bounds_of(own.clipped(graph_.shape(edge.to)))});
        });
        graph_.for_each_link(node, [&](std::uint32_t, const LinkEdge& link) {
            exits.push_back({link.to.box, {}, link.from.at, link.to.at, link.cost});
        });
        return true;
    }
    [[nodiscard]] Vec3 inside(const BoxRef& node, const Bounds& portal, const Vec3& point) const override {
        return well_within(graph_.shape(node), nearest_in(portal, point));
    }
    /// A box's entry sees all of its portals.
    [[nodiscard]] Vec3 bend_in(const BoxRef&, const Bounds&, const Vec3&, const Vec3& entry,
                               const Vec3&) const override {
        return entry;
    }

    Slab trim(const BoxRef& node, VoxelBox& part) const override {
        const GroundStack* const stack = is_walked(node) ? world_.stacks.of(node.slot) : nullptr;
        if (stack == nullptr) return Slab::of(bounds_of(part).grown(-inset));
        const int up = ground_.value().up();
        const FloorPlan& plan = stack->plan(world_.cells);
        std::optional<Slab> places;
        std::optional<std::uint32_t> last;
        for (std::int32_t row = part.lo[3 - up]; row < part.hi[3 - up]; ++row) {
            for (const StackBands::Run& run : plan.bands().runs_in(row - stack->corner[1])) {
                const int from = std::max<int>(run.from, part.lo[0] - stack->corner[0]);
                const int to = std::min<int>(run.to, part.hi[0] - stack->corner[0]);
                const std::uint32_t polygon = plan.polygon_of(run);
                if (polygon == last || from >= to || !plan.bands().band(run, from).joins({part.lo[up], part.hi[up]}))
                    continue;
                last = polygon;
                const Slab own = places_on(world_, *stack, polygon, part, up).value();
                places = places ? places->joined(own) : own;
            }
        }
        return places.value_or(Slab::of(bounds_of(part).grown(-inset)));
    }
    [[nodiscard]] Vec3 place_for(const BoxRef& node, const VoxelBox& part, const Vec3& point) const override {
        const Vec3 place = well_within(part, point);
        const std::optional<double> height = is_walked(node) ? ground_.value().height_at(place) : std::nullopt;
        return height ? ground_.value().moved_to_height(place, *height) : place;
    }

private:
    [[nodiscard]] bool is_walked(const BoxRef& node) const { return is_afoot(world_, travel_.medium_at(node)); }

    const Travel& travel_;
    const WorldState& world_ = travel_.world();
    ForwardGraph graph_;
    BoxRef start_;
    std::optional<Ground> ground_;
};

class PlanSpace final : public FloodSpace {
public:
    PlanSpace(const Travel& travel, const BoxRef& start) : travel_(travel), start_(start) {}

    [[nodiscard]] bool overlooks_areas() const override { return areas_may_bar_; }
    [[nodiscard]] BoxRef start() const override { return start_; }
    [[nodiscard]] std::uint32_t count_in(Slot slot) const override {
        return static_cast<std::uint32_t>(world_.stacks.of(slot)->plan(world_.cells).polygons().size());
    }
    [[nodiscard]] std::uint32_t medium_of(const BoxRef&) const override { return travel_.medium_of(0); }
    [[nodiscard]] VoxelBox shape(const BoxRef& node) const override {
        const PlacedPolygon placed = polygon_of(node);
        return column_box({placed.stack->corner[0], placed.first_row()},
                          {placed.stack->corner[0] + tile_size, placed.end_row()});
    }

    [[nodiscard]] bool list_exits(const BoxRef& node, std::vector<Exit>& exits) const override {
        exits.clear();
        const GroundStack& stack = *world_.stacks.of(node.slot);
        const auto [x, row] = stack.corner;
        for (const Door& door : stack.doors(world_.cells, world_.stacks).of(node.box)) {
            exits.push_back(
                {{door.stack, door.polygon},
                 bounds_of(column_box({x + door.lo[0], row + door.lo[1]}, {x + door.hi[0], row + door.hi[1]}))});
        }
        return travel_.links().empty() || add_links(node, exits);
    }
    [[nodiscard]] Vec3 inside(const BoxRef& node, const Bounds& portal, const Vec3& point) const override {
        const Vec3 on_door = nearest_in(portal, point);
        return polygon_of(node).nearest_to(on_door, VoxelBox::cube(voxel_at(on_door), 1).grown(1), up_);
    }
    /// A door may be wide, so the way takes the best point of it. That may make it too short, but never too long.
    [[nodiscard]] Vec3 bend_in(const BoxRef& node, const Bounds& portal, const Vec3& from, const Vec3& entry,
                               const Vec3& to) const override {
        if (portal.empty()) return entry;
        const int across = portal.min.x == portal.max.x ? 0 : 3 - up_;
        return inside(node, portal, crossing_point(portal, across, from, 1, to, 1));
    }

    Slab trim(const BoxRef& node, VoxelBox& part) const override {
        const std::optional<Slab> places = places_on(world_, *world_.stacks.of(node.slot), node.box, part, up_);
        if (!places) {
            part = {};
            return {};
        }
        const Bounds around = places->bounds();
        part = VoxelBox::cube(voxel_at(around.min), 1).joined(VoxelBox::cube(voxel_at(around.max), 1));
        return *places;
    }
    [[nodiscard]] Vec3 place_for(const BoxRef& node, const VoxelBox& part, const Vec3& point) const override {
        const PlacedPolygon placed = polygon_of(node);
        Vec3 place = placed.nearest_to(point, part, up_);
        const Band band = placed.band_at(floor_to_lattice(place.x), floor_to_lattice(place[3 - up_]));
        if (const std::optional<double> height = band.slopes ? ground_.height_at(place) : std::nullopt)
            place[up_] = std::clamp(*height, band.low + inset, band.high - inset);
        return place;
    }

private:
    [[nodiscard]] bool add_links(const BoxRef& node, std::vector<Exit>& exits) const {
        const PlacedPolygon placed = polygon_of(node);
        for (const Slot slot : placed.stack->cells) {
            for (const std::uint32_t number : graph_.links_leaving(slot)) {
                const LinkEdge& link = graph_.link(number);
                if (!placed.holds(voxel_at(link.from.at), up_) || !graph_.admits_link(number)) continue;
                const std::optional<BoxRef> beyond = polygon_at(world_.stacks, world_.cells, link.to, up_);
                if (!beyond) return false;
                exits.push_back({*beyond, {}, link.from.at, link.to.at, link.cost});
            }
        }
        return true;
    }

    [[nodiscard]] PlacedPolygon polygon_of(const BoxRef& node) const {
        return PlacedPolygon::of(world_.stacks, world_.cells, node.slot, node.box);
    }
    /// Returns all heights of some columns.
    [[nodiscard]] VoxelBox column_box(const std::array<std::int32_t, 2>& lo,
                                      const std::array<std::int32_t, 2>& hi) const {
        VoxelBox box{{lo[0], lo[1], lo[1]}, {hi[0], hi[1], hi[1]}};
        box.lo[up_] = -voxel_limit;
        box.hi[up_] = voxel_limit;
        return box;
    }

    const Travel& travel_;
    const WorldState& world_ = travel_.world();
    ForwardGraph graph_{travel_};
    bool areas_may_bar_ = areas_may_bar(travel_);
    Ground ground_{world_};
    int up_ = ground_.up();
    BoxRef start_;
};

}  // namespace

std::unique_ptr<FloodSpace> space_of_boxes(const Travel& travel, const Place& start) {
    return std::make_unique<BoxSpace>(travel, start);
}

std::unique_ptr<FloodSpace> space_of_polygons(const Travel& travel, const Place& start) {
    const WorldState& world = travel.world();
    if (!keeps_to_ground(world.agent)) return nullptr;
    const std::optional<BoxRef> polygon = polygon_at(world.stacks, world.cells, start, up_axis_of(world.agent));
    return polygon ? std::make_unique<PlanSpace>(travel, *polygon) : nullptr;
}

}  // namespace nav::detail

#include "query/nearest/flood_space.h"

#include <numbers>

#include "geometry/trigonometry.h"
#include "query/graph/ends.h"
#include "query/graph/graph_view.h"
#include "query/path/portal/box_entry.h"
#include "world/graph/ground/ground.h"
#include "world/graph/ground/placed_polygon.h"

namespace nav::detail {
namespace {

/// The heights of the ground are stored to within this many voxels.
constexpr double rounding = 1.0 / 32;

/// Returns how far a sloping floor may be from its height in the middle of a column.
double spread_in_a_column(const AgentProfile& agent) {
    const auto [sine, cosine] = quick_sine_and_cosine(agent.walk.value().slope * std::numbers::pi / 180);
    return std::min(0.75 * sine / std::max(cosine, 0.01), agent.walk.value().step / agent.voxel_size);
}

/// Returns a part's box with the heights of a relief in place of its own, if that has any.
Bounds places_on(const StackBands::Relief& relief, double spread, const VoxelBox& part, int up) {
    Bounds places = bounds_of(part).grown(-inset);
    if (relief.least > relief.greatest) return places;
    places.min[up] = relief.least - rounding - (relief.slopes ? spread : 0);
    places.max[up] = relief.greatest + rounding + (relief.slopes ? spread : 0);
    return places;
}

class BoxSpace final : public FloodSpace {
public:
    BoxSpace(const Travel& travel, const Place& start) : travel_(travel), graph_(travel), start_(start.box) {
        if (!world_.agent.walk) return;
        ground_.emplace(world_);
        spread_ = spread_in_a_column(world_.agent);
    }

    [[nodiscard]] BoxRef start() const override { return start_; }
    [[nodiscard]] std::uint32_t count_in(Slot slot) const override { return graph_.box_count(slot); }
    [[nodiscard]] std::uint32_t medium_of(const BoxRef& node) const override { return travel_.medium_at(node); }
    [[nodiscard]] VoxelBox shape(const BoxRef& node) const override { return graph_.shape(node); }

    void list_exits(const BoxRef& node, std::vector<Exit>& exits) const override {
        exits.clear();
        const VoxelBox own = graph_.shape(node);
        graph_.for_each_neighbour(graph_.neighbours(node, graph_.area_of(node)), [&](const BoxEdge& edge) {
            exits.push_back({edge.to, bounds_of(own.clipped(graph_.shape(edge.to)))});
        });
        graph_.for_each_link(node, [&](std::uint32_t, const LinkEdge& link) {
            exits.push_back({link.to.box, {}, link.from.at, link.to.at});
        });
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
        const StackBands& bands = world_.stacks.walkway(world_.cells, *stack).bands;
        StackBands::Relief relief;
        for (std::int32_t row = part.lo[3 - up]; row < part.hi[3 - up]; ++row) {
            for (const StackBands::Run& run : bands.runs_in(row - stack->corner[1])) {
                const int from = std::max<int>(run.from, part.lo[0] - stack->corner[0]);
                const int to = std::min<int>(run.to, part.hi[0] - stack->corner[0]);
                if (from < to && bands.band(run, from).joins({part.lo[up], part.hi[up]}))
                    bands.add_to_relief(run, from, to, relief);
            }
        }
        return Slab::of(places_on(relief, spread_, part, up));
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
    double spread_ = 0;
};

class PlanSpace final : public FloodSpace {
public:
    PlanSpace(const Travel& travel, const BoxRef& start) : travel_(travel), start_(start) {}

    [[nodiscard]] BoxRef start() const override { return start_; }
    [[nodiscard]] std::uint32_t count_in(Slot slot) const override {
        return static_cast<std::uint32_t>(world_.stacks.plan(world_.cells, *world_.stacks.of(slot)).polygons().size());
    }
    [[nodiscard]] std::uint32_t medium_of(const BoxRef&) const override { return travel_.medium_of(0); }
    [[nodiscard]] VoxelBox shape(const BoxRef& node) const override {
        const PlacedPolygon placed = polygon_of(node);
        return column_box({placed.stack->corner[0], placed.first_row()},
                          {placed.stack->corner[0] + tile_size, placed.end_row()});
    }

    void list_exits(const BoxRef& node, std::vector<Exit>& exits) const override {
        exits.clear();
        const GroundStack& stack = *world_.stacks.of(node.slot);
        const auto [x, row] = stack.corner;
        for (const Door& door : world_.stacks.doors(world_.cells, stack).of(node.box)) {
            exits.push_back(
                {{door.stack, door.polygon},
                 bounds_of(column_box({x + door.lo[0], row + door.lo[1]}, {x + door.hi[0], row + door.hi[1]}))});
        }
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
        const GroundStack& stack = *world_.stacks.of(node.slot);
        const auto [x, row] = stack.corner;
        const int across = 3 - up_;
        const auto column = [](std::int32_t offset) { return static_cast<std::uint8_t>(offset); };
        const Reliefs::Relief relief = world_.stacks.reliefs(world_.cells, stack)
                                           .within(node.box, {{column(part.lo[0] - x), column(part.lo[across] - row)},
                                                              {column(part.hi[0] - x), column(part.hi[across] - row)}});
        const auto [lo, hi] = relief.columns;
        part = column_box({x + lo[0], row + lo[1]}, {x + hi[0], row + hi[1]});
        if (part.empty()) return {};
        Slab places = Slab::of(bounds_of(part).grown(-inset));
        places.up = up_;
        places.tilt.x = relief.gain[0];
        places.tilt[across] = relief.gain[1];
        places.centre[up_] = relief.height_at(places.centre.x - x, places.centre[across] - row);
        places.half[up_] = relief.half_thickness + rounding;
        const Bounds around = places.bounds();
        part.lo[up_] = floor_to_lattice(around.min[up_]);
        part.hi[up_] = floor_to_lattice(around.max[up_]) + 1;
        return places;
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
    Ground ground_{world_};
    int up_ = ground_.up();
    BoxRef start_;
};

}  // namespace

std::unique_ptr<FloodSpace> flood_space_for(const Travel& travel, const Place& start) {
    const WorldState& world = travel.world();
    if (keeps_to_ground(world.agent) && travel.plain()) {
        if (const std::optional<BoxRef> polygon = polygon_at(world.stacks, world.cells, start, up_axis_of(world.agent)))
            return std::make_unique<PlanSpace>(travel, *polygon);
    }
    return std::make_unique<BoxSpace>(travel, start);
}

}  // namespace nav::detail

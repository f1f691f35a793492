// Probes go straight out from the free space on one side, until they come out on the other. Each such crossing is
// judged by the route through it, and the best for each set of blockers is kept.
#include <algorithm>
#include <map>
#include <set>

#include "base/failure.h"
#include "geometry/distance.h"
#include "inspect/explain/blockage.h"
#include "inspect/explain/closest_voxels.h"
#include "inspect/explain/ground_gaps.h"
#include "inspect/explain/separation.h"
#include "query/graph/travel.h"
#include "world/graph/ground/ground.h"

namespace nav::detail {
namespace {

// These limits keep the work in proportion to the question, and not to the world.
constexpr std::size_t most_gap_cells = 1024;
constexpr std::size_t most_probed_boxes = 50'000;
constexpr int longest_probe = 64;
constexpr std::size_t most_examined_crossings = 6000;
constexpr int most_routes_for_each_gap = 48;
constexpr int most_gap_routes = 600;
constexpr std::size_t most_gaps = 5;
/// A walker's survey takes this many columns for a path, and far fewer for each of the many places in a diff.
constexpr std::size_t most_path_columns = 300'000;
constexpr std::size_t most_nearby_columns = 3000;

/// A side is all that free space of any area, and the traveller's links, join to a place. For a walker that may not
/// fly, the air joins nothing.
GapSide side_of_place(const Travel& travel, const Place& place, SearchDirection direction) {
    const WorldState& world = travel.world();
    GapSide joined(world.components.limit());
    for (std::vector<std::uint32_t> waiting{world.component_of(place.box)}; !waiting.empty();) {
        const std::uint32_t here = waiting.back();
        waiting.pop_back();
        if (joined[here]) continue;
        joined[here] = true;
        for (const Components::Border& border : world.components.borders_of(here)) {
            const bool is_air = world.areas->has_ground_layer() && (*world.areas)[border.to_area].medium == 0;
            if (!is_air || travel.open_areas()[0] != 0) waiting.push_back(border.to);
        }
        for (const std::uint32_t number : travel.links()) {
            std::array ends{world.component_of(travel.link(number).from.box),
                            world.component_of(travel.link(number).to.box)};
            if (direction == SearchDirection::backwards) std::swap(ends[0], ends[1]);
            if (ends[0] == here) waiting.push_back(ends[1]);
        }
    }
    return joined;
}

/// Adds the boxes of a cell that are on a side, and in which a walker is on its feet.
void add_ground_boxes(const WorldState& world, const GapSide& side, Slot slot, std::vector<VoxelBox>& boxes) {
    for (std::uint32_t box = 0; world.cells[slot].ground && box < world.cells[slot].box_count(); ++box) {
        if (side[world.component_of({slot, box})] && is_afoot(world, (*world.areas)[world.area_of({slot, box})].medium))
            boxes.push_back(world.cells[slot].box(box));
    }
}

/// Two free voxels, on the start's side and on the goal's.
struct Crossing {
    Voxel from{};
    Voxel to{};
    /// No route through the crossing is shorter, in voxels.
    double least_length = 0;
};

using BlockerNames = std::set<std::pair<std::string, std::string>>;

BlockerNames names_of(const Blockage& blockage) {
    BlockerNames names;
    for (const Blocker& blocker : blockage.blockers) names.emplace(blocker.file, blocker.node);
    return names;
}

/// A probe that grazes the floor also names the floor. So a gap is left out if one with only some of its blockers opens
/// a route that is nearly as short.
std::vector<Gap> best_of(std::vector<Gap> all) {
    std::erase_if(all, [](const Gap& gap) { return !gap.route_length; });
    std::vector<Gap> gaps;
    for (const Gap& gap : all) {
        const BlockerNames own = names_of(gap.blockage);
        const auto is_enough = [&](const Gap& other) {
            const BlockerNames fewer = names_of(other.blockage);
            return !fewer.empty() && fewer.size() < own.size() && std::ranges::includes(own, fewer) &&
                   other.route_length <= 1.5 * gap.route_length.value_or(0);
        };
        if (std::ranges::none_of(all, is_enough)) gaps.push_back(gap);
    }
    std::ranges::stable_sort(gaps, {}, &Gap::route_length);
    gaps.resize(std::min(gaps.size(), most_gaps));
    return gaps;
}

/// A place that is only just beyond a walker's limits is likelier to be the fault than a wall is, so it goes first.
void put_limits_first(const std::vector<Gap>& limits, std::vector<Gap>& probed) {
    for (const Gap& limit : limits) {
        // A probe that met the same parts has nothing to add.
        const BlockerNames named = names_of(limit.blockage);
        std::erase_if(probed, [&](const Gap& gap) {
            return gap.blockage.cause != Blockage::Cause::geometry ||
                   std::ranges::includes(named, names_of(gap.blockage));
        });
    }
    probed.insert(probed.begin(), limits.begin(), limits.end());
    probed.resize(std::min(probed.size(), most_gaps));
}

class GapSearch {
public:
    GapSearch(const Snapshot& snapshot, const Ends& ends, const Place& start, const Place& goal)
        : snapshot_(snapshot),
          world_(Access::state(snapshot)),
          traveller_(ends.traveller),
          start_(start.at),
          goal_(goal.at) {
        Travel travel;
        travel.begin(world_, ends.traveller);
        sides_ = {side_of_place(travel, start, SearchDirection::forwards),
                  side_of_place(travel, goal, SearchDirection::backwards)};
        separated_ = !sides_[0][world_.component_of(goal.box)];
    }

    std::vector<Gap> run() {
        if (!separated_) return {};
        const std::array cells{cells_of(sides_[0]), cells_of(sides_[1])};
        const int smaller = cells[1].size() < cells[0].size() ? 1 : 0;
        for (const Crossing& crossing : crossings_from(smaller, boxes_of(sides_[smaller], cells[smaller])))
            consider(crossing);
        std::vector<Gap> gaps;
        gaps.reserve(best_.size());
        for (auto& entry : best_) gaps.push_back(std::move(entry.second.gap));
        gaps = best_of(std::move(gaps));
        if (world_.agent.walk) add_limits(cells, gaps);
        if (gaps.empty()) gaps.push_back(narrowest(boxes_of(sides_[0], cells[0]), boxes_of(sides_[1], cells[1])));
        return gaps;
    }

private:
    struct Best {
        Gap gap;
        int routes = 0;
    };

    void add_limits(const std::array<std::vector<Slot>, 2>& cells, std::vector<Gap>& gaps) {
        // The rim that matters is that nearest to the goal's side.
        VoxelBox far_side;
        for (const Slot slot : cells[1]) far_side = far_side.joined(world_.cells[slot].node());
        std::vector<Slot> near = cells[0];
        std::ranges::stable_partition(near,
                                      [&](Slot slot) { return world_.cells[slot].node().grown(1).overlaps(far_side); });
        std::vector<VoxelBox> boxes;
        for (const Slot slot : std::span(near).first(std::min(near.size(), most_gap_cells)))
            add_ground_boxes(world_, sides_[0], slot, boxes);

        std::vector<Gap> limits = find_ground_gaps(world_, sides_, boxes, start_, goal_, most_path_columns);
        limits.resize(std::min(limits.size(), most_gaps));
        for (Gap& limit : limits) limit.route_length = route_through(limit);
        put_limits_first(limits, gaps);
    }

    [[nodiscard]] double detour_by(const VoxelBox& box) const {
        return distance(start_, nearest_in(bounds_of(box), start_)) +
               distance(goal_, nearest_in(bounds_of(box), goal_));
    }

    [[nodiscard]] Vec3 in_world(const Voxel& voxel) const { return centre_of(voxel) * world_.agent.voxel_size; }

    /// The cells that a route between the ends would pass most closely come first.
    [[nodiscard]] std::vector<Slot> cells_of(const GapSide& side) const {
        std::vector<Slot> slots;
        world_.cells.for_each([&](Slot slot) {
            if (world_.components.any_of(world_.cells, slot, [&](std::uint32_t one) { return side[one]; }))
                slots.push_back(slot);
        });
        std::ranges::stable_sort(slots, {}, [&](Slot slot) { return detour_by(world_.cells[slot].node()); });
        return slots;
    }

    [[nodiscard]] std::vector<VoxelBox> boxes_of(const GapSide& side, std::span<const Slot> slots) const {
        std::vector<VoxelBox> boxes;
        for (const Slot slot : slots.first(std::min(slots.size(), most_gap_cells))) {
            for (std::uint32_t box = 0; box < world_.cells[slot].box_count(); ++box) {
                if (side[world_.component_of({slot, box})]) boxes.push_back(world_.cells[slot].box(box));
            }
            if (boxes.size() > 4 * most_probed_boxes) break;
        }
        return boxes;
    }

    /// Goes on through the space of neither side, such as the inside of a thick wall.
    [[nodiscard]] std::optional<Voxel> probe(int side, Voxel at, int face) const {
        for (int step = 0; step < longest_probe; ++step, at[face / 2] += face % 2 == 1 ? 1 : -1) {
            const std::optional<BoxRef> box = world_.cells.is_free(at) ? world_.cells.box_at(at) : std::nullopt;
            if (!box) continue;
            if (sides_[side][world_.component_of(*box)]) break;
            if (sides_[1 - side][world_.component_of(*box)]) return step > 0 ? std::optional(at) : std::nullopt;
        }
        return std::nullopt;
    }

    [[nodiscard]] std::vector<Crossing> crossings_from(int side, std::vector<VoxelBox> boxes) const {
        std::ranges::stable_sort(boxes, {}, [&](const VoxelBox& box) { return detour_by(box); });
        boxes.resize(std::min(boxes.size(), most_probed_boxes));
        std::vector<Crossing> crossings;
        for (const VoxelBox& box : boxes) {
            for (int face = 0; face < 6; ++face) {
                if (keeps_to_ground(world_.agent) && face / 2 == up_axis_of(world_.agent)) continue;
                const VoxelBox layer = box.beyond(face);
                std::vector<Voxel> starts = layer.samples(16, 2);
                starts.push_back(voxel_at(nearest_in({centre_of(layer.lo), corner_of(layer.hi) - Vec3{0.5, 0.5, 0.5}},
                                                     on_line_at(layer, face / 2))));
                for (Voxel near : starts) {
                    const std::optional<Voxel> far =
                        world_.cells.is_free(near) ? std::nullopt : probe(side, near, face);
                    if (!far) continue;
                    near[face / 2] += face % 2 == 1 ? -1 : 1;
                    Crossing& found = crossings.emplace_back(side == 0 ? Crossing{near, *far} : Crossing{*far, near});
                    found.least_length =
                        length_of(std::array{start_, centre_of(found.from), centre_of(found.to), goal_});
                }
            }
        }
        std::ranges::stable_sort(crossings, {}, &Crossing::least_length);
        return thinned(crossings);
    }

    /// Returns the point of the line between the ends that is nearest to a layer's plane.
    [[nodiscard]] Vec3 on_line_at(const VoxelBox& layer, int axis) const {
        const double span = goal_[axis] - start_[axis];
        return lerp(start_, goal_,
                    span == 0 ? 0.5 : std::clamp((layer.lo[axis] + 0.5 - start_[axis]) / span, 0.0, 1.0));
    }

    /// Keeps the first crossing in each small cube. Later ones get larger cubes, so that far places have their turn.
    static std::vector<Crossing> thinned(std::span<const Crossing> sorted) {
        std::vector<Crossing> kept;
        std::set<std::tuple<int, Voxel, Voxel>> seen;
        for (const Crossing& crossing : sorted) {
            const auto shift = static_cast<int>(4 * kept.size() / most_examined_crossings);
            const Voxel cube{crossing.from[0] >> shift, crossing.from[1] >> shift, crossing.from[2] >> shift};
            if (seen.emplace(shift, cube, VoxelBox{crossing.from, crossing.to}.relative_to(crossing.from).hi).second)
                kept.push_back(crossing);
            if (kept.size() == most_examined_crossings) break;
        }
        return kept;
    }

    [[nodiscard]] Gap gap_between(const Voxel& from, const Voxel& to, std::span<const Voxel> blocked) const {
        return {in_world(from), in_world(to), find_blockage(world_, blocked, lerp(in_world(from), in_world(to), 0.5))};
    }

    std::optional<double> route_through(const Gap& gap) {
        PathOptions options{.snap = 0, .traveller = traveller_};
        const Path before = unwrap(query_.find_path(snapshot_, start_ * world_.agent.voxel_size, gap.from, options));
        options.traveller.medium.clear();
        const Path after = unwrap(query_.find_path(snapshot_, gap.to, goal_ * world_.agent.voxel_size, options));
        if (before.status != PathStatus::found || after.status != PathStatus::found) return std::nullopt;
        return before.length + distance(gap.from, gap.to) + after.length;
    }

    void consider(const Crossing& crossing) {
        if (routes_ == most_gap_routes) return;
        std::vector<Voxel> blocked;
        for (const Voxel& voxel :
             VoxelBox::cube(crossing.from, 1).joined(VoxelBox::cube(crossing.to, 1)).samples(longest_probe + 2)) {
            if (!world_.cells.is_free(voxel)) blocked.push_back(voxel);
        }
        Gap gap = gap_between(crossing.from, crossing.to, blocked);
        // An obstacle is reported as a barrier.
        if (gap.blockage.by_obstacle) return;
        Best& best = best_[names_of(gap.blockage)];
        const double to_beat = best.gap.route_length.value_or(Bounds::infinity);
        if (best.routes == most_routes_for_each_gap || to_beat <= crossing.least_length * world_.agent.voxel_size)
            return;
        ++best.routes;
        ++routes_;
        gap.route_length = route_through(gap);
        if (gap.route_length && *gap.route_length < to_beat) best.gap = std::move(gap);
    }

    /// Sides that no probe joins are far apart, or meet only at an edge.
    Gap narrowest(std::vector<VoxelBox> start_side, std::vector<VoxelBox> goal_side) {
        const auto [a, b] = closest_voxels(std::move(start_side), std::move(goal_side), start_, goal_);
        // Every step from either voxel towards the other is blocked, because a free one would make a narrower gap.
        std::vector<Voxel> between;
        for (int axis = 0; axis < 3; ++axis) {
            if (a[axis] == b[axis]) continue;
            const int step = a[axis] < b[axis] ? 1 : -1;
            between.emplace_back(a)[axis] += step;
            between.emplace_back(b)[axis] -= step;
        }
        Gap gap = gap_between(a, b, between);
        gap.route_length = route_through(gap);
        return gap;
    }

    const Snapshot& snapshot_;
    const WorldState& world_;
    const Traveller& traveller_;
    Vec3 start_;
    Vec3 goal_;
    std::array<GapSide, 2> sides_;
    bool separated_ = false;
    Query query_;
    std::map<BlockerNames, Best> best_;
    int routes_ = 0;
};

/// Returns the voxels along a line, up to and with the first that is free. The list is empty if none is near.
std::vector<Voxel> voxels_until_free(const WorldState& world, Vec3 at, const Vec3& direction) {
    std::vector<Voxel> voxels;
    for (int step = 0; step < 4 * longest_probe; ++step, at = at + direction / length(direction)) {
        if (world.cells.is_free(voxels.emplace_back(voxel_at(at)))) return voxels;
    }
    return {};
}

std::vector<Gap> limits_to_dropped(const Snapshot& snapshot, const Ends& ends, const Place& start) {
    const WorldState& world = Access::state(snapshot);
    const Vec3 goal = ends.to / world.agent.voxel_size;
    Travel travel;
    travel.begin(world, ends.traveller);
    const std::array sides{side_of_place(travel, start, SearchDirection::forwards), GapSide()};
    std::vector<VoxelBox> boxes;
    world.cells.for_each([&](Slot slot) { add_ground_boxes(world, sides[0], slot, boxes); });
    std::ranges::stable_sort(boxes, {},
                             [&](const VoxelBox& box) { return distance(goal, nearest_in(bounds_of(box), goal)); });
    boxes.resize(std::min(boxes.size(), most_probed_boxes));
    std::vector<Gap> limits = find_ground_gaps(world, sides, boxes, start.at, goal, most_path_columns);
    for (Gap& limit : limits) {
        const Path path = unwrap(
            Query().find_path(snapshot, ends.from, limit.from, {.snap = ends.snap, .traveller = ends.traveller}));
        if (path.status == PathStatus::found) limit.route_length = path.length + distance(limit.from, limit.to);
    }
    return limits;
}

}  // namespace

std::vector<Gap> find_gaps_to_dropped(const Snapshot& world, const Ends& ends, const Place& start) {
    const WorldState& state = Access::state(world);
    const double size = state.agent.voxel_size;
    std::map<BlockerNames, Gap> best;
    Query query;
    for (const Voxel& step : VoxelBox::cube({-1, -1, -1}, 3).samples(3)) {
        std::vector<Voxel> line =
            voxels_until_free(state, ends.to / size, step == Voxel{} ? ends.from - ends.to : corner_of(step));
        if (line.empty()) continue;
        Gap gap{centre_of(line.back()) * size, ends.to};
        line.pop_back();
        gap.blockage = find_blockage(state, line, gap.from);
        const Path path =
            unwrap(query.find_path(world, ends.from, gap.from, {.snap = ends.snap, .traveller = ends.traveller}));
        if (gap.blockage.blockers.empty() || path.status != PathStatus::found) continue;
        gap.route_length = path.length + distance(gap.from, gap.to);
        Gap& kept = best.try_emplace(names_of(gap.blockage), gap).first->second;
        if (gap.route_length < kept.route_length) kept = std::move(gap);
    }
    std::vector<Gap> gaps;
    gaps.reserve(best.size());
    for (auto& entry : best) gaps.push_back(std::move(entry.second));
    gaps = best_of(std::move(gaps));
    if (state.agent.walk) put_limits_first(limits_to_dropped(world, ends, start), gaps);
    return gaps;
}

std::optional<Blockage> find_limit_between(const WorldState& world, const Voxel& from, const Voxel& to) {
    const std::array ends{place_at(world.cells, centre_of(from)), place_at(world.cells, centre_of(to))};
    if (!world.agent.walk || !ends[0] || !ends[1]) return std::nullopt;
    Travel travel;
    travel.begin(world, {});
    const std::array sides{side_of_place(travel, *ends[0], SearchDirection::forwards),
                           side_of_place(travel, *ends[1], SearchDirection::backwards)};
    if (sides[0][world.component_of(ends[1]->box)]) return std::nullopt;
    const VoxelBox around =
        VoxelBox::cube(from, 1).grown(ceil_to_lattice(world.agent.walk->height / world.agent.voxel_size));
    std::vector<VoxelBox> boxes;
    world.cells.for_each_in(around, [&](Slot slot) { add_ground_boxes(world, sides[0], slot, boxes); });
    std::erase_if(boxes, [&](const VoxelBox& box) { return !box.overlaps(around); });
    for (VoxelBox& box : boxes) box = box.clipped(around);
    const std::vector<Gap> gaps =
        find_ground_gaps(world, sides, boxes, centre_of(from), centre_of(to), most_nearby_columns);
    return gaps.empty() ? std::nullopt : std::optional(gaps.front().blockage);
}

std::vector<Gap> find_gaps(const Snapshot& world, const Ends& ends, const Place& start, const Place& goal) {
    return GapSearch(world, ends, start, goal).run();
}

}  // namespace nav::detail

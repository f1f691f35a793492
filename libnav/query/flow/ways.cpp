#include "query/flow/ways.h"

#include "base/bytes.h"

namespace nav::detail {
namespace {

constexpr int most_gates_ahead = 24;

inline double least_estimate(const Way& way, const Vec3& from) {
    const Vec3 nearest = way.gate.before(nearest_in(way.gate.opening, from));
    return way.cost + Ways::least_gain(way.cost) + way.rate * distance(from, nearest);
}

std::optional<BoxRef> neighbour_holding(const CellMap& cells, const BoxRef& box, const Voxel& voxel) {
    const Cell& cell = cells[box.slot];
    if (cell.tile && cell.node().contains(voxel)) {
        for (const std::uint32_t next : cell.tile->neighbours(box.box)) {
            if (cell.box(next).contains(voxel)) return BoxRef{box.slot, next};
        }
    }
    for (const BoxRef& next : cell.links_of(box.box)) {
        if (cells[next.slot].box(next.box).contains(voxel)) return next;
    }
    return std::nullopt;
}

struct BoxExit {
    double fraction = Bounds::infinity;
    int axis = 0;
    Voxel voxel{};  ///< The first beyond the box.
};

BoxExit exit_from_box(const VoxelBox& box, const Vec3& from, const Vec3& line) {
    BoxExit exit;
    for (int axis = 0; axis < 3; ++axis) {
        if (line[axis] == 0) continue;
        const double fraction = ((line[axis] > 0 ? box.hi : box.lo)[axis] - from[axis]) / line[axis];
        if (fraction < exit.fraction) exit = {fraction, axis};
    }
    if (exit.fraction >= 1) return exit;
    exit.voxel = voxel_at(from + line * exit.fraction);
    exit.voxel[exit.axis] = line[exit.axis] > 0 ? box.hi[exit.axis] : box.lo[exit.axis] - 1;
    return exit;
}

/// Whether the line keeps `inset` from the portal's edges for as long as it is that near to its plane.
bool clears_portal(const VoxelBox& portal, const BoxExit& exit, const Vec3& from, const Vec3& line) {
    const Bounds room = bounds_of(portal).grown(1e-7 - inset);
    const double half = inset / std::abs(line[exit.axis]);
    const auto within = [&](double fraction) {
        const Vec3 at = from + line * std::clamp(fraction, 0.0, 1.0);
        const auto holds = [&](int axis) {
            return axis == exit.axis || (room.min[axis] <= at[axis] && at[axis] <= room.max[axis]);
        };
        return holds(0) && holds(1) && holds(2);
    };
    return within(exit.fraction - half) && within(exit.fraction + half);
}

}  // namespace

void Ways::add(const Way& way, const Cell& cell) {
    if (way.box.slot >= first_.size()) first_.resize(way.box.slot + 1);
    std::vector<WayId>& firsts = first_[way.box.slot];
    if (firsts.empty()) {
        firsts.assign(cell.box_count(), no_way);
        slots_.push_back(way.box.slot);
        boxes_ += firsts.size();
    }
    const WayId id = size();
    ways_.push_back(way);
    WayId* last = &firsts[way.box.box];
    while (*last != no_way) last = &ways_[*last].sibling;
    *last = id;
}

WayCourse Ways::course(const Way& way, const Vec3& from, int borders_ahead) const {
    const Way& turn = way.bend == no_way ? way : ways_[way.bend];
    const Vec3 bend = turn.gate.crossing(from, way.rate, way.beyond, way.beyond_rate);
    const Vec3 out = way.bend == no_way ? bend : way.gate.crossing(from, bend);
    // No waypoint lies far past a border between areas, so an estimate that is too low there would cost a detour.
    const bool at_border = borders_ahead > 0 && turn.bend == no_way && turn.gate.across >= 0;
    const double rest = at_border
                            ? turn.toll + estimate(ways_[turn.parent], turn.gate.behind(bend), borders_ahead - 1) +
                                  inset * turn.beyond_rate
                            : way.beyond_rate * distance(bend, way.beyond) + way.beyond_cost;
    return {bend, rest, way.rate * (distance(from, out) + distance(out, bend)) + rest};
}

double Ways::estimate(const Way& way, const Vec3& from, int borders_ahead) const {
    const double by_exit = way.cost + least_gain(way.cost) + way.rate * distance(from, way.gate.before(way.exit));
    return std::max(std::min(course(way, from, borders_ahead).cost, by_exit), least_estimate(way, from));
}

Ways::Choice Ways::best(const BoxRef& box, const Vec3& from) const {
    Choice best;
    for (WayId id = first_of(box); id != no_way && ways_[id].cost < best.cost; id = ways_[id].sibling) {
        if (least_estimate(ways_[id], from) >= best.cost) continue;
        const double cost = estimate(ways_[id], from);
        if (cost < best.cost) best = {id, cost};
    }
    return best;
}

bool Ways::is_below(const BoxRef& box, const Vec3& from, double limit) const {
    for (WayId id = first_of(box); id != no_way && ways_[id].cost < limit; id = ways_[id].sibling) {
        if (least_estimate(ways_[id], from) < limit && estimate(ways_[id], from) < limit) return true;
    }
    return false;
}

WayPoint Ways::widest_detour(WayId first, const Vec3& from, const WayPoint& to) const {
    WayPoint widest;
    double longest = 0;
    WayId id = first;
    for (int left = most_gates_ahead; left > 0 && id != to.way; --left, id = ways_[id].parent) {
        const Vec3 at = ways_[id].gate.crossing(from, to.at);
        const double way = distance(from, at) + distance(at, to.at);
        if (way < longest - 1e-9) continue;
        longest = way;
        widest = {id, at};
    }
    return widest;
}

bool Ways::turns_back(const Way& way) const {
    const Way* here = &way;
    for (int left = most_gates_ahead; left > 0 && here->kind == Way::Kind::portal; --left) {
        here = &ways_[here->parent];
        if (here->rate != way.rate) return false;
        if (here->box == way.box) return true;
    }
    return false;
}

std::optional<BoxRef> Ways::follow_line(const Travel& travel, const Place& from, const Vec3& to, double limit) const {
    const WorldState& world = travel.world();
    const Vec3 line = to - from.at;
    const AreaId own = world.area_of(from.box);
    BoxRef here = from.box;
    VoxelBox box = world.cells[here.slot].box(here.box);
    for (BoxExit exit = exit_from_box(box, from.at, line); exit.fraction < 1;
         exit = exit_from_box(box, from.at, line)) {
        const std::optional<BoxRef> next = neighbour_holding(world.cells, here, exit.voxel);
        if (!next || first_of(*next) == no_way || ways_[first_of(*next)].cost >= limit) return std::nullopt;
        const VoxelBox next_box = world.cells[next->slot].box(next->box);
        if (!clears_portal(box.clipped(next_box), exit, from.at, line)) return std::nullopt;
        const AreaId area = world.area_of(*next);
        if (area != own) {
            const bool ends = (1 - exit.fraction) * length(line) < 4 * inset;
            if (travel.medium_of(area) != travel.medium_of(own)) return std::nullopt;
            if (travel.rate(area) != travel.rate(own) && !ends) return std::nullopt;
        }
        here = *next;
        box = next_box;
    }
    return here;
}

std::size_t Ways::heap_bytes() const {
    return detail::heap_bytes(ways_) + detail::heap_bytes(first_) + detail::heap_bytes(slots_) + boxes_ * sizeof(WayId);
}

}  // namespace nav::detail

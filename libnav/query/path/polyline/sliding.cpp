#include "query/path/polyline/sliding.h"

#include "geometry/distance.h"
#include "world/graph/ground/ground.h"

namespace nav::detail {
namespace {

/// Moves a bend, or both ends of a change of medium, to a cheaper place between the points before and after.
class Slider {
public:
    /// `neighbours` and `mediums` describe the segment that arrives, and then the one that leaves.
    Slider(const Travel& travel, SightTest& sees, std::span<Vec3> movable, const std::array<Vec3, 2>& neighbours,
           const std::array<std::uint32_t, 2>& mediums)
        : travel_(travel), sees_(sees), movable_(movable), neighbours_(neighbours), mediums_(mediums) {}

    /// Tries ever shorter moves along the axes.
    bool slide() {
        cost_ = cost_after({});
        const double before = cost_;
        const double span = distance(neighbours_[0], movable_.front()) + distance(movable_.back(), neighbours_[1]);
        for (double size = std::bit_floor(static_cast<std::uint32_t>(span) + 1) / 2.0; size >= 0.25; size /= 2) {
            for (int face = 0; face < 6; ++face) {
                Vec3 move;
                move[face / 2] = face % 2 == 0 ? size : -size;
                if (try_move(move)) try_move(move);
            }
        }
        return cost_ < before;
    }

private:
    [[nodiscard]] Vec3 end(std::size_t side) const { return side == 0 ? movable_.front() : movable_.back(); }

    [[nodiscard]] double cost_after(const Vec3& move) const {
        return travel_.leg_cost(neighbours_[0], end(0) + move, mediums_[0]) +
               travel_.leg_cost(end(1) + move, neighbours_[1], mediums_[1]);
    }

    [[nodiscard]] bool has_room(const Vec3& point, std::uint32_t medium) const {
        for (int which = 0; which < 8; ++which) {
            const Voxel voxel = voxel_at(corner_of(Bounds{point, point}.grown(inset / 2), which));
            if (which > 0 && voxel == voxel_at(point - Vec3{inset, inset, inset} / 2)) continue;
            if (!travel_.world().cells.is_free(voxel)) return false;
            const AreaId area = area_at(travel_.world(), voxel);
            if (travel_.multiplier(area) == Travel::forbidden || travel_.medium_of(area) != medium) return false;
        }
        return true;
    }

    bool try_move(const Vec3& move) {
        const double cost = cost_after(move);
        if (!(cost < cost_ * (1 - 2e-4))) return false;
        for (std::size_t side = 0; side < 2; ++side) {
            sees_.keep_to(travel_, mediums_[side]);
            if (!has_room(end(side) + move, mediums_[side]) || !sees_(end(side) + move, neighbours_[side]))
                return false;
        }
        for (Vec3& point : movable_) point = point + move;
        cost_ = cost;
        return true;
    }

    const Travel& travel_;
    SightTest& sees_;
    std::span<Vec3> movable_;
    std::array<Vec3, 2> neighbours_;
    std::array<std::uint32_t, 2> mediums_;
    double cost_ = 0;
};

/// Whether the segments on the two sides of a bend differ in their cost per voxel.
bool multiplier_changes_at(const Travel& travel, std::span<const Vec3> around, std::uint32_t medium) {
    const double in = travel.leg_cost(around[0], around[1], medium) * distance(around[1], around[2]);
    const double out = travel.leg_cost(around[1], around[2], medium) * distance(around[0], around[1]);
    return std::abs(in - out) > 1e-6 * in;
}

}  // namespace

bool slide_over_borders(const Travel& travel, SightTest& sees, Route& route) {
    std::vector<Vec3>& points = route.points;
    bool moved = false;
    const auto slide = [&](std::size_t first, std::size_t count, std::uint32_t in, std::uint32_t out) {
        Slider slider(travel, sees, std::span(points).subspan(first, count), {points[first - 1], points[first + count]},
                      {in, out});
        moved = slider.slide() || moved;
    };
    std::size_t first = 0;
    for (std::size_t number = 0; number <= route.steps.size(); ++number) {
        const std::uint32_t medium = route.medium_of_leg(travel, number);
        const std::size_t last = first + route.leg(number).size() - 1;
        for (std::size_t i = first + 1; i < last; ++i) {
            if (multiplier_changes_at(travel, std::span(points).subspan(i - 1, 3), medium)) slide(i, 1, medium, medium);
        }
        if (number < route.steps.size() && route.steps[number].link == no_link && last > first &&
            route.leg(number + 1).size() > 1) {
            slide(last, 2, medium, route.medium_of_leg(travel, number + 1));
        }
        first = last + 1;
    }
    return moved;
}

}  // namespace nav::detail

#include "query/trajectory/airspace.h"

#include "geometry/distance.h"
#include "geometry/trigonometry.h"
#include "world/graph/ground/ground.h"
#include "world/graph/ray.h"

nav::Motion nav::Manoeuvre::after(double seconds) const {
    const auto& [position, velocity] = start;
    if (spin == Vec3{})
        return {position + (velocity + acceleration * (seconds / 2)) * seconds, velocity + acceleration * seconds};
    const double rate = length(spin);
    const Vec3 axis = spin / rate;
    const Vec3 along = axis * dot(axis, velocity);
    const Vec3 across = velocity - along;
    const Vec3 inward = cross(axis, across);
    const auto [sine, cosine] = detail::quick_sine_and_cosine(rate * seconds);
    return {position + along * seconds + (across * sine + inward * (1 - cosine)) / rate,
            along + across * cosine + inward * sine};
}

namespace nav::detail {

bool Airspace::admits_area(AreaId area, const Mediums& mediums) const {
    const std::uint32_t medium = travel_->medium_of(area);
    return travel_->multiplier(area) != Travel::forbidden && (medium == mediums[0] || medium == mediums[1]);
}

bool Airspace::admits_voxel(const Voxel& voxel, const Mediums& mediums) const {
    return world().cells.is_free(voxel) &&
           (world().areas->plain() || admits_area(world().areas->area_at(voxel), mediums) ||
            admits_area(area_at(world(), voxel), mediums));
}

bool Airspace::admits(const Vec3& from, const Vec3& to, const Mediums& mediums) {
    if (first_obstruction(world().cells, from, to)) return false;
    if (world().areas->plain() || travel_->flight_cost(from, to, mediums[0]) != Travel::forbidden) return true;
    const Manoeuvre line{0, 1, {from, to - from}};
    return mediums[0] != mediums[1] && admits_piece({line, mediums}, {0, 1}, from, to);
}

bool Airspace::admits(const Manoeuvre& manoeuvre, const Mediums& mediums) {
    const Vec3 last = manoeuvre.after(manoeuvre.duration).position;
    const bool is_straight = manoeuvre.spin == Vec3{} && manoeuvre.acceleration == Vec3{};
    if (is_straight && !admits(manoeuvre.start.position, last, mediums)) return false;
    if (is_straight && margin_ == 0) return true;
    Curve curve{manoeuvre, mediums, {}, margin_};
    const double turning = length(cross(manoeuvre.spin, manoeuvre.start.velocity));
    for (int axis = 0; axis < 3; ++axis) {
        const double along = turning == 0 ? 1 : manoeuvre.spin[axis] / length(manoeuvre.spin);
        curve.bulge[axis] =
            (std::abs(manoeuvre.acceleration[axis]) + turning * std::sqrt(std::max(0.0, 1 - along * along))) / 8;
    }
    return admits_piece(curve, {0, manoeuvre.duration}, manoeuvre.start.position, last);
}

bool Airspace::admits_piece(const Curve& curve, const Stretch& times, const Vec3& first, const Vec3& last) {
    const Vec3 bulge = curve.bulge * ((times.to - times.from) * (times.to - times.from));
    Bounds around{first - bulge, first + bulge};
    around.add({last - bulge, last + bulge});
    const VoxelBox voxels = VoxelBox::cube(voxel_at(around.grown(curve.margin).min), 1)
                                .joined(VoxelBox::cube(voxel_at(around.grown(curve.margin).max), 1));
    if (const Voxel start = voxel_at(first); !known_.contains(start)) {
        if (const std::optional<BoxRef> box = world().cells.core_box_at(start)) {
            known_ = world().cells[box->slot].box(box->box);
            known_area_ = world().area_of(*box);
        } else if (!world().cells.is_free(start)) {
            return false;
        }
    }
    if (known_.clipped(voxels) == voxels && admits_area(known_area_, curve.mediums)) return true;

    const double size = distance(around.min, around.max);
    if (size < 1.5) {
        bool all = true;
        for (Voxel at = voxels.lo; all && at[2] < voxels.hi[2]; ++at[2]) {
            for (at[1] = voxels.lo[1]; all && at[1] < voxels.hi[1]; ++at[1]) {
                for (at[0] = voxels.lo[0]; all && at[0] < voxels.hi[0]; ++at[0]) all = admits_voxel(at, curve.mediums);
            }
        }
        if (all) return true;
    }
    if (size < 1e-3 + curve.margin / 8) return false;
    const double middle = (times.from + times.to) / 2;
    const Vec3 between = curve.manoeuvre.after(middle).position;
    return admits_piece(curve, {times.from, middle}, first, between) &&
           admits_piece(curve, {middle, times.to}, between, last);
}

Manoeuvre scaled(Manoeuvre manoeuvre, double factor) {
    manoeuvre.start = {manoeuvre.start.position * factor, manoeuvre.start.velocity * factor};
    manoeuvre.acceleration = manoeuvre.acceleration * factor;
    return manoeuvre;
}

double end_time_of(std::span<const Manoeuvre> flight) {
    return flight.empty() ? 0 : flight.back().time + flight.back().duration;
}

void append(std::vector<Manoeuvre>& flight, Manoeuvre next) {
    next.time = end_time_of(flight);
    if (next.duration > 0) flight.push_back(next);
}

const Manoeuvre& manoeuvre_at(std::span<const Manoeuvre> flight, double time) {
    // A body waits at a link until a multiple of the interval, which its sum of durations misses by rounding.
    const auto is_over = [&](const Manoeuvre& one) { return (one.time + one.duration) * (1 + 1e-12) < time; };
    return *std::partition_point(flight.begin(), flight.end() - 1, is_over);
}

Motion motion_at(std::span<const Manoeuvre> flight, double time) {
    const Manoeuvre& current = manoeuvre_at(flight, time);
    return current.after(std::clamp(time - current.time, 0.0, current.duration));
}

}  // namespace nav::detail

#include "inspect/explain/ground_survey.h"

#include <numbers>

#include "geometry/trigonometry.h"

namespace nav::detail {
namespace {

/// A height that is at its limit but for rounding is within it, by this many voxels.
constexpr double survey_tolerance = 2e-3;
constexpr double upright_slope = 89;

/// Returns where a function with one peak between two bounds is greatest.
template <class Function>
double peak_of(double low, double high, const Function& value) {
    for (int round = 0; round < 24; ++round) {
        const double third = (high - low) / 3;
        if (value(low + third) < value(high - third)) {
            low += third;
        } else {
            high -= third;
        }
    }
    return (low + high) / 2;
}

}  // namespace

Blockage blockage_of(const Hindrance& hindrance) {
    Blockage blockage{.cause = hindrance.cause, .measurement = hindrance.measurement};
    for (const SurveyedFace* face : hindrance.faces) {
        if (face == nullptr) continue;
        const auto is_listed = [&](const Blocker& blocker) {
            return blocker.file == face->source->file && blocker.node == face->source->part;
        };
        if (std::ranges::any_of(blockage.blockers, is_listed)) continue;
        blockage.blockers.push_back({face->source->file, face->source->part,
                                     distance_to(hindrance.measurement.at, face->triangle), face->source->piece});
    }
    std::ranges::stable_sort(blockage.blockers, {}, &Blocker::distance);
    return blockage;
}

GroundSurvey::GroundSurvey(const WorldState& world) : world_(world), walk_(world.agent.walk.value()) {
    upward_[up_] = 1;
    across_[3 - up_] = 1;
}

std::span<const SurveyedFace> GroundSurvey::faces_around(const Vec3& point) {
    const double side = 2 * margin_;
    const std::array key{floor_to_lattice(point.x / side), floor_to_lattice(point[3 - up_] / side)};
    const auto [patch, is_new] = patches_.try_emplace(key);
    std::vector<SurveyedFace>& faces = patch->second;
    if (!is_new) return faces;
    const Vec3 corner = (Vec3{1, 0, 0} * key[0] + across_ * key[1]) * side;
    const Vec3 tall = upward_ * (voxel_limit * size_);
    const Bounds box = Bounds{corner - tall, corner + tall + Vec3{side, side, side}}.grown(margin_);
    for (const auto& loaded : world_.chunks) {
        if (!loaded->collision) continue;
        loaded->collision->for_each_sourced(
            *world_.absent_pieces, box, [&](const Triangle& triangle, const TriangleSource& source) {
                const Vec3 normal = normal_of(triangle);
                const double tilt = angle_of(std::abs(normal[up_]), length(normal - upward_ * normal[up_]));
                faces.push_back(
                    {triangle, bounds_of(triangle), &source, normal[up_] == 0 ? 90 : tilt * 180 / std::numbers::pi});
            });
    }
    return faces;
}

double GroundSurvey::plane_height(const SurveyedFace& face, const Vec3& point) const {
    const Vec3 normal = normal_of(face.triangle);
    return point[up_] + dot(normal, face.triangle.a - point) / normal[up_];
}

std::vector<Footing> GroundSurvey::column_at(const Vec3& point) {
    std::vector<Footing> column;
    for (const SurveyedFace& face : faces_around(point)) {
        if (face.slope > upright_slope) continue;
        Bounds line{point, point};
        line.min[up_] = face.bounds.min[up_] - size_;
        line.max[up_] = face.bounds.max[up_] + size_;
        if (!line.overlaps(face.bounds) || !crossing(line.min, line.max, face.triangle)) continue;
        column.push_back({point, &face});
        column.back().at[up_] = std::clamp(plane_height(face, point), face.bounds.min[up_], face.bounds.max[up_]);
    }
    std::ranges::stable_sort(column, std::greater(), [&](const Footing& one) { return one.at[up_]; });
    return column;
}

std::optional<Footing> GroundSurvey::ground_under(const Vec3& point) {
    for (const Footing& footing : column_at(point)) {
        if (footing.at[up_] <= point[up_] + walk_.step + survey_tolerance * size_) return footing;
    }
    return std::nullopt;
}

std::optional<Footing> GroundSurvey::ground_at(const Vec3& point) {
    const std::optional<Footing> under = ground_under(point);
    return under && point[up_] - under->at[up_] <= walk_.step + survey_tolerance * size_ ? under : std::nullopt;
}

double GroundSurvey::ceiling_over(const Vec3& feet) {
    double ceiling = Bounds::infinity;
    for (const Footing& above : column_at(feet)) {
        if (above.at[up_] > feet[up_] + walk_.step + survey_tolerance * size_) ceiling = above.at[up_];
    }
    return ceiling;
}

bool GroundSurvey::is_open(const Vec3& from, const Vec3& to) {
    const Vec3 lift = upward_ * (walk_.step + size_ / 2);
    return std::ranges::none_of(faces_around(from), [&](const SurveyedFace& face) {
        return crossing(from + lift, to + lift, face.triangle).has_value();
    });
}

std::vector<const SurveyedFace*> GroundSurvey::faces_near_body(const Vec3& feet, double reach, bool only_steep) {
    const Bounds axis{feet + body_.low, feet + body_.high};
    std::vector<const SurveyedFace*> near;
    for (const SurveyedFace& face : faces_around(feet)) {
        if ((!only_steep || is_steep(face)) && face.bounds.overlaps(axis.grown(reach)) &&
            closest_approach(axis.min, axis.max, face.triangle).distance < reach)
            near.push_back(&face);
    }
    return near;
}

GroundSurvey::Nearest GroundSurvey::nearest_to(const Vec3& low, const Vec3& high, bool only_steep) {
    Nearest nearest{margin_};
    for (const SurveyedFace& face : faces_around(low)) {
        if ((only_steep && !is_steep(face)) || !face.bounds.overlaps(Bounds{low, high}.grown(nearest.distance)))
            continue;
        const double away = closest_approach(low, high, face.triangle).distance;
        if (away < nearest.distance) nearest = {away, &face};
    }
    return nearest;
}

Hindrance GroundSurvey::measure_floor(const Footing& feet) {
    Hindrance worst;
    if (is_steep(*feet.face)) {
        // A walker whose slope is 0 still needs a finite measure of how far off a ramp is.
        worst = {Blockage::Cause::too_steep,
                 (feet.face->slope + 1) / (walk_.slope + 1),
                 {feet.face->slope, walk_.slope, feet.at},
                 {feet.face}};
    }
    const double needed = walk_.height + agent_.clearance;
    for (const Footing& above : column_at(feet.at)) {
        const double room = above.at[up_] - feet.at[up_];
        if (room > walk_.step + survey_tolerance * size_ && room < needed - survey_tolerance * size_)
            worst.keep_worse({Blockage::Cause::too_low, needed / room, {room, needed, feet.at}, {above.face}});
    }
    return worst;
}

/// Each triangle keeps the body's axis out of a range of heights. The body must be lifted, or shortened, to get into
/// one of the openings between those.
Hindrance GroundSurvey::measure_squeeze(const Vec3& feet) {
    struct Closed {
        double from;
        double to;
        const SurveyedFace* face;
    };
    const double reach = agent_.keep_out() - survey_tolerance * size_;
    const double ceiling = ceiling_over(feet) - feet[up_];
    std::vector<Closed> ranges;
    for (const SurveyedFace& face : faces_around(feet)) {
        const double bottom = face.bounds.min[up_] - feet[up_] - margin_;
        const double top = face.bounds.max[up_] - feet[up_] + margin_;
        const Bounds line{feet + upward_ * bottom, feet + upward_ * top};
        if (top < margin_ || bottom > ceiling || !line.grown(reach).overlaps(face.bounds)) continue;
        const std::optional<double> rising = first_contact(line.min, line.max, reach, face.triangle);
        const std::optional<double> falling = first_contact(line.max, line.min, reach, face.triangle);
        if (rising && falling)
            ranges.push_back({bottom + (top - bottom) * *rising, top - (top - bottom) * *falling, &face});
    }
    std::ranges::stable_sort(ranges, {}, &Closed::from);
    ranges.push_back({Bounds::infinity, Bounds::infinity, nullptr});

    Hindrance least{.excess = Bounds::infinity};
    Closed below{0, 0, nullptr};
    for (const Closed& above : ranges) {
        if (above.from > below.to && below.to < ceiling) {
            const double lift = std::max(0.0, below.to - body_.low[up_]);
            const double room = walk_.height - std::max(0.0, body_.high[up_] + lift - above.from);
            const double slack = agent_.keep_out() - reach;
            Hindrance opening{Blockage::Cause::step_too_high,
                              1 + lift / walk_.step,
                              {walk_.step + lift + slack - agent_.clearance, walk_.step - agent_.clearance, feet},
                              {below.face}};
            opening.keep_worse({Blockage::Cause::too_low,
                                room > 0 ? walk_.height / room : Bounds::infinity,
                                {room - slack + agent_.clearance, walk_.height + agent_.clearance, feet},
                                {above.face}});
            if (opening.excess < least.excess) least = opening;
        }
        if (above.to > below.to) below = above;
    }
    return least;
}

Hindrance GroundSurvey::measure_fit(const Vec3& feet) {
    const double keep_out = agent_.keep_out();
    const auto sideways = [&](const Nearest& nearest) {
        return Hindrance{Blockage::Cause::too_narrow,
                         nearest.face != nullptr ? keep_out / nearest.distance : 0,
                         {2 * nearest.distance, 2 * keep_out, feet},
                         {nearest.face}};
    };
    const Nearest nearest = nearest_to(feet + body_.low, feet + body_.high, false);
    if (nearest.distance >= keep_out - survey_tolerance * size_)
        return sideways(nearest_to(feet + body_.low, feet + body_.high, true));
    const Hindrance squeezed = measure_squeeze(feet);
    // No thinner body would get past what is right in its way, such as a fence or a lintel.
    const double lowest = std::min(walk_.step + size_ / 2, walk_.height);
    const bool is_in_the_way =
        nearest_to(feet + upward_ * lowest, feet + upward_ * walk_.height, false).distance <= 0.75 * size_;
    return is_in_the_way || squeezed.excess * nearest.distance <= keep_out ? squeezed : sideways(nearest);
}

/// The narrowest place is a saddle of the distance to the triangles: greatest across the passage, and least along it.
Hindrance GroundSurvey::measure_passage(const Vec3& feet) {
    const double keep_out = agent_.keep_out();
    const bool fits = nearest_to(feet + body_.low, feet + body_.high, false).distance >= keep_out;
    const auto nearest = [&](const Vec3& at) { return nearest_to(at + body_.low, at + body_.high, fits); };
    const auto room = [&](const Vec3& at) { return nearest(at).distance; };
    const Nearest wall = nearest(feet);
    if (wall.face == nullptr) return {};
    const auto gain = [&](const Vec3& way) {
        const Vec3 moved = feet + way * (size_ / 64);
        return closest_approach(moved + body_.low, moved + body_.high, wall.face->triangle).distance - wall.distance;
    };
    const Vec3 away = direction_of(Vec3{gain({1, 0, 0}), 0, 0} + across_ * gain(across_));
    const Vec3 along = cross(away, upward_);
    const auto middle_at = [&](double offset) {
        Vec3 at = feet + along * offset;
        const Vec3 stride = away * (size_ / 2);
        for (int taken = 0; taken * size_ < 2 * margin_ && room(at + stride) > room(at); ++taken) at = at + stride;
        return at + stride * peak_of(-2, 1, [&](double share) { return room(at + stride * share); });
    };
    const Vec3 middle = middle_at(peak_of(-size_, size_, [&](double offset) { return -room(middle_at(offset)); }));
    const Nearest one = nearest(middle - away * (size_ / 16));
    const Nearest other = nearest(middle + away * (size_ / 16));
    if (one.face == nullptr || other.face == nullptr || one.face == other.face) return {};
    const double width = 2 * room(middle);
    Hindrance passage{
        Blockage::Cause::too_narrow, 2 * keep_out / width, {width, 2 * keep_out, middle}, {one.face, other.face}};
    // A passage is sure to be open at any angle when it has three voxels to spare.
    const double spare = width - 2 * keep_out;
    if (spare >= 3 * size_) return {};
    if (spare > size_ / 64) passage.measurement.voxel_size = spare / 3;
    return passage;
}

/// A column is ground only if the eight around it have a floor too, which on a diagonal takes over four voxels.
Hindrance GroundSurvey::measure_beam(const Footing& feet) {
    constexpr double needed_voxels = 4.5;
    constexpr int directions = 16;
    const double needed = needed_voxels * size_;
    const auto extent = [&](const Vec3& way) {
        double carried = 0;
        for (double more = needed / 2; more > size_ / 256; more /= 2) {
            if (ground_at(feet.at + way * (carried + more))) carried += more;
        }
        return carried;
    };
    double width = Bounds::infinity;
    for (int turn = 0; turn < directions; ++turn) {
        const auto [sine, cosine] = quick_sine_and_cosine(turn * std::numbers::pi / directions);
        const Vec3 way = Vec3{cosine, 0, 0} + across_ * sine;
        width = std::min(width, extent(way) + extent(way * -1));
    }
    if (width > needed - size_ / 16 || width < size_ / 64) return {};
    return {Blockage::Cause::too_narrow, 1 - width / needed, {width, 0, feet.at, width / needed_voxels}, {feet.face}};
}

double GroundSurvey::rise_between(const Footing& from, const Footing& to) const {
    const double here = plane_height(*to.face, from.at) - from.at[up_];
    const double there = to.at[up_] - plane_height(*from.face, to.at);
    if (here * there <= 0) return 0;
    const double least = std::abs(here) < std::abs(there) ? here : there;
    // The plane of a steep face says little beyond the face itself.
    const double whole = to.at[up_] - from.at[up_];
    return std::abs(least) < std::abs(whole) ? least : whole;
}

Hindrance GroundSurvey::measure_step(const Footing& from, const Footing& to, double rise) const {
    const double height = std::abs(rise);
    const bool is_drop = rise < 0 && (walk_.drop > walk_.step || height > walk_.height);
    const double limit = is_drop ? std::max(walk_.drop, walk_.step) : walk_.step;
    return {is_drop ? Blockage::Cause::drop_too_deep : Blockage::Cause::step_too_high,
            (height - survey_tolerance * size_) / limit,
            {height, limit, from.at},
            {rise < 0 ? from.face : to.face}};
}

Hindrance GroundSurvey::measure_gap(const Footing& from, const Footing& to) const {
    const auto in_plan = [&](const Triangle& t) {
        const auto flat = [&](const Vec3& corner) { return corner - upward_ * corner[up_]; };
        return Triangle{flat(t.a), flat(t.b), flat(t.c)};
    };
    const Triangle near = in_plan(from.face->triangle);
    const Triangle far = in_plan(to.face->triangle);
    const double width =
        std::min({closest_approach(near.a, near.b, far).distance, closest_approach(near.b, near.c, far).distance,
                  closest_approach(near.c, near.a, far).distance});
    // The bake bridges a crack of a voxel. A walker that does not jump still needs a finite measure of a wider one.
    const double body = 2 * agent_.keep_out();
    return {Blockage::Cause::gap_too_wide,
            width < size_ ? 0 : (width + body) / (walk_.jump + body),
            {width, walk_.jump, from.at},
            {from.face, to.face}};
}

}  // namespace nav::detail

#include "query/trajectory/winged_search.h"

#include <numbers>

#include "geometry/distance.h"
#include "geometry/trigonometry.h"
#include "world/graph/ray.h"

namespace nav::detail {
namespace {

constexpr double short_turn = std::numbers::pi / 4;
/// The estimate counts this much more than the length so far, which trades a little length for much time.
constexpr double estimate_weight = 1.3;

}  // namespace

bool admits_step(const Wings& wings, Pose pose, const WingStep& step, const Mediums& mediums, Airspace& space) {
    const std::array<Manoeuvre, 3> parts = wings.fly(pose, step);
    // The straight is the longest part and the quickest to test.
    return std::all_of(parts.rbegin(), parts.rend(),
                       [&](const Manoeuvre& part) { return part.duration == 0 || space.admits(part, mediums); });
}

std::optional<WingStep> find_circle(const Wings& wings, const Pose& pose, std::uint32_t medium, Airspace& space) {
    for (const double turn : {-2 * std::numbers::pi, 2 * std::numbers::pi}) {
        if (admits_step(wings, pose, {0, turn}, {medium, medium}, space)) return WingStep{0, turn};
    }
    return std::nullopt;
}

WingedSearch::WingedSearch(const Wings& wings, const Airspace& space, const Course& course, bool ends_circling)
    : wings_(wings), space_(space), ends_circling_(ends_circling), keeps_shape_(course.keeps_shape) {
    const std::vector<Vec3>& points = course.points;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const bool is_fixed = i == 0 || i + 1 == points.size() || std::ranges::count(course.borders, i) > 0;
        const Vec3 outward = is_fixed ? Vec3{} : direction_of(outward_at(points[i - 1], points[i], points[i + 1]));
        const Vec3 clear = points[i] + outward * (0.5 + 2 * space.margin());
        bends_.push_back({space_.world().cells.is_free(voxel_at(clear)) ? clear : points[i], outward,
                          course.mediums[i == 0 ? 0 : i - 1], is_fixed});
    }
    for (std::size_t i = bends_.size() - 1; i-- > 0;)
        bends_[i].remaining = bends_[i + 1].remaining + wings_.least_length(bends_[i].at, bends_[i + 1].at);
}

void WingedSearch::add_start(const Pose& pose) {
    push({.pose = pose, .bend = 1});
}

void WingedSearch::add_any_start() {
    const Pose direct = wings_.pose_towards(bends_[0].at, bends_[1].at - bends_[0].at);
    add_start(direct);
    for (int eighth = 0; eighth < 8; ++eighth) {
        const auto [sine, cosine] = quick_sine_and_cosine(eighth * short_turn);
        for (const double pitch : {0.0, wings_.steepest(), -wings_.steepest()}) {
            // These count as a little longer, so that they are tried only when the direct start fails.
            push({.pose = {direct.at, direct.heading * cosine + cross(wings_.up(), direct.heading) * sine, pitch},
                  .bend = 1,
                  .length = wings_.radius() * (1.2 - cosine) / 2});
        }
    }
}

void WingedSearch::push(const Node& node) {
    double remaining = 0;
    if (node.bend < bends_.size()) {
        const Bend& next = bends_[node.bend];
        const Vec3 wanted = direction_of(next.at - node.pose.at);
        const double turning = wanted == Vec3{} ? 0 : 1 - dot(wanted, wings_.direction_of(node.pose));
        remaining =
            wings_.least_length(node.pose.at, next.at) + next.remaining + wings_.radius() * turning * turning / 2;
    }
    open_.emplace(node.length + estimate_weight * remaining, nodes_.size());
    nodes_.push_back(node);
}

void WingedSearch::offer(std::uint32_t parent, const WingStep& step, std::uint32_t bend, bool at_fixed,
                         double penalty) {
    Node node{nodes_[parent].pose,
              step,
              parent,
              bend,
              nodes_[parent].length + wings_.length_of(nodes_[parent].pose, step) + penalty,
              at_fixed};
    wings_.fly(node.pose, step);
    if (at_fixed || (space_.world().cells.is_free(voxel_at(node.pose.at)) && !closed_.contains(state_of(node))))
        push(node);
}

/// Poses count as one if they share a cube of half the turn radius, an eighth of the compass and the sign of their
/// pitch.
std::uint64_t WingedSearch::state_of(const Node& node) const {
    const Voxel cube = voxel_at(node.pose.at / (wings_.radius() / 2));
    const Vec3& heading = node.pose.heading;
    const double across = heading.y + heading.z;
    std::uint64_t state =
        (heading.x > 0 ? 1 : 0) + (across > 0 ? 2 : 0) + (std::abs(heading.x) > std::abs(across) ? 4 : 0);
    state += (node.pose.pitch > wings_.steepest() / 3 ? 8 : 0) + (node.pose.pitch < -wings_.steepest() / 3 ? 16 : 0) +
             (node.at_fixed ? 32 : 0);
    state += std::uint64_t{bends_[std::min<std::size_t>(node.bend, bends_.size() - 1)].medium} << 6;
    for (const std::int32_t coordinate : cube)
        state = (state ^ static_cast<std::uint32_t>(coordinate) * 0x9E3779B97F4A7C15U) * 0xBF58476D1CE4E5B9U + 1;
    return state;
}

bool WingedSearch::admits(const Node& node) {
    if (node.parent == none) return true;
    const Node& parent = nodes_[node.parent];
    const std::uint32_t medium = bends_[parent.bend].medium;
    // A step from a border or to one may graze the medium beyond it.
    Mediums mediums{medium, medium};
    if (parent.at_fixed) mediums[1] = bends_[parent.bend - 1].medium;
    if (node.at_fixed && node.bend < bends_.size()) mediums[1] = bends_[node.bend].medium;
    if (!admits_step(wings_, parent.pose, node.step, mediums, space_)) return false;
    return node.bend < bends_.size() || !ends_circling_ || find_circle(wings_, node.pose, medium, space_);
}

void WingedSearch::expand(std::uint32_t number) {
    const Pose pose = nodes_[number].pose;
    const auto sees = [&](std::uint32_t bend) {
        return !first_obstruction(space_.world().cells, pose.at, bends_[bend].at);
    };
    std::uint32_t bend = nodes_[number].bend;
    std::uint32_t fixed = bend;
    while (!bends_[fixed].is_fixed) ++fixed;
    const bool sees_fixed = sees(fixed);
    if (sees_fixed) bend = fixed;
    while (bend + 1 < fixed && sees(bend + 1)) ++bend;
    if (keeps_shape_) {
        // Only the bends that are too near to steer for are skipped.
        std::uint32_t next = nodes_[number].bend;
        while (next < bend && distance(pose.at, bends_[next].at) < 2 * wings_.radius()) ++next;
        if (sees(next)) bend = next;
    }

    const auto shoot = [&](std::uint32_t target, double outwards) {
        // Cutting across a shape that is to be kept counts double, which makes it a last resort.
        const double penalty = keeps_shape_ && target > bend ? bends_[bend].remaining + 8 * wings_.radius() : 0;
        if (const auto step = wings_.step_to(pose, bends_[target].at + bends_[target].outward * outwards))
            offer(number, *step, target + 1, target == fixed, penalty);
    };
    if (sees_fixed || distance(pose.at, bends_[fixed].at) < 4 * wings_.radius()) shoot(fixed, 0);
    if (bend != fixed) {
        for (const double radii : {0.0, 0.25, 1.0}) shoot(bend, radii * wings_.radius());
    }
    for (const double pitch : {0.0, wings_.steepest(), -wings_.steepest()}) {
        offer(number, {pitch, 0, wings_.radius() * short_turn}, bend, false);
        for (const double turn : {short_turn, -short_turn}) offer(number, {pitch, turn}, bend, false);
    }
}

std::uint64_t WingedSearch::advance(std::uint64_t budget) {
    std::uint64_t work = 0;
    while (work < budget && !done()) {
        const std::uint32_t number = open_.top().second;
        open_.pop();
        const Node& node = nodes_[number];
        const bool is_last = node.bend == bends_.size();
        if (!is_last && closed_.contains(state_of(node))) continue;
        ++work;
        if (!admits(node)) continue;
        if (is_last) {
            last_ = number;
        } else {
            closed_.insert(state_of(node));
            expand(number);
        }
    }
    return work;
}

Pose WingedSearch::append_flight(std::vector<Manoeuvre>& flight, std::vector<double>& border_times) const {
    std::vector<const Node*> chain;
    for (std::uint32_t number = last_; number != none; number = nodes_[number].parent) chain.push_back(&nodes_[number]);
    Pose pose = chain.back()->pose;
    for (auto node = chain.rbegin() + 1; node != chain.rend(); ++node) {
        wings_.append_step(pose, (*node)->step, flight);
        if ((*node)->at_fixed && (*node)->bend < bends_.size()) border_times.push_back(end_time_of(flight));
    }
    return pose;
}

}  // namespace nav::detail

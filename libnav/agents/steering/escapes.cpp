#include "agents/steering/escapes.h"

#include <numbers>

namespace nav::detail {

Wings wings_of(const Agent& agent) {
    return {in_lattice_units(agent.body->wings->limits, agent.space->voxel_size()), up_of(agent.space->state())};
}

void circle_until(std::vector<Manoeuvre>& flight, double time) {
    const Manoeuvre lap = flight.back();
    if (const double laps = std::ceil((time - end_time_of(flight)) / lap.duration); laps > 1) {
        append(flight, {0, lap.duration * (laps - 1), lap.start, {}, lap.spin});
    }
    for (int laps = 0; laps < 3 && end_time_of(flight) < time; ++laps) append(flight, lap);
}

Branch branch_at(const Agent& agent, double time) {
    std::vector<Manoeuvre> flight = agent.body->wings->manoeuvres;
    circle_until(flight, time);
    const Motion there = motion_at(flight, time);
    flight.resize(&manoeuvre_at(flight, time) - flight.data() + 1);
    flight.back().duration = time - flight.back().time;
    const Pose pose = wings_of(agent).append_change_of_speed(there, flight);
    return {std::move(flight), pose, agent.medium};
}

std::optional<double> end_in_circle(std::vector<Manoeuvre>& flight, Pose pose, const Wings& wings, std::uint32_t medium,
                                    Airspace& space) {
    const std::optional<WingStep> circle = find_circle(wings, pose, medium, space);
    if (!circle) return std::nullopt;
    const double begins = end_time_of(flight);
    wings.append_step(pose, *circle, flight);
    return begins;
}

bool is_clear_ahead(const Agent& agent, std::span<const Manoeuvre> flight,
                    std::span<const WingedFlight::Crossing> crossings) {
    Airspace space(agent.space->travel_of(agent));
    return std::ranges::all_of(flight, [&](const Manoeuvre& whole) {
        const double past = &whole == &flight.back() ? 0 : std::max(0.0, agent.body->wings->clock - whole.time);
        if (past >= whole.duration) return true;
        const Manoeuvre rest{0, whole.duration - past, whole.after(past), whole.acceleration, whole.spin};
        return space.admits(rest, {agent.medium, agent.medium}) ||
               std::ranges::any_of(crossings, [&](const WingedFlight::Crossing& crossing) {
                   return space.admits(rest, {agent.space->medium_named(crossing.transition.from_medium),
                                              agent.space->medium_named(crossing.transition.to_medium)});
               });
    });
}

std::optional<Escape> find_escape(const Agent& agent, const Branch& branch,
                                  const std::function<bool(const Escape&)>& accepts) {
    const Wings wings = wings_of(agent);
    Airspace space(agent.space->travel_of(agent), flight_margin);
    for (const double straight : {0.0, 2 * wings.radius()}) {
        for (const double pitch : {0.0, wings.steepest(), -wings.steepest()}) {
            for (const double eighths : {0, -1, 1, -2, 2}) {
                const WingStep step{pitch, eighths * std::numbers::pi / 4, straight};
                if (!admits_step(wings, branch.pose, step, {branch.medium, branch.medium}, space)) continue;
                Escape escape{branch.flight};
                Pose after = branch.pose;
                wings.append_step(after, step, escape.flight);
                const std::optional<double> begins = end_in_circle(escape.flight, after, wings, branch.medium, space);
                if (!begins) continue;
                escape.circles_from = *begins;
                if (!accepts || accepts(escape)) return escape;
            }
        }
    }
    return std::nullopt;
}

std::optional<Escape> escape_from_link(const Agent& agent, const Transition& link, const Vec3& velocity) {
    const Vec3 exit = link.to / agent.space->voxel_size();
    Branch branch{.medium = agent.space->medium_named(link.to_medium)};
    branch.pose = wings_of(agent).append_change_of_speed({exit, velocity}, branch.flight);
    if (!Airspace(agent.space->travel_of(agent)).admits(exit, branch.pose.at, {branch.medium, branch.medium}))
        return std::nullopt;
    return find_escape(agent, branch);
}

void take_escape(WingedFlight& own, Escape escape) {
    own.manoeuvres = std::move(escape.flight);
    own.circles_from = escape.circles_from;
    own.journey = 0;
    own.crossings.resize(own.crossed);
    own.link.reset();
}

}  // namespace nav::detail

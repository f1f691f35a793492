// The flights that keep a winged agent safe: each is clear, and ends in a circle. All is in lattice units.
#pragma once

#include <functional>

#include "agents/steering/free_space.h"
#include "query/trajectory/winged_search.h"

namespace nav::detail {

/// A game moves a body straight from one tick's position to the next, so flights keep this many voxels to spare.
constexpr double flight_margin = 0.2;

/// The beginning of a flight, up to where the body has the speed of its turns.
struct Branch {
    std::vector<Manoeuvre> flight;
    Pose pose;
    std::uint32_t medium = 0;
};

/// A whole flight, and the time at which it comes to its circle.
struct Escape {
    std::vector<Manoeuvre> flight;
    double circles_from = 0;
};

Wings wings_of(const Agent& agent);

/// Adds laps of the last circle until the flight lasts until `time`.
void circle_until(std::vector<Manoeuvre>& flight, double time);
/// Leaves the agent's flight at `time`.
Branch branch_at(const Agent& agent, double time);
/// Ends a flight with a circle, and returns when that begins, or nothing if there is no room.
std::optional<double> end_in_circle(std::vector<Manoeuvre>& flight, Pose pose, const Wings& wings, std::uint32_t medium,
                                    Airspace& space);

/// Whether the flight is clear from the agent's time on.
bool is_clear_ahead(const Agent& agent, std::span<const Manoeuvre> flight,
                    std::span<const WingedFlight::Crossing> crossings);

/// Offers the clear ways from a branch into a circle, the soonest first. Returns the one that `accepts` takes.
std::optional<Escape> find_escape(const Agent& agent, const Branch& branch,
                                  const std::function<bool(const Escape&)>& accepts = {});
/// Returns a flight that leaves a link with this velocity.
std::optional<Escape> escape_from_link(const Agent& agent, const Transition& link, const Vec3& velocity);
/// Puts the agent on an escape, which is for no journey.
void take_escape(WingedFlight& own, Escape escape);

}  // namespace nav::detail

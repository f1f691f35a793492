#pragma once

#include <string>

#include "nav/simulation.h"

namespace nav::tools::simulate {

/// Plays a simulation that has just started, finishes it, and returns its trace as JSON. There is a frame every
/// `interval` seconds, and a smaller one at each event in between. Each frame holds only what changed since the one
/// before. Throws `Failure`.
std::string record_trace(Simulation& simulation, const ScenarioOutline& scenario, std::uint64_t seed, double interval);

}  // namespace nav::tools::simulate

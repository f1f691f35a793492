#pragma once

#include <string>

#include "nav/simulation.h"

namespace nav::tools::simulate {

/// Plays a simulation that has just started until it is done, and returns its trace as JSON, with a frame every
/// `interval` seconds. Each frame holds only what changed since the one before. Throws `Failure`.
std::string record_trace(Simulation& simulation, const ScenarioOutline& scenario, std::uint64_t seed, double interval);

}  // namespace nav::tools::simulate

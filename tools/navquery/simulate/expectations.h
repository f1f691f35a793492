#pragma once

#include <span>
#include <string>
#include <vector>

#include "authoring/text/toml_value.h"
#include "navquery/simulate/record.h"

namespace nav::tools::simulate {

struct Scenario;

/// One figure of a run, and the range that it must be in.
struct Expectation {
    enum class Figure : std::uint8_t { arrived, stuck, occurrences, goal_distance, clearance, reserved };

    Figure figure = Figure::arrived;
    // For `occurrences`.
    Occurrence::Kind kind = Occurrence::Kind::replanned;
    std::string subject;

    std::vector<std::size_t> agents;
    Period period;
    double min = 0;
    double max = Bounds::infinity;
    /// For people, such as "arrived of squad by 20 s".
    std::string name;
    std::string origin;
};

struct Verdict {
    std::string name;
    /// "file:line", or empty for the expectation that every run has.
    std::string origin;
    bool passed = false;
    /// What was expected, and what happened.
    std::string message;
};

/// Those of one `[[expect]]` table. The scenario's agents must have been read. Throws `Failure`.
std::vector<Expectation> read_expectations(const detail::TomlValue& table, const Scenario& scenario);

/// First that no agent left free space, and then the scenario's expectations.
std::vector<Verdict> judge_run(const Scenario& scenario, const RunRecord& record);

}  // namespace nav::tools::simulate

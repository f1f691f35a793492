#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "navquery/simulate/cast.h"

namespace nav::tools::simulate {

/// Writes a run as JSON, in the format of docs/traces.md. Each frame holds only what changed since the one before.
class Trace {
public:
    /// Reads the needs files again, for their text. Throws `Failure`.
    Trace(const Scenario& scenario, const AgentProfile& profile);

    // These go into the next frame.
    void add_event(double time, std::size_t agent, AgentEvent::Kind kind, const Transition* transition);
    void add_event(double time, std::size_t agent, const NeedEvent& event);

    void add_frame(double time, const Snapshot& world, const Cast& cast);
    [[nodiscard]] std::string finish() &&;

private:
    /// An agent as the frames so far leave it.
    struct Shown {
        Vec3 position;
        std::optional<JourneyState> state;
        std::vector<Vec3> route;
        std::vector<double> levels;
    };

    [[nodiscard]] Vec3 rounded(const Vec3& point) const;
    void add_agents(const Cast& cast, Json& frame);
    void add_routes(const Cast& cast, Json& frame);
    void add_levels(const Cast& cast, Json& frame);

    const Scenario* scenario_;
    /// Positions are whole multiples of its inverse.
    double scale_;
    std::string text_;
    std::vector<Shown> shown_;
    std::optional<Snapshot> world_;
    Json::Array events_;
    Json::Array need_events_;
};

}  // namespace nav::tools::simulate

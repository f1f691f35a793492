#pragma once

#include "agents/steering/flight.h"
#include "agents/steering/groups.h"
#include "agents/steering/neighbours.h"

namespace nav::detail {

/// Turns an agent's neighbours and group into an urge, after Reynolds, "Steering Behaviors For Autonomous Characters"
/// (1999). It moves nobody: `Flight` decides what there is room for.
class Shaping {
public:
    /// `options` has its spacing filled in.
    Shaping(const Airspace& space, const CrowdOptions& options);

    void begin_tick(std::size_t agents, double seconds);
    /// For every agent, before anyone moves.
    void note(const Agent& agent) {
        if (keeps_apart_) neighbours_.add(agent);
    }
    /// For an agent that has a leg to fly. `party` may be null.
    [[nodiscard]] Urge urge(Agent& agent, const Party* party);

private:
    /// What an agent made of its neighbours when it last looked at them.
    struct Reaction {
        AgentId agent = 0;
        Urge urge;
        /// How much further it may fly by it. One spacing is all that a dodge takes.
        double range = 0;
    };

    Urge react(const Agent& agent, const Vec3& forward);
    [[nodiscard]] Urge keep_apart(const Agent& agent, const Vec3& forward) const;
    void keep_formation(Agent& agent, const Party& party, const Vec3& forward, Urge& urge) const;

    const Airspace* space_;
    CrowdOptions options_;
    double spacing_;
    bool keeps_apart_;
    double seconds_ = 0;
    Neighbours neighbours_;
    /// By record.
    std::vector<Reaction> reactions_;
    // Those who fly take turns to look: how many asked in the last tick and in this one, and whose turn comes first.
    std::size_t askers_ = 0;
    std::size_t asked_ = 0;
    std::size_t first_turn_ = 0;
};

}  // namespace nav::detail

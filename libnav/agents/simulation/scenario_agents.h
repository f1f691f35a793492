#pragma once

#include <optional>
#include <vector>

#include "agents/simulation/scenario_spec.h"
#include "nav/entities.h"

namespace nav::detail::simulation {

/// Places the agents of a run, and gives them their goals and needs. An `agent` is an index into
/// `ScenarioOutline::agents`. All members throw `Failure`.
class ScenarioAgents {
public:
    /// Puts the agents in the world, without their goals. `scenario` and `world` must outlive this object.
    ScenarioAgents(const ScenarioSpec& scenario, World& world, std::uint64_t seed);
    ScenarioAgents(const ScenarioAgents&) = delete;
    ScenarioAgents& operator=(const ScenarioAgents&) = delete;

    /// Gives an agent a goal, which must outlive this object.
    void send(std::size_t agent, const Goal& goal);
    /// Retries a deferred goal, and restarts the journey of an agent whose followed entity has moved since it arrived.
    /// Returns whether the journey was restarted.
    bool follow(std::size_t agent);

    /// Saves the agents under a name, or goes back to them. The world must have been restored before.
    void apply(const Checkpoint& change);

    [[nodiscard]] Crowd& crowd() { return crowd_; }
    [[nodiscard]] NeedRunner& needs() { return needs_; }

    [[nodiscard]] std::size_t size() const { return ids_.size(); }
    [[nodiscard]] AgentId id(std::size_t agent) const { return ids_[agent]; }
    [[nodiscard]] std::optional<std::size_t> index_of(AgentId id) const;
    [[nodiscard]] const AgentView& view(std::size_t agent) const { return *crowd_.agent(ids_[agent]); }
    /// Returns the current position of the agent's latest goal, if it has one.
    [[nodiscard]] std::optional<Vec3> goal_point(std::size_t agent) const;
    /// The warnings are about names of abilities, mediums and areas that the world does not have.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    struct Assignment {
        std::optional<Target> target;
        bool follows = false;
        /// Where a followed entity was in the step before.
        std::optional<Vec3> seen_at;
        /// A random goal, to be drawn when the agent is next in free space.
        const Goal* deferred = nullptr;
    };

    struct Saved {
        std::vector<std::byte> crowd;
        std::vector<std::byte> needs;
        std::vector<Assignment> assignments;
        std::uint64_t draws = 0;
    };

    [[nodiscard]] bool must_defer(std::size_t agent, const Goal& goal) const;
    void go(std::size_t agent);
    void add_team(const Team& team);
    std::vector<Vec3> starts_of(const Team& team, const PathOptions& options);
    [[nodiscard]] Snapshot world_of(const Team& team) const;
    std::vector<Vec3> draw_apart(const Team& team, const RandomPlace& random_place, const PathOptions& options);
    std::vector<Vec3> draw(const Team& team, const RandomPlace& random_place, std::size_t count,
                           const PathOptions& options);
    Target target_for(std::size_t agent, const Goal& goal);

    const ScenarioSpec* scenario_;
    World* world_;
    std::uint64_t seed_;
    Crowd crowd_;
    NeedRunner needs_;
    EntityQuery entity_query_;
    /// The path options of each team.
    std::vector<PathOptions> options_;
    std::vector<AgentId> ids_;
    std::map<AgentId, std::size_t> indices_;
    std::vector<Assignment> assignments_;
    std::uint64_t draws_ = 0;
    std::map<std::string, Saved> saves_;
    std::vector<std::string> warnings_;
};

}  // namespace nav::detail::simulation

#pragma once

#include <optional>
#include <vector>

#include "nav/entities.h"
#include "navquery/simulate/scenario.h"

namespace nav::tools::simulate {

/// The agents of a run, each known by its position in `Scenario::agents`: where they start, and the goals and needs
/// that they are given. All members throw `Failure`.
class Cast {
public:
    /// Puts them in the world, without their goals. Both arguments must outlive it.
    Cast(const Scenario& scenario, World& world);
    Cast(const Cast&) = delete;
    Cast& operator=(const Cast&) = delete;

    /// `goal` is one of the scenario's.
    void send(std::size_t agent, const Goal& goal);
    /// Takes up a goal that was put off. Sends it off again if it has arrived at an entity that it follows, and that
    /// has moved; returns whether it did that.
    bool follow(std::size_t agent);

    [[nodiscard]] Crowd& crowd() { return crowd_; }
    [[nodiscard]] const Crowd& crowd() const { return crowd_; }
    [[nodiscard]] NeedRunner& needs() { return needs_; }
    [[nodiscard]] const NeedRunner& needs() const { return needs_; }

    [[nodiscard]] std::size_t size() const { return ids_.size(); }
    [[nodiscard]] AgentId id(std::size_t agent) const { return ids_[agent]; }
    [[nodiscard]] std::size_t index_of(AgentId id) const { return indices_.at(id); }
    [[nodiscard]] const AgentView& view(std::size_t agent) const { return *crowd_.agent(ids_[agent]); }
    /// Where the last goal that it was sent to is now.
    [[nodiscard]] std::optional<Vec3> goal_point(std::size_t agent) const;
    /// About names of abilities, mediums and areas that the world does not have.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    struct Errand {
        std::optional<Target> target;
        bool follows = false;
        /// Where a followed entity was in the step before.
        std::optional<Vec3> seen_at;
        /// A random goal, to be drawn when the agent is next in free space.
        const Goal* put_off = nullptr;
    };

    [[nodiscard]] bool must_put_off(std::size_t agent, const Goal& goal) const;
    void go(std::size_t agent);
    void add_team(const Team& team);
    std::vector<Vec3> starts_of(const Team& team, const PathOptions& options);
    std::vector<Vec3> draw(const Scatter& scatter, std::size_t count, const PathOptions& options);
    Target target_for(std::size_t agent, const Goal& goal);

    const Scenario* scenario_;
    World* world_;
    Crowd crowd_;
    NeedRunner needs_;
    EntityQuery entity_query_;
    /// For each team.
    std::vector<PathOptions> options_;
    std::vector<AgentId> ids_;
    std::map<AgentId, std::size_t> indices_;
    std::vector<Errand> errands_;
    std::uint64_t draws_ = 0;
    std::vector<std::string> warnings_;
};

}  // namespace nav::tools::simulate

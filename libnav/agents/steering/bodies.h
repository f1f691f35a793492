#pragma once

#include "agents/steering/agent_table.h"
#include "agents/steering/claims.h"
#include "agents/steering/safe_velocity.h"

namespace nav::detail {

/// Moves the hovering agents that are solid or have an acceleration.
///
/// Each holds a claim that is clear of geometry. In a solid crowd no two claims meet, and a body's next claim keeps to
/// its own half of each gap. So bodies never overlap during a step, whatever its length. Right of way keeps them
/// moving: in order of rank, each body sends those in its way aside, and they do the same to those in theirs (after
/// Okumura et al., "Priority Inheritance with Backtracking", 2019).
class Bodies {
public:
    using Rank = std::tuple<int, int, double>;

    struct Mover {
        Agent* agent = nullptr;
        /// Where the agent was at the start of the tick.
        Vec3 from;
        /// The velocity that it would like alone, and the one that it would like among the others.
        Vec3 intent;
        Vec3 wish;

        /// A lower rank has the right of way.
        Rank rank;
        /// The cost of the rest of the journey. It is set only for a solid body that is following its waypoints.
        std::optional<double> cost_left;
        /// The mover stands for the exit of the agent's transition.
        bool is_exit = false;
        /// Nothing sends it aside.
        bool is_fixed = false;
        bool is_decided = false;
        bool gives_way = false;
        /// It touches a body that has settled at the same goal.
        bool meets_settled = false;
        /// The agent along whose route the mover drives others, or null.
        Agent* herder = nullptr;
        /// How far the mover is ahead of its herder, along the herder's route.
        double lead = 0;
        /// The mover is driven where there is no room aside, so it keeps to the herder's route in single file.
        bool is_in_file = false;
        /// How many bodies the mover drives in single file.
        int file_length = 0;
    };

    explicit Bodies(const CrowdOptions& options) : solid_(options.solid), avoidance_(options.avoidance) {}

    void begin_tick(double seconds);
    /// Call this for every agent that has a body. `wish` is the velocity that it would like. One that `lingers` for its
    /// group makes room as if it were at rest.
    void add(Agent& agent, const Vec3& wish, bool lingers);
    /// Moves them all. The tick must take some time.
    void move();
    [[nodiscard]] std::span<const Mover> movers() const { return movers_; }
    [[nodiscard]] std::span<const Nearness> neighbours_of(std::size_t mover) const {
        return solid_ ? neighbours_.of(mover) : std::span<const Nearness>();
    }

private:
    /// A body that has been held up for this many seconds drives others ahead of it, until it has met none for twice as
    /// long.
    static constexpr double herding_time = 0.3;

    void add_exit(Agent& agent);
    void grant_exit(std::size_t number);
    void dodge(std::size_t number);
    void decide(std::uint32_t number);
    void clear_ways(bool may_drive);
    [[nodiscard]] bool send_aside(std::size_t number, const Nearness& near);
    [[nodiscard]] bool drive_ahead(const Mover& mover, const Nearness& near);
    [[nodiscard]] bool keep_back(std::size_t number);
    void jostle(Mover& mover) const;
    void move_one(std::size_t number);

    bool solid_;
    double avoidance_;
    double seconds_ = 0;
    /// These two have an entry for each mover.
    std::vector<Mover> movers_;
    std::vector<Claim> claims_;
    ClaimNeighbours neighbours_;
    std::vector<std::pair<Rank, std::uint32_t>> order_;
    std::vector<std::uint32_t> waiting_;
    std::vector<std::uint32_t> backing_;
    std::vector<Fence> fences_;
};

}  // namespace nav::detail

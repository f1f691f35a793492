#pragma once

#include "agents/needs/item_search.h"
#include "agents/needs/reservations.h"
#include "agents/needs/rules.h"
#include "base/split_mix.h"

namespace nav::detail {

class Archive;

constexpr const char* item_is_gone = "the item is gone";
constexpr const char* item_is_in_use = "the item is in use";

/// The state that all agents of a runner share.
struct RunnerState {
    World& world;
    Crowd& crowd;
    NeedOptions options;
    ItemSearch search;
    /// The events since the last tick ended.
    std::vector<NeedEvent> events;
};

void transfer(Archive& archive, NeedEvent& event);
void transfer(Archive& archive, NeedOptions& options);

/// The utility AI of one agent. A curve turns each need's level into a weight, which is its utility. The agent pursues
/// the need with the highest weight by trying that need's methods, each a sequence of actions.
class UtilityAgent {
public:
    /// The agent must be in the crowd.
    UtilityAgent(RunnerState& shared, AgentId agent, std::shared_ptr<const NeedRules> rules, PathOptions options);
    UtilityAgent(const UtilityAgent&) = delete;
    UtilityAgent& operator=(const UtilityAgent&) = delete;

    static UtilityAgent& of(const NeedContext& context) { return *context.owner_; }

    /// Runs actions until one takes time or the need has ended. One tick never pursues two needs to their end.
    void tick(double seconds);
    /// Ends the running method, if any.
    void cancel(const std::string& reason);
    /// Cancels the running method, and drops what the agent carries.
    void leave();
    void set_level(std::size_t need, double level);
    /// An agent that is restored must be new, and have the rules that it was saved with. Throws `Failure`.
    void transfer(Archive& archive);

    [[nodiscard]] const NeedRules& rules() const { return *rules_; }
    [[nodiscard]] const NeedsView& view() const { return view_; }

    // The built-in actions, requirements and iterators use the rest.

    [[nodiscard]] const Vec3& position() const { return position_; }
    [[nodiscard]] std::string_view medium() const;
    /// Returns the straight distance to the entity, or to its obstacle if it has one.
    [[nodiscard]] double distance_to(const Entity& entity) const;
    [[nodiscard]] const PathOptions& path_options() const { return path_options_; }
    [[nodiscard]] const AgentReservations& reservations() const { return reservations_; }
    ItemSearch& search() { return shared_.search; }
    /// Whether the running action has lasted this long.
    [[nodiscard]] bool has_lasted(double seconds) const;
    [[nodiscard]] bool is_first_tick_of_action() const { return is_first_tick_of_action_; }
    /// Returns the position after the running need's last successful method, or 0 if none has succeeded.
    [[nodiscard]] std::size_t next_in_turn() const { return history_[*view_.need].next_in_turn; }

    /// Removes the item from the world and returns it, or nothing if it is gone or another agent has it.
    std::optional<Entity> take_item();
    bool pick_up();
    void consume_carried() { view_.carried.reset(); }
    /// Adds the carried entity to the world. The properties of `set` replace its own.
    Result<EntityId> drop(const Properties& set);

private:
    friend class nav::NeedContext;

    struct History {
        /// The need has failed, and is skipped until another succeeds or no other is ready.
        bool passed_over = false;
        std::size_t next_in_turn = 0;
    };

    void update_position();
    void advance_levels(double seconds);
    [[nodiscard]] bool is_ready(std::size_t need) const;
    [[nodiscard]] std::optional<std::size_t> best_need() const;
    [[nodiscard]] bool should_interrupt() const;
    void clear_passed_over();

    void begin_need();
    void begin_next_method();
    void begin_action(std::size_t action);
    NeedOutcome run_action();
    NeedOutcome tick_action();
    void end_action(NeedOutcome outcome);
    void end_method(NeedOutcome outcome);
    void end_need(NeedOutcome outcome);

    /// Sets the outcome of the innermost of the running need, method and action, and reports it.
    void record(NeedOutcome outcome);
    [[nodiscard]] const RequirementRule* first_unmet(const std::vector<RequirementRule>& requirements) const;
    [[nodiscard]] const MethodRule& method_rule() const { return rules_->needs[*view_.need].methods[*view_.method]; }
    [[nodiscard]] const ActionRule& action_rule() const { return method_rule().actions[*view_.action]; }
    bool choose(EntityId item);
    /// Drops the carried entity, if any, outside a `drop` action.
    void drop_carried();

    RunnerState& shared_;
    AgentId agent_;
    std::shared_ptr<const NeedRules> rules_;
    PathOptions path_options_;
    /// The two random sequences are separate, so that what the agent does cannot change how its levels move.
    SplitMix rate_random_;
    SplitMix choice_random_;
    NeedContext context_{*this};
    AgentReservations reservations_;
    NeedsView view_;
    std::vector<History> history_;
    /// The agent's last known position, where its item is dropped if it leaves the crowd.
    Vec3 position_;

    // The rest is the state of the running need.

    /// The methods still to try, with the next one at the back.
    std::vector<std::size_t> methods_left_;
    bool method_picked_up_ = false;
    /// The running action. It is null before its first tick, and while it only waits for its requirements.
    std::unique_ptr<NeedAction> action_;
    bool is_first_tick_of_action_ = false;
    double action_age_ = 0;
    double action_step_ = 0;
    std::string reason_;
};

}  // namespace nav::detail

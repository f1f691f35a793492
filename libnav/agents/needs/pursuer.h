#pragma once

#include "agents/needs/holdings.h"
#include "agents/needs/item_search.h"
#include "agents/needs/rules.h"
#include "base/split_mix.h"

namespace nav::detail {

constexpr const char* item_is_gone = "the item is gone";
constexpr const char* item_is_in_use = "the item is in use";

/// What all agents of a runner share.
struct NeedStage {
    World& world;
    Crowd& crowd;
    NeedOptions options;
    ItemSearch search;
    /// Since the last tick ended.
    std::vector<NeedEvent> events;
};

/// One agent's needs: their levels, the choice among them, and the running of their methods.
class Pursuer {
public:
    /// The agent is in the crowd.
    Pursuer(NeedStage& stage, AgentId agent, std::shared_ptr<const NeedRules> rules, PathOptions options);
    Pursuer(const Pursuer&) = delete;
    Pursuer& operator=(const Pursuer&) = delete;

    static Pursuer& of(const NeedContext& context) { return *context.pursuer_; }

    /// Runs actions until one takes time or the need has ended, so at most each method of one need.
    void tick(double seconds);
    /// Ends the running method, if any.
    void cancel(const std::string& reason);
    /// Cancels, and drops what it carries.
    void leave();
    void set_level(std::size_t need, double level);

    [[nodiscard]] const NeedRules& rules() const { return *rules_; }
    [[nodiscard]] const NeedsView& view() const { return view_; }

    // For the built-in types.

    [[nodiscard]] const Vec3& position() const { return position_; }
    [[nodiscard]] std::string_view medium() const;
    /// In a straight line, to its obstacle if it has one.
    [[nodiscard]] double distance_to(const Entity& entity) const;
    [[nodiscard]] const PathOptions& path_options() const { return path_options_; }
    [[nodiscard]] const Holdings& holdings() const { return holdings_; }
    ItemSearch& search() { return stage_.search; }
    /// Of the running action.
    [[nodiscard]] bool has_lasted(double seconds) const;
    /// One past the method of the running need that succeeded last, or 0.
    [[nodiscard]] std::size_t next_in_turn() const { return memory_[*view_.need].next_in_turn; }

    /// Removes the item from the world. Nothing when it is gone or another has it.
    std::optional<Entity> take_item();
    bool pick_up();
    void use_up_carried() { view_.carried.reset(); }
    /// Adds what it carries to the world, with these properties put over its own.
    Result<EntityId> drop(const Properties& set);

private:
    friend class nav::NeedContext;

    struct Memory {
        /// It has failed, and the others have not all had their turn since.
        bool passed_over = false;
        std::size_t next_in_turn = 0;
    };

    void note_position();
    void grow(double seconds);
    [[nodiscard]] bool is_ready(std::size_t need) const;
    [[nodiscard]] std::optional<std::size_t> weightiest() const;
    [[nodiscard]] bool is_outweighed() const;
    void reconsider_all();

    void begin_need();
    void begin_next_method();
    void begin_action(std::size_t action);
    NeedOutcome run_action();
    NeedOutcome run_work();
    void end_action(NeedOutcome outcome);
    void end_method(NeedOutcome outcome);
    void end_need(NeedOutcome outcome);

    /// Sets the outcome of the innermost of the running need, method and action, and reports it.
    void record(NeedOutcome outcome);
    [[nodiscard]] const RequirementRule* first_unmet(const std::vector<RequirementRule>& requirements) const;
    [[nodiscard]] const MethodRule& method_rule() const { return rules_->needs[*view_.need].methods[*view_.method]; }
    [[nodiscard]] const ActionRule& action_rule() const { return method_rule().actions[*view_.action]; }
    bool choose(EntityId item);
    /// Drops what it carries, if anything, when no action says to.
    void put_down();

    NeedStage& stage_;
    AgentId agent_;
    std::shared_ptr<const NeedRules> rules_;
    PathOptions path_options_;
    /// Apart, so that what the agent does has no bearing on how its levels grow.
    SplitMix growth_;
    SplitMix chance_;
    NeedContext context_{*this};
    Holdings holdings_;
    NeedsView view_;
    std::vector<Memory> memory_;
    /// Where it was last seen, which outlasts its place in the crowd.
    Vec3 position_;

    // Of the running need.
    /// Last first.
    std::vector<std::size_t> methods_left_;
    bool method_picked_up_ = false;
    /// Null before the action's first tick, and once it has done its work.
    std::unique_ptr<NeedAction> work_;
    double action_age_ = 0;
    double action_step_ = 0;
    std::string reason_;
};

}  // namespace nav::detail

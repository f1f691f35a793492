// How a `UtilityAgent` updates its levels, chooses a need, and runs methods and actions.

#include "agents/needs/utility_agent.h"

#include <algorithm>

#include "base/failure.h"
#include "base/message.h"

namespace nav::detail {
namespace {

/// This hysteresis keeps two needs of about equal weight from interrupting each other in turn.
constexpr double interrupt_margin = 0.1;

std::string unmet_reason(const RequirementRule& requirement) {
    return fmt::format("the requirement {}{} is not met", requirement.negated ? "not " : "", excerpt(requirement.type));
}

}  // namespace

UtilityAgent::UtilityAgent(RunnerState& shared, AgentId agent, std::shared_ptr<const NeedRules> rules,
                           PathOptions options)
    : shared_(shared),
      agent_(agent),
      rules_(std::move(rules)),
      path_options_(std::move(options)),
      rate_random_(SplitMix(SplitMix(shared.options.seed).next_bits() + agent).next_bits()),
      choice_random_(rate_random_.next_bits()),
      reservations_(shared.world, shared.options.holder_base + agent),
      history_(rules_->needs.size()) {
    // The crowd tracks the agent's current medium. The starting medium joins the allowed ones, so the agent can return.
    Traveller& traveller = path_options_.traveller;
    if (!traveller.medium.empty() && !traveller.mediums.empty()) traveller.mediums.push_back(traveller.medium);
    traveller.medium.clear();

    for (const NeedRule& need : rules_->needs) {
        NeedState& state = view_.needs.emplace_back();
        for (const MethodRule& method : need.methods)
            state.methods.push_back({.actions = std::vector(method.actions.size(), NeedOutcome::untried)});
        set_level(view_.needs.size() - 1, need.start);
    }
    update_position();
}

void UtilityAgent::tick(double seconds) {
    update_position();
    advance_levels(seconds);
    if (view_.method && should_interrupt()) cancel("another need weighs more");
    action_step_ = seconds;
    action_age_ += seconds;
    if (!view_.need) begin_need();
    while (view_.need) {
        if (!view_.method) {
            begin_next_method();
            continue;
        }
        const NeedOutcome outcome = run_action();
        if (outcome == NeedOutcome::running) return;
        const std::size_t next = *view_.action + 1;
        end_action(outcome);
        if (outcome == NeedOutcome::succeeded && next < method_rule().actions.size()) {
            begin_action(next);
        } else {
            end_method(outcome);
        }
    }
}

void UtilityAgent::cancel(const std::string& reason) {
    if (!view_.need) return;
    update_position();
    reason_ = reason;
    // A tick that ran out of memory may have left a need or a method running without an action.
    if (view_.action) end_action(NeedOutcome::cancelled);
    if (view_.method) end_method(NeedOutcome::cancelled);
    if (view_.need) end_need(NeedOutcome::cancelled);
}

void UtilityAgent::set_level(std::size_t need, double level) {
    NeedState& state = view_.needs[need];
    state.level = std::clamp(level, rules_->outlines[need].min, rules_->outlines[need].max);
    state.weight = rules_->needs[need].weight_at(state.level);
}

bool UtilityAgent::has_lasted(double seconds) const {
    // Ten ticks of 0.1 add up to a little less than 1.
    constexpr double rounding = 1e-9;
    return action_age_ >= seconds * (1 - rounding);
}

void UtilityAgent::advance_levels(double seconds) {
    for (std::size_t need = 0; need < view_.needs.size(); ++need) {
        NeedState& state = view_.needs[need];
        set_level(need, state.level + rules_->needs[need].rate * seconds * (0.75 + 0.5 * rate_random_.next()));
        state.retry_in = std::max(0.0, state.retry_in - seconds);
    }
}

bool UtilityAgent::is_ready(std::size_t need) const {
    const NeedState& state = view_.needs[need];
    return state.weight > least_pursued_weight && state.retry_in == 0 && !state.methods.empty() &&
           !history_[need].passed_over;
}

std::optional<std::size_t> UtilityAgent::best_need() const {
    std::optional<std::size_t> best;
    for (std::size_t need = 0; need < view_.needs.size(); ++need) {
        if (is_ready(need) && (!best || view_.needs[need].weight > view_.needs[*best].weight)) best = need;
    }
    return best;
}

bool UtilityAgent::should_interrupt() const {
    if (!method_rule().interruptible) return false;
    for (std::size_t need = 0; need < view_.needs.size(); ++need) {
        // A need that failed last time may not interrupt, or one that keeps failing would let no other finish.
        const NeedState& rival = view_.needs[need];
        if (!is_ready(need) || rival.outcome == NeedOutcome::failed) continue;
        if (rival.weight > view_.needs[*view_.need].weight + interrupt_margin) return true;
    }
    return false;
}

void UtilityAgent::clear_passed_over() {
    for (History& history : history_) history.passed_over = false;
}

void UtilityAgent::begin_need() {
    view_.need = best_need();
    if (!view_.need) {
        clear_passed_over();
        view_.need = best_need();
    }
    if (!view_.need) return;

    NeedState& state = view_.needs[*view_.need];
    for (NeedState::Method& method : state.methods) {
        method.outcome = NeedOutcome::untried;
        std::ranges::fill(method.actions, NeedOutcome::untried);
    }
    record(NeedOutcome::running);
    reason_ = "the iterator gave no method";
    methods_left_.clear();
    for (const std::size_t method : rules_->needs[*view_.need].iterator(context_, rules_->outlines[*view_.need])) {
        if (method < state.methods.size() && std::ranges::count(methods_left_, method) == 0)
            methods_left_.push_back(method);
    }
    std::ranges::reverse(methods_left_);
}

void UtilityAgent::begin_next_method() {
    if (methods_left_.empty()) return end_need(NeedOutcome::failed);
    view_.method = methods_left_.back();
    methods_left_.pop_back();
    if (const RequirementRule* unmet = first_unmet(method_rule().requirements)) {
        reason_ = unmet_reason(*unmet);
        return end_method(NeedOutcome::failed);
    }
    record(NeedOutcome::running);
    begin_action(0);
}

void UtilityAgent::begin_action(std::size_t action) {
    view_.action = action;
    action_age_ = 0;
    action_step_ = 0;
    record(NeedOutcome::running);
}

NeedOutcome UtilityAgent::run_action() {
    reason_.clear();
    if (reservations_.forget_lost()) return context_.fail("an item that was in use is lost");
    if (!view_.held_back) {
        const NeedOutcome outcome = tick_action();
        if (outcome == NeedOutcome::failed) return outcome;
        view_.held_back = outcome == NeedOutcome::succeeded;
    }
    const ActionRule& rule = action_rule();
    const RequirementRule* unmet = view_.held_back ? first_unmet(rule.requirements) : nullptr;
    if (view_.held_back && unmet == nullptr) return NeedOutcome::succeeded;
    if (unmet != nullptr && unmet->concerns_item && find_entity(shared_.world.snapshot(), view_.item) == nullptr)
        return context_.fail(item_is_gone);
    if (!rule.timeout || !has_lasted(*rule.timeout)) return NeedOutcome::running;
    return context_.fail(unmet == nullptr ? "it timed out" : "it timed out; " + unmet_reason(*unmet));
}

NeedOutcome UtilityAgent::tick_action() {
    is_first_tick_of_action_ = !action_;
    if (!action_) {
        const ActionRule& rule = action_rule();
        if (rule.in_use && rule.item != ItemUse::chooses && view_.item != 0 && !choose(view_.item))
            return context_.fail("the item is gone or in use");
        Result<std::unique_ptr<NeedAction>> made = rule.make();
        if (!made || !*made) return context_.fail(made ? "its function made nothing" : made.error().message);
        action_ = *std::move(made);
    }
    const NeedOutcome outcome = action_->tick(context_);
    // An entity that the action itself removed or released must not count as lost in the next tick.
    reservations_.forget_lost();
    if (outcome == NeedOutcome::running) return outcome;
    action_.reset();
    return outcome == NeedOutcome::succeeded ? outcome : NeedOutcome::failed;
}

void UtilityAgent::end_action(NeedOutcome outcome) {
    record(outcome);
    if (action_) std::exchange(action_, nullptr)->cancel(context_);
    reservations_.end_action(action_rule().keep_in_use);
    view_.action.reset();
    view_.held_back = false;
}

void UtilityAgent::end_method(NeedOutcome outcome) {
    record(outcome);
    reservations_.release_all();
    if (outcome == NeedOutcome::succeeded) {
        for (const EffectRule& effect : method_rule().effects)
            set_level(effect.need, view_.needs[effect.need].level + effect.change);
        history_[*view_.need].next_in_turn = *view_.method + 1;
    } else if (method_picked_up_) {
        drop_carried();
    }
    method_picked_up_ = false;
    view_.item = 0;
    view_.method.reset();
    if (outcome != NeedOutcome::failed) end_need(outcome);
}

void UtilityAgent::end_need(NeedOutcome outcome) {
    record(outcome);
    if (outcome == NeedOutcome::succeeded) clear_passed_over();
    if (outcome == NeedOutcome::failed) {
        view_.needs[*view_.need].retry_in = rules_->needs[*view_.need].retry;
        history_[*view_.need].passed_over = true;
    }
    view_.item = 0;
    view_.need.reset();
}

void UtilityAgent::record(NeedOutcome outcome) {
    NeedState& need = view_.needs[*view_.need];
    if (view_.action) {
        need.methods[*view_.method].actions[*view_.action] = outcome;
    } else {
        (view_.method ? need.methods[*view_.method].outcome : need.outcome) = outcome;
    }
    const bool has_reason = outcome == NeedOutcome::failed || outcome == NeedOutcome::cancelled;
    shared_.events.push_back(
        {agent_, *view_.need, view_.method, view_.action, outcome, view_.item, has_reason ? reason_ : ""});
}

const RequirementRule* UtilityAgent::first_unmet(const std::vector<RequirementRule>& requirements) const {
    const auto unmet = std::ranges::find_if(
        requirements, [&](const RequirementRule& rule) { return rule.holds(context_) == rule.negated; });
    return unmet == requirements.end() ? nullptr : &*unmet;
}

}  // namespace nav::detail

// How a `UtilityAgent` is saved and restored.
#include "agents/motion/archived_types.h"
#include "agents/needs/utility_agent.h"

namespace nav::detail {

constexpr auto last_of(Archive& /*archive*/, NeedOutcome /*kind*/) {
    return NeedOutcome::cancelled;
}

void transfer(Archive& archive, NeedState::Method& method) {
    archive(method.outcome, method.actions);
}

void transfer(Archive& archive, NeedState& need) {
    archive(need.level, need.weight, need.retry_in, need.outcome, need.methods);
}

void transfer(Archive& archive, NeedEvent& event) {
    archive(event.agent, event.need, event.method, event.action, event.outcome, event.item, event.reason);
}

void transfer(Archive& archive, NeedOptions& options) {
    archive(options.seed, options.work_per_tick, options.holder_base);
    archive.require(options.work_per_tick > 0, "the work for each tick");
}

namespace {

bool has_shape_of(const std::vector<NeedState>& states, const NeedRules& rules) {
    const auto has_actions = [](const NeedState::Method& state, const MethodRule& rule) {
        return state.actions.size() == rule.actions.size();
    };
    return std::ranges::equal(states, rules.needs, [&](const NeedState& state, const NeedRule& rule) {
        return std::ranges::equal(state.methods, rule.methods, has_actions);
    });
}

}  // namespace

void UtilityAgent::transfer(Archive& archive) {
    std::optional<Properties> progress = action_ ? std::optional(action_->save_progress()) : std::nullopt;
    archive(path_options_, rate_random_, choice_random_, reservations_, view_.needs, view_.need, view_.method,
            view_.action, view_.held_back, view_.item, view_.carried, position_, methods_left_, method_picked_up_,
            progress, action_age_, action_step_, reason_);
    if (!has_shape_of(view_.needs, *rules_))
        fail(ErrorCode::incompatible, "agent {} was saved with other needs, methods or actions than it is given",
             agent_);
    for (History& history : history_) archive(history.passed_over, history.next_in_turn);
    if (!archive.is_reading()) return;

    archive.require(view_.need ? *view_.need < view_.needs.size() : !view_.method, "a need");
    const auto is_method = [&](std::size_t method) { return method < view_.needs[*view_.need].methods.size(); };
    archive.require(
        !view_.need || (view_.method && is_method(*view_.method) && std::ranges::all_of(methods_left_, is_method)),
        "a method");
    archive.require(
        view_.method ? view_.action && *view_.action < method_rule().actions.size() : !view_.action && !progress,
        "an action");
    if (!progress) return;
    action_ = unwrap(action_rule().make());
    if (action_) action_->restore_progress(*progress);
}

}  // namespace nav::detail

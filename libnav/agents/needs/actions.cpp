#include "agents/needs/built_in.h"
#include "agents/needs/utility_agent.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

/// Each run of the action starts as a copy of `prototype`.
template <class Action>
ActionMaker copies_of(const Action& prototype) {
    return [prototype]() -> Result<std::unique_ptr<NeedAction>> { return {std::make_unique<Action>(prototype)}; };
}

/// Makes an action that has nothing to undo when it is cancelled. Each run has its own copy of what `body` captures.
template <class Body>
ActionMaker action_of(Body body) {
    struct Action : NeedAction {
        explicit Action(Body given) : run(std::move(given)) {}
        NeedOutcome tick(NeedContext& context) override { return run(context); }

        Body run;
    };
    return copies_of(Action(std::move(body)));
}

/// Returns why the agent cannot use or pick up its item, or null if it can.
const char* item_problem(const NeedContext& context, std::optional<double> reach) {
    const UtilityAgent& agent = UtilityAgent::of(context);
    const Snapshot world = context.snapshot();
    const Entity* item = find_entity(world, context.state().item);
    if (item == nullptr) return item_is_gone;
    if (!agent.reservations().is_available(*item)) return item_is_in_use;
    // A default journey ends within the snap distance plus the arrival distance. The latter is doubled as a margin.
    const AgentProfile& profile = world.agent();
    const double default_reach = default_snap_of(profile) + 2 * profile.radius;
    return agent.distance_to(*item) <= reach.value_or(default_reach) ? nullptr : "the item is out of reach";
}

class GoToAction : public NeedAction {
public:
    explicit GoToAction(JourneyQuery query) : query_(std::move(query)) {}

    NeedOutcome tick(NeedContext& context) override {
        if (auto* target = std::get_if<EntityTarget>(&query_.target)) {
            target->entity = context.state().item;
            if (find_entity(context.snapshot(), target->entity) == nullptr) return stop_and_fail(context, item_is_gone);
        }
        if (journey_ == Journey{}) return start_journey(context);

        const AgentView* view = context.crowd().agent(context.agent());
        if (view == nullptr || view->journey != journey_ || view->state == JourneyState::idle)
            return context.fail("the journey was stopped");
        if (view->stuck()) return stop_and_fail(context, "the agent is stuck");
        if (view->state == JourneyState::no_path) return stop_and_fail(context, "there is no path");
        return view->arrived() ? NeedOutcome::succeeded : NeedOutcome::running;
    }

    void cancel(NeedContext& context) override { context.crowd().stop(journey_); }

    [[nodiscard]] Properties save_progress() const override {
        return {{"agent", static_cast<double>(journey_.agent)}, {"serial", static_cast<double>(journey_.serial)}};
    }

    void restore_progress(const Properties& progress) override {
        const auto whole_number = [&](std::string_view name) {
            const auto found = progress.find(name);
            const double* number = found != progress.end() ? std::get_if<double>(&found->second) : nullptr;
            return static_cast<std::uint64_t>(number != nullptr ? std::clamp(*number, 0.0, 0x1p53) : 0);
        };
        journey_ = {whole_number("agent"), whole_number("serial")};
    }

private:
    NeedOutcome start_journey(NeedContext& context) {
        query_.options = UtilityAgent::of(context).path_options();
        const Result<Journey> journey = context.crowd().go(context.agent(), query_);
        if (!journey) return context.fail(journey.error().message);
        journey_ = *journey;
        return NeedOutcome::running;
    }

    /// The journey must be stopped, or the crowd would resume it when the world changes.
    NeedOutcome stop_and_fail(NeedContext& context, const char* reason) {
        cancel(context);
        return context.fail(reason);
    }

    JourneyQuery query_;
    Journey journey_;
};

}  // namespace

ActionMaker find_action(Properties where, std::optional<double> max_cost) {
    NearestOptions options;
    options.filter = {.where = std::move(where), .skip_reserved = true};
    options.max_cost = max_cost;
    return action_of([options](NeedContext& context) mutable {
        UtilityAgent& agent = UtilityAgent::of(context);
        options.path = agent.path_options();
        options.path.traveller.medium = agent.medium();
        const auto found = agent.search().nearest(context.snapshot(), agent.position(), options);
        if (!found) return context.fail(found.error().message);
        if (!*found) return NeedOutcome::running;
        if (**found == 0) return context.fail("no free match can be reached");
        // Another thread may have reserved the match since the snapshot. The next search then skips it.
        return context.choose(**found) ? NeedOutcome::succeeded : NeedOutcome::running;
    });
}

ActionMaker go_to_action(const JourneyQuery& query) {
    return copies_of(GoToAction(query));
}

ActionMaker wait_action(double seconds) {
    return action_of([seconds](NeedContext& context) {
        return UtilityAgent::of(context).has_lasted(seconds) ? NeedOutcome::succeeded : NeedOutcome::running;
    });
}

ActionMaker use_action(double seconds, std::optional<double> reach, bool consumes) {
    return action_of([seconds, reach, consumes](NeedContext& context) {
        UtilityAgent& agent = UtilityAgent::of(context);
        const EntityId item = context.state().item;
        if (item == 0 && !context.state().carried) return context.fail("there is nothing to use");
        // Reach is checked in the first tick only, so that being pushed away does not fail the action.
        const std::optional<double> checked = agent.is_first_tick_of_action() ? reach : Bounds::infinity;
        if (const char* problem = item == 0 ? nullptr : item_problem(context, checked)) return context.fail(problem);
        if (!agent.has_lasted(seconds)) return NeedOutcome::running;
        if (!consumes) return NeedOutcome::succeeded;
        if (item == 0) agent.consume_carried();
        return item == 0 || agent.take_item() ? NeedOutcome::succeeded : context.fail(item_is_gone);
    });
}

ActionMaker pick_up_action(std::optional<double> reach) {
    return action_of([reach](NeedContext& context) {
        if (context.state().carried) return context.fail("the agent already carries something");
        if (const char* problem = item_problem(context, reach)) return context.fail(problem);
        return UtilityAgent::of(context).pick_up() ? NeedOutcome::succeeded : context.fail(item_is_gone);
    });
}

ActionMaker drop_action(Properties set) {
    return action_of([changes = std::move(set)](NeedContext& context) {
        if (!context.state().carried) return context.fail("the agent carries nothing");
        const Result<EntityId> dropped = UtilityAgent::of(context).drop(changes);
        if (!dropped) return context.fail(dropped.error().message);
        return context.choose(*dropped) ? NeedOutcome::succeeded : context.fail(item_is_in_use);
    });
}

}  // namespace nav::detail

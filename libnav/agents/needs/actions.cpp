#include "agents/needs/built_in.h"
#include "agents/needs/pursuer.h"
#include "authoring/text/properties.h"
#include "base/failure.h"

namespace nav::detail {
namespace {

template <class... Keys>
void only_action_keys(const TomlValue& table, Keys... keys) {
    table.only({"type", keys..., "in_use", "keep_in_use", "timeout", "requirement"});
}

/// Each run is a copy of `first`.
template <class Action>
ActionRule runs_of(const Action& first, ItemUse item) {
    return {.make = [first]() -> Result<std::unique_ptr<NeedAction>> { return {std::make_unique<Action>(first)}; },
            .item = item};
}

/// Why the agent cannot lay hands on its item, or null.
const char* item_problem(const NeedContext& context, std::optional<double> reach) {
    const Pursuer& agent = Pursuer::of(context);
    const Snapshot world = context.world().snapshot();
    const Entity* item = find_entity(world, context.state().item);
    if (item == nullptr) return item_is_gone;
    if (!agent.holdings().may_have(*item)) return item_is_in_use;
    // As far as a default journey may end from it: the snap distance, and the arrival distance with room to spare.
    const AgentProfile& profile = world.agent();
    const double usual_reach = 2 * (profile.keep_out() + profile.voxel_size) + 2 * profile.radius;
    return agent.distance_to(*item) <= reach.value_or(usual_reach) ? nullptr : "the item is out of reach";
}

class FindAction : public NeedAction {
public:
    static ActionRule read(const TomlValue& table) {
        only_action_keys(table, "where", "max_cost");
        FindAction find;
        find.options_.filter = {.where = properties_of_toml(table.at("where")), .skip_reserved = true};
        find.options_.max_cost = need_amount(table, "max_cost");
        return runs_of(find, ItemUse::chooses);
    }

    NeedOutcome tick(NeedContext& context) override {
        Pursuer& agent = Pursuer::of(context);
        options_.path = agent.path_options();
        options_.path.traveller.medium = agent.medium();
        const auto found = agent.search().nearest(context.world().snapshot(), agent.position(), options_);
        if (!found) return context.fail(found.error().message);
        if (!*found) return NeedOutcome::running;
        if (**found == 0) return context.fail("no free match can be reached");
        // Another thread may have taken it since the snapshot; the next search then skips it.
        return context.choose(**found) ? NeedOutcome::succeeded : NeedOutcome::running;
    }

private:
    NearestOptions options_;
};

class GoToAction : public NeedAction {
public:
    static ActionRule read(const TomlValue& table) {
        only_action_keys(table, "at", "offset", "distance", "re_aim", "guide");
        GoToAction go;
        const TomlValue* at = table.find("at");
        const TomlValue* offset = table.find("offset");
        const Vec3 shift = offset == nullptr ? Vec3{} : offset->point();
        go.query_.target = at != nullptr ? Target(at->point() + shift) : Target(EntityTarget{.offset = shift});
        go.query_.arrival_distance = need_amount(table, "distance");
        go.query_.follows_target = need_flag(table, "re_aim");
        if (const TomlValue* guide = table.find("guide"))
            go.query_.guide = guide->choice({"path", "flow_field"}) == 0 ? Guide::path : Guide::flow_field;
        return runs_of(go, at != nullptr ? ItemUse::none : ItemUse::needs);
    }

    NeedOutcome tick(NeedContext& context) override {
        if (auto* target = std::get_if<EntityTarget>(&query_.target)) {
            target->entity = context.state().item;
            if (find_entity(context.world().snapshot(), target->entity) == nullptr)
                return give_up(context, item_is_gone);
        }
        if (journey_ == Journey{}) return set_off(context);

        const AgentView* view = context.crowd().agent(context.agent());
        if (view == nullptr || view->journey != journey_ || view->state == JourneyState::idle)
            return context.fail("the journey was stopped");
        if (view->stuck()) return give_up(context, "the agent is stuck");
        if (view->state == JourneyState::no_path) return give_up(context, "there is no path");
        return view->arrived() ? NeedOutcome::succeeded : NeedOutcome::running;
    }

    void cancel(NeedContext& context) override { context.crowd().stop(journey_); }

private:
    NeedOutcome set_off(NeedContext& context) {
        query_.options = Pursuer::of(context).path_options();
        const Result<Journey> journey = context.crowd().go(context.agent(), query_);
        if (!journey) return context.fail(journey.error().message);
        journey_ = *journey;
        return NeedOutcome::running;
    }

    /// The crowd would otherwise take the journey up again when the world changes.
    NeedOutcome give_up(NeedContext& context, const char* reason) {
        cancel(context);
        return context.fail(reason);
    }

    JourneyQuery query_;
    Journey journey_;
};

class WaitAction : public NeedAction {
public:
    static ActionRule read(const TomlValue& table) {
        only_action_keys(table, "seconds");
        WaitAction wait;
        wait.seconds_ = table.at("seconds").not_negative();
        return runs_of(wait, ItemUse::none);
    }

    NeedOutcome tick(NeedContext& context) override {
        return Pursuer::of(context).has_lasted(seconds_) ? NeedOutcome::succeeded : NeedOutcome::running;
    }

private:
    double seconds_ = 0;
};

class UseAction : public NeedAction {
public:
    static ActionRule read(const TomlValue& table) {
        only_action_keys(table, "seconds", "reach", "consume");
        UseAction use;
        use.seconds_ = need_amount(table, "seconds").value_or(0);
        use.reach_ = need_amount(table, "reach");
        use.consumes_ = need_flag(table, "consume");
        return runs_of(use, ItemUse::none);
    }

    NeedOutcome tick(NeedContext& context) override {
        Pursuer& agent = Pursuer::of(context);
        const EntityId item = context.state().item;
        if (item == 0 && !context.state().carried) return context.fail("there is nothing to use");
        if (const char* problem = item == 0 ? nullptr : item_problem(context, reach_)) return context.fail(problem);
        // Being jostled once it has begun does no harm.
        reach_ = Bounds::infinity;
        if (!agent.has_lasted(seconds_)) return NeedOutcome::running;
        if (!consumes_) return NeedOutcome::succeeded;
        if (item == 0) agent.use_up_carried();
        return item == 0 || agent.take_item() ? NeedOutcome::succeeded : context.fail(item_is_gone);
    }

private:
    double seconds_ = 0;
    std::optional<double> reach_;
    bool consumes_ = false;
};

class PickUpAction : public NeedAction {
public:
    static ActionRule read(const TomlValue& table) {
        only_action_keys(table, "reach");
        PickUpAction pick_up;
        pick_up.reach_ = need_amount(table, "reach");
        return runs_of(pick_up, ItemUse::takes);
    }

    NeedOutcome tick(NeedContext& context) override {
        if (context.state().carried) return context.fail("the agent already carries something");
        if (const char* problem = item_problem(context, reach_)) return context.fail(problem);
        return Pursuer::of(context).pick_up() ? NeedOutcome::succeeded : context.fail(item_is_gone);
    }

private:
    std::optional<double> reach_;
};

class DropAction : public NeedAction {
public:
    static ActionRule read(const TomlValue& table) {
        only_action_keys(table, "set");
        DropAction drop;
        if (const TomlValue* set = table.find("set")) drop.set_ = properties_of_toml(*set);
        return runs_of(drop, ItemUse::chooses);
    }

    NeedOutcome tick(NeedContext& context) override {
        if (!context.state().carried) return context.fail("the agent carries nothing");
        const Result<EntityId> dropped = Pursuer::of(context).drop(set_);
        if (!dropped) return context.fail(dropped.error().message);
        return context.choose(*dropped) ? NeedOutcome::succeeded : context.fail(item_is_in_use);
    }

private:
    Properties set_;
};

}  // namespace

BuiltInTypes<ActionRule(const TomlValue&)> built_in_actions() {
    return {{"find", FindAction::read}, {"go_to", GoToAction::read},     {"wait", WaitAction::read},
            {"use", UseAction::read},   {"pick_up", PickUpAction::read}, {"drop", DropAction::read}};
}

}  // namespace nav::detail

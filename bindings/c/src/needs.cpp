#include "nav/needs.h"

#include "handles.h"
#include "values.h"

namespace nav::c {
namespace {

static_assert(static_cast<int>(NeedOutcome::cancelled) == NAV_INTERRUPTED);

constexpr LibnavNeedsOptions default_needs_options{.work_per_tick = NeedOptions{}.work_per_tick};

struct NeedsObject : Object {
    using Handle = LibnavNeeds;
    static constexpr const char* type = "LibnavNeeds";

    NeedsObject(std::shared_ptr<CrowdObject> of, std::vector<NeedSet> read, const NeedOptions& options)
        : crowd(std::move(of)),
          sets(std::move(read)),
          runner(unwrap(NeedRunner::create(crowd->owner->world, crowd->crowd, options))) {}

    void check_release() const override { crowd->owner->refuse_inside_edit(); }

    /// Fails on an agent that has no needs.
    [[nodiscard]] const NeedsView& agent(AgentId id) const {
        const NeedsView* view = runner.agent(id);
        if (view == nullptr) refuse(NAV_UNKNOWN_NAME, "agent " + std::to_string(id) + " has no needs");
        return *view;
    }

    std::shared_ptr<CrowdObject> crowd;
    std::vector<NeedSet> sets;
    NeedRunner runner;
};

/// Needs reserve and carry entities, which are edits of the world.
std::shared_ptr<NeedsObject> runnable(LibnavNeeds needs) {
    auto object = object_of<NeedsObject>(needs);
    object->crowd->owner->refuse_inside_edit();
    return object;
}

class CallbackAction final : public NeedAction {
public:
    CallbackAction(const LibnavActionType& type, Properties parameters)
        : type_(type), parameters_(std::move(parameters)) {
        for (const auto& [name, value] : parameters_) lent_.push_back(to_c(name, value));
    }

    NeedOutcome tick(NeedContext& context) override {
        const LibnavActionCall call = call_in(context);
        const LibnavOutcome outcome = type_.tick(type_.user, &call);
        if (outcome == NAV_RUNNING || outcome == NAV_SUCCEEDED) return static_cast<NeedOutcome>(outcome);
        return context.fail("the game's action failed");
    }

    void cancel(NeedContext& context) override {
        const LibnavActionCall call = call_in(context);
        if (type_.cancel != nullptr) type_.cancel(type_.user, &call);
    }

private:
    [[nodiscard]] LibnavActionCall call_in(const NeedContext& context) const {
        return {context.agent(), context.state().item, context.seconds(), lent_.data(), lent_.size()};
    }

    LibnavActionType type_;
    Properties parameters_;
    std::vector<LibnavProperty> lent_;
};

std::int32_t number_of(std::optional<std::size_t> position) {
    return position ? static_cast<std::int32_t>(*position) : -1;
}

}  // namespace
}  // namespace nav::c

using namespace nav::c;

LibnavResult nav_default_needs_options(LibnavNeedsOptions* options) {
    return give_defaults(__func__, options, default_needs_options);
}

LibnavResult nav_needs_create(LibnavCrowd crowd, const LibnavNeedsOptions* options, LibnavNeeds* needs) {
    return guarded(__func__, [&] {
        LibnavNeeds& made = required(needs, "needs");
        const LibnavNeedsOptions given = options_of(options, default_needs_options);
        nav::NeedTypes types;
        for (const LibnavActionType& type : array_of(given.actions, given.action_count, "actions")) {
            if (type.tick == nullptr) refuse(NAV_INVALID_ARGUMENT, "an action's 'tick' is NULL");
            types.actions[text_of(type.name)] = [type](const nav::Properties& parameters) {
                return nav::Result<std::unique_ptr<nav::NeedAction>>(
                    std::make_unique<CallbackAction>(type, parameters));
            };
        }
        std::vector<nav::NeedSet> sets;
        for (const std::string& file : texts_of(given.files, given.file_count, "files"))
            sets.push_back(unwrap(nav::NeedSet::read(path_of(file), types)));
        made = make_handle<NeedsObject>(object_of<CrowdObject>(crowd), std::move(sets),
                                        nav::NeedOptions{given.seed, given.work_per_tick, given.holder_base});
    });
}

LibnavResult nav_needs_add(LibnavNeeds needs, uint64_t agent, size_t file, LibnavFilter filter) {
    return guarded(__func__, [&] {
        const auto object = object_of<NeedsObject>(needs);
        if (file >= object->sets.size()) refuse(NAV_INVALID_ARGUMENT, "there is no file " + std::to_string(file));
        unwrap(object->runner.add(agent, object->sets[file], filter_of(filter)->options));
    });
}

LibnavResult nav_needs_remove(LibnavNeeds needs, uint64_t agent) {
    return guarded(__func__, [&] {
        const auto object = runnable(needs);
        static_cast<void>(object->agent(agent));
        if (!object->runner.remove(agent)) refuse(NAV_INVALID_ARGUMENT, "an action cannot call this");
    });
}

LibnavResult nav_needs_interrupt(LibnavNeeds needs, uint64_t agent) {
    return guarded(__func__, [&] {
        const auto object = runnable(needs);
        static_cast<void>(object->agent(agent));
        object->runner.interrupt(agent);
    });
}

LibnavResult nav_needs_set_level(LibnavNeeds needs, uint64_t agent, const char* need, double level) {
    return guarded(__func__,
                   [&] { unwrap(object_of<NeedsObject>(needs)->runner.set_level(agent, text_of(need), level)); });
}

LibnavResult nav_needs_tick(LibnavNeeds needs, double seconds) {
    return guarded(__func__, [&] { unwrap(runnable(needs)->runner.tick(seconds)); });
}

LibnavResult nav_needs_states(LibnavNeeds needs, uint64_t agent, LibnavNeedState* states, size_t capacity,
                              size_t* count) {
    return guarded(__func__, [&] {
        const auto object = object_of<NeedsObject>(needs);
        ListWriter list(states, capacity, count);
        for (const nav::NeedState& need : object->agent(agent).needs)
            list.add({need.level, need.weight, static_cast<LibnavOutcome>(need.outcome)});
        list.finish();
    });
}

LibnavResult nav_needs_events(LibnavNeeds needs, LibnavNeedEvent* events, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        const auto object = object_of<NeedsObject>(needs);
        ListWriter list(events, capacity, count);
        for (const nav::NeedEvent& event : object->runner.events()) {
            list.add({event.agent, event.item, number_of(event.need), number_of(event.method), number_of(event.action),
                      static_cast<LibnavOutcome>(event.outcome), event.reason.c_str()});
        }
        list.finish();
    });
}

LibnavResult nav_needs_save(LibnavNeeds needs, LibnavBytes* saved) {
    return guarded(__func__, [&] {
        LibnavBytes& made = required(saved, "saved");
        const auto object = object_of<NeedsObject>(needs);
        made = make_handle<BytesObject>(unwrap(object->runner.save(object->sets)));
    });
}

LibnavResult nav_needs_restore(LibnavNeeds needs, const void* saved, size_t size) {
    return guarded(__func__, [&] {
        const auto object = object_of<NeedsObject>(needs);
        unwrap(object->runner.restore(bytes_of(saved, size, "saved"), object->sets));
    });
}

#include "handles.h"
#include "values.h"

namespace nav::c {
namespace {

static_assert(static_cast<int>(JourneyState::no_path) == NAV_NO_PATH &&
              static_cast<int>(AgentEvent::Kind::cancelled) == NAV_EVENT_CANCELLED);

constexpr CrowdOptions usual_crowd;
constexpr LibnavCrowdOptions default_crowd_options{.work_per_tick = usual_crowd.work_per_tick,
                                                   .patience = usual_crowd.patience,
                                                   .tries = usual_crowd.tries,
                                                   .spacing = -1,
                                                   .separation = usual_crowd.separation,
                                                   .avoidance = usual_crowd.avoidance,
                                                   .alignment = usual_crowd.alignment,
                                                   .cohesion = usual_crowd.cohesion};
constexpr LibnavAgent default_agent{.speed = 1, .climb = 90, .avoids = true};
constexpr LibnavJourney default_journey{.arrival_distance = -1};

/// Calls `visit(Crowd&, position in the list)` for each agent, once all are known to be in the crowd.
template <class Visit>
void for_each_agent(LibnavCrowd crowd, const std::uint64_t* agents, std::size_t count, const Visit& visit) {
    const auto object = object_of<CrowdObject>(crowd);
    for (const AgentId agent : array_of(agents, count, "agents")) static_cast<void>(object->agent(agent));
    for (std::size_t i = 0; i < count; ++i) visit(object->crowd, i);
}

const Instruction& pending_action(const CrowdObject& crowd, AgentId agent) {
    const Instruction* action = crowd.agent(agent).action;
    if (action == nullptr) refuse(NAV_INVALID_ARGUMENT, "agent " + std::to_string(agent) + " is not at a transition");
    return *action;
}

}  // namespace

const AgentView& CrowdObject::agent(AgentId id) const {
    const AgentView* view = crowd.agent(id);
    if (view == nullptr) refuse(NAV_UNKNOWN_NAME, "the crowd has no agent " + std::to_string(id));
    return *view;
}

}  // namespace nav::c

using namespace nav::c;

LibnavResult nav_default_crowd_options(LibnavCrowdOptions* options) {
    return give_defaults(__func__, options, default_crowd_options);
}

LibnavResult nav_default_agent(LibnavAgent* agent) {
    return give_defaults(__func__, agent, default_agent);
}

LibnavResult nav_default_journey(LibnavJourney* journey) {
    return give_defaults(__func__, journey, default_journey);
}

LibnavResult nav_crowd_create(LibnavWorld world, const LibnavCrowdOptions* options, LibnavCrowd* crowd) {
    return guarded(__func__, [&] {
        LibnavCrowd& made = required(crowd, "crowd");
        const auto owner = object_of<WorldObject>(world);
        const LibnavCrowdOptions given = options_of(options, default_crowd_options);
        const nav::CrowdOptions rules{.leases = given.leases,
                                      .work_per_tick = given.work_per_tick,
                                      .patience = given.patience,
                                      .tries = given.tries,
                                      .spacing = unless_negative(given.spacing),
                                      .separation = given.separation,
                                      .avoidance = given.avoidance,
                                      .alignment = given.alignment,
                                      .cohesion = given.cohesion,
                                      .solid = given.solid};
        made = make_handle<CrowdObject>(owner, unwrap(nav::Crowd::create(owner->world.snapshot(), rules)));
    });
}

LibnavResult nav_crowd_add(LibnavCrowd crowd, const LibnavAgent* agent, uint64_t* id) {
    return guarded(__func__, [&] {
        nav::AgentId& added = required(id, "id");
        const LibnavAgent given = options_of(&required(agent, "agent"), default_agent);
        const nav::Vec3 heading = from_c(given.heading);
        added = unwrap(object_of<CrowdObject>(crowd)->crowd.add(
            {.position = from_c(given.position),
             .speed = given.speed,
             .avoids = given.avoids,
             .profile = text_of(given.profile),
             .acceleration = given.acceleration,
             .min_speed = given.min_speed,
             .turn_radius = given.turn_radius,
             .climb = given.climb,
             .heading = heading == nav::Vec3{} ? std::nullopt : std::optional(heading),
             .priority = given.priority,
             .external = given.external}));
    });
}

LibnavResult nav_crowd_remove(LibnavCrowd crowd, uint64_t agent) {
    return guarded(__func__,
                   [&] { for_each_agent(crowd, &agent, 1, [&](nav::Crowd& all, size_t) { all.remove(agent); }); });
}

LibnavResult nav_crowd_set_speed(LibnavCrowd crowd, uint64_t agent, double speed) {
    return guarded(__func__, [&] { unwrap(object_of<CrowdObject>(crowd)->crowd.set_speed(agent, speed)); });
}

LibnavResult nav_crowd_join(LibnavCrowd crowd, uint64_t agent, uint64_t group, const LibnavVec3* offset, bool turns) {
    return guarded(__func__, [&] {
        unwrap(object_of<CrowdObject>(crowd)->crowd.join(agent, {group, from_c(offset, "offset"), turns}));
    });
}

LibnavResult nav_crowd_go(LibnavCrowd crowd, const uint64_t* agents, size_t count, const LibnavJourney* journey) {
    return guarded(__func__, [&] {
        const LibnavJourney given = options_of(&required(journey, "journey"), default_journey);
        nav::JourneyQuery query{.target = from_c(given.to),
                                .arrival_distance = unless_negative(given.arrival_distance),
                                .guide = given.flow_field ? nav::Guide::flow_field : nav::Guide::path,
                                .options = filter_of(given.filter)->options,
                                .keeps_following = given.keeps_following};
        if (given.entity != 0) query.target = nav::EntityTarget{given.entity, from_c(given.to)};
        for_each_agent(crowd, agents, count, [&](nav::Crowd& all, size_t i) { unwrap(all.go(agents[i], query)); });
    });
}

LibnavResult nav_crowd_stop(LibnavCrowd crowd, const uint64_t* agents, size_t count) {
    return guarded(__func__, [&] {
        for_each_agent(crowd, agents, count,
                       [&](nav::Crowd& all, size_t i) { all.stop(nav::Journey(all.agent(agents[i])->journey)); });
    });
}

LibnavResult nav_crowd_place(LibnavCrowd crowd, const uint64_t* agents, size_t count, const LibnavVec3* positions) {
    return guarded(__func__, [&] {
        const std::span<const LibnavVec3> places = array_of(positions, count, "positions");
        for_each_agent(crowd, agents, count,
                       [&](nav::Crowd& all, size_t i) { unwrap(all.place(agents[i], from_c(places[i]))); });
    });
}

LibnavResult nav_crowd_states(LibnavCrowd crowd, const uint64_t* agents, size_t count, LibnavAgentState* states) {
    return guarded(__func__, [&] {
        const std::span<LibnavAgentState> into = array_of(states, count, "states");
        for_each_agent(crowd, agents, count, [&](const nav::Crowd& all, size_t i) {
            const nav::AgentView& view = *all.agent(agents[i]);
            into[i] = {to_c(view.position), to_c(view.velocity()), to_c(view.facing),
                       static_cast<LibnavJourneyState>(view.state), to_c(view.status)};
        });
    });
}

LibnavResult nav_crowd_medium(LibnavCrowd crowd, uint64_t agent, const char** medium) {
    return guarded(__func__, [&] {
        const auto object = object_of<CrowdObject>(crowd);
        object->lent = object->agent(agent).medium;
        required(medium, "medium") = object->lent.c_str();
    });
}

LibnavResult nav_crowd_tick(LibnavCrowd crowd, double seconds) {
    return guarded(__func__, [&] {
        const auto object = object_of<CrowdObject>(crowd);
        unwrap(object->crowd.tick(object->owner->world.snapshot(), seconds));
    });
}

LibnavResult nav_crowd_events(LibnavCrowd crowd, LibnavAgentEvent* events, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        const auto object = object_of<CrowdObject>(crowd);
        ListWriter list(events, capacity, count);
        for (const nav::AgentEvent& event : object->crowd.events())
            list.add({event.journey.agent, static_cast<LibnavEventKind>(event.kind)});
        list.finish();
    });
}

LibnavResult nav_crowd_transition(LibnavCrowd crowd, uint64_t agent, LibnavTransition* transition) {
    return guarded(__func__, [&] {
        required(transition, "transition") = to_c(pending_action(*object_of<CrowdObject>(crowd), agent).transition);
    });
}

LibnavResult nav_crowd_complete(LibnavCrowd crowd, uint64_t agent) {
    return guarded(__func__, [&] {
        const auto object = object_of<CrowdObject>(crowd);
        object->crowd.complete(pending_action(*object, agent));
    });
}

LibnavResult nav_crowd_save(LibnavCrowd crowd, LibnavBytes* saved) {
    return guarded(__func__, [&] {
        LibnavBytes& made = required(saved, "saved");
        const auto object = object_of<CrowdObject>(crowd);
        made = make_handle<BytesObject>(unwrap(object->crowd.save(object->owner->world.snapshot())));
    });
}

LibnavResult nav_crowd_restore(LibnavCrowd crowd, const void* saved, size_t size) {
    return guarded(__func__, [&] {
        const auto object = object_of<CrowdObject>(crowd);
        unwrap(object->crowd.restore(object->owner->world.snapshot(), bytes_of(saved, size, "saved")));
    });
}

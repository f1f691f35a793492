// The methods of LibnavNativeWorld that steer agents. Those about one agent take its id first.

#include "conversions.h"
#include "runtime.h"

namespace nav::godot {
namespace {

AgentId agent_id(Arguments arguments) {
    return static_cast<AgentId>(arguments[0].integer());
}

const AgentView& view_of(Instance& self, Arguments arguments) {
    const AgentView* view = OpenWorld::of(self).crowd.agent(agent_id(arguments));
    if (view == nullptr) throw std::invalid_argument("no agent has that id");
    return *view;
}

Variant add_agent(Instance& self, Arguments arguments) {
    const Variant& settings = arguments[0];
    return checked(OpenWorld::of(self).crowd.add({.position = settings["position"].vector(),
                                                  .speed = settings["speed"].number(),
                                                  .profile = settings["profile"].text(),
                                                  .acceleration = settings["acceleration"].number(),
                                                  .priority = static_cast<int>(settings["priority"].integer()),
                                                  .external = settings["external"].flag()}));
}

Variant remove_agent(Instance& self, Arguments arguments) {
    return OpenWorld::of(self).crowd.remove(agent_id(arguments));
}

Variant place(Instance& self, Arguments arguments) {
    checked(OpenWorld::of(self).crowd.place(agent_id(arguments), arguments[1].vector()));
    return true;
}

Variant set_speed(Instance& self, Arguments arguments) {
    checked(OpenWorld::of(self).crowd.set_speed(agent_id(arguments), arguments[1].number()));
    return true;
}

/// Also takes the target, the arrival distance or null, and the path options.
Variant go(Instance& self, Arguments arguments) {
    OpenWorld& opened = OpenWorld::of(self);
    JourneyQuery query{.target = arguments[1].vector(),
                       .options = path_options_from(arguments[3], opened.world.snapshot())};
    if (!arguments[2].is_null()) query.arrival_distance = arguments[2].number();
    checked(opened.crowd.go(agent_id(arguments), query));
    return true;
}

Variant stop(Instance& self, Arguments arguments) {
    const Journey journey = view_of(self, arguments).journey;
    return OpenWorld::of(self).crowd.stop(journey);
}

/// Also takes the serial of the pending transition. Returns false if that is no longer pending.
Variant complete(Instance& self, Arguments arguments) {
    const Instruction* pending = view_of(self, arguments).action;
    if (pending == nullptr || pending->serial != static_cast<std::uint64_t>(arguments[1].integer())) return false;
    // The crowd changes the instruction that the view points to.
    const Instruction copy = *pending;
    return OpenWorld::of(self).crowd.complete(copy);
}

/// Takes the seconds. Returns the events, each with the agent's id and the kind.
Variant tick(Instance& self, Arguments arguments) {
    OpenWorld& opened = OpenWorld::of(self);
    checked(opened.crowd.tick(opened.world.snapshot(), arguments[0].number()));
    Variant events = Variant::array();
    for (const AgentEvent& event : opened.crowd.events()) {
        events.append(Variant::dictionary({{"agent", event.journey.agent}, {"kind", to_string(event.kind)}}));
    }
    return events;
}

Variant agent(Instance& self, Arguments arguments) {
    const AgentView& view = view_of(self, arguments);
    Variant result = Variant::dictionary({{"position", view.position},
                                          {"medium", view.medium},
                                          {"state", to_string(view.state)},
                                          {"status", to_string(view.status)}});
    if (view.action != nullptr) {
        Variant transition = dictionary_of(view.action->transition);
        transition.set("serial", view.action->serial);
        result.set("transition", transition);
    }
    return result;
}

Variant route(Instance& self, Arguments arguments) {
    return OpenWorld::of(self).crowd.route(agent_id(arguments));
}

}  // namespace

std::vector<Method> crowd_methods() {
    return {{"add_agent", 1, add_agent},
            {"remove_agent", 1, remove_agent},
            {"place", 2, place},
            {"set_speed", 2, set_speed},
            {"go", 4, go},
            {"stop", 1, stop},
            {"complete", 2, complete},
            {"tick", 1, tick},
            {"agent", 1, agent},
            {"route", 1, route}};
}

}  // namespace nav::godot

#pragma once

#include "common/json/json.h"
#include "nav/profile.h"

namespace nav::tools {

/// Returns null for an agent that does not walk.
inline Json walking_json(const std::optional<Walking>& walk) {
    if (!walk) return {};
    return Json::Object{{"height", walk->height},
                        {"step", walk->step},
                        {"slope", walk->slope},
                        {"drop", walk->drop},
                        {"jump", walk->jump}};
}

/// Adds `walk`, `fly` and `swim` to the object that describes an agent, if the agent walks.
inline void add_walking_json(const AgentProfile& agent, Json& json) {
    if (!agent.walk) return;
    json.set("walk", walking_json(agent.walk));
    json.set("fly", agent.walk->flies);
    json.set("swim", agent.walk->swims);
}

}  // namespace nav::tools

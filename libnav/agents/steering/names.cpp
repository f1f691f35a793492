#include "base/enum_name.h"
#include "nav/agents.h"

namespace nav {

std::string_view to_string(JourneyState state) {
    return detail::enum_name(state, {"idle", "waiting", "moving", "acting", "arrived", "stuck", "no_path"});
}

std::string_view to_string(AgentEvent::Kind kind) {
    return detail::enum_name(kind, {"started_moving", "stopped_moving", "goal_seen", "goal_lost", "guidance_gained",
                                    "guidance_lost", "replanned", "action_pending", "action_completed",
                                    "action_cancelled", "arrived", "stuck", "no_path", "cancelled"});
}

}  // namespace nav

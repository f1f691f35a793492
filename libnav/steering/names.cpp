#include <array>

#include "nav/agents.h"

namespace nav {

std::string_view to_string(JourneyState state) {
    constexpr std::array<std::string_view, 7> names{"idle",    "waiting", "moving", "acting",
                                                    "arrived", "stuck",   "no_path"};
    return names.at(static_cast<std::size_t>(state));
}

std::string_view to_string(AgentEvent::Kind kind) {
    constexpr std::array<std::string_view, 14> names{
        "started_moving", "stopped_moving", "goal_seen",      "goal_lost",        "guidance_gained",
        "guidance_lost",  "replanned",      "action_pending", "action_completed", "action_cancelled",
        "arrived",        "stuck",          "no_path",        "cancelled"};
    return names.at(static_cast<std::size_t>(kind));
}

}  // namespace nav

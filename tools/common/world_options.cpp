#include "common/world_options.h"

#include "core/failure.h"

namespace nav::tools {

Options world_options(std::string agent_help) {
    return {
        {.name = "world",
         .type = Type::text,
         .value_name = "DIR",
         .help = "The folder that navbake wrote",
         .required = true,
         .positional = true},
        {.name = "agent", .type = Type::text, .help = std::move(agent_help)},
        {.name = "sublevels", .type = Type::names, .help = "Load only these sublevels"},
        {.name = "no-collision", .help = "Leave the collision files unread, like a game that ships without them"},
    };
}

World open_world(const Arguments& arguments) {
    return open_world(arguments, arguments.find<std::string>("agent").value_or(""));
}

World open_world(const Arguments& arguments, std::string agent) {
    const OpenOptions options{.agent = std::move(agent),
                              .sublevels = arguments.find<std::vector<std::string>>("sublevels"),
                              .collision = !arguments.flag("no-collision")};
    return detail::unwrap(World::open(arguments.get<std::string>("world"), options));
}

std::vector<std::string> algorithm_names() {
    return {"portal"};
}

Options search_options() {
    return {
        {.name = "snap",
         .type = Type::number,
         .value_name = "DISTANCE",
         .help = "How far a blocked end may move to reach free space; 0 forbids it. Default: 2 x (radius + clearance + "
                 "voxel size), or 0 without collision files",
         .range = not_negative},
    };
}

PathOptions read_search_options(const Arguments& arguments) {
    return {.snap = arguments.find<double>("snap")};
}

}  // namespace nav::tools

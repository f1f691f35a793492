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
        {.name = "set", .type = Type::text, .help = "Load only this load set of the manifest"},
        {.name = "no-collision", .help = "Leave the collision files unread, like a game that ships without them"},
    };
}

WorldSource read_world_options(const Arguments& arguments) {
    if (arguments.has("sublevels") && arguments.has("set")) detail::fail("give --sublevels or --set, not both");
    return {arguments.get<std::string>("world"),
            {.agent = arguments.find<std::string>("agent").value_or(""),
             .sublevels = arguments.find<std::vector<std::string>>("sublevels"),
             .load_set = arguments.find<std::string>("set").value_or(""),
             .collision = !arguments.flag("no-collision")}};
}

World open_world(const Arguments& arguments) {
    const WorldSource source = read_world_options(arguments);
    return detail::unwrap(World::open(source.folder, source.options));
}

std::optional<std::vector<std::string>> selected_sublevels(const detail::Index& index, const OpenOptions& options) {
    if (!options.load_set.empty()) return detail::load_set_members(index, options.load_set);
    if (options.sublevels) {
        for (const std::string& name : *options.sublevels) detail::find_sublevel(index, name);
    }
    return options.sublevels;
}

std::vector<std::string> algorithm_names() {
    return {"portal"};
}

Option snap_option() {
    return {.name = "snap",
            .type = Type::number,
            .value_name = "DISTANCE",
            .help =
                "How far a blocked end may move to reach free space; 0 forbids it. Default: 2 x (radius + clearance + "
                "voxel size), or 0 without collision files",
            .range = not_negative};
}

Options search_options() {
    return {snap_option()};
}

PathOptions read_search_options(const Arguments& arguments) {
    return {.snap = arguments.find<double>("snap")};
}

}  // namespace nav::tools

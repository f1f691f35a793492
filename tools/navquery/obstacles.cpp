// The batch ops that change obstacles and links.

#include "common/obstacle_json.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

Option obstacle_id_option() {
    return {.name = "id", .type = Type::integer, .required = true};
}

Json obstacle_reply(ObstacleId id) {
    return Json::Object{{"status", "ok"}, {"id", id}};
}

Json edit_block(Edit& edit, const Arguments& arguments) {
    return obstacle_reply(edit.block(read_obstacle(arguments)));
}

Json edit_unblock(Edit& edit, const Arguments& arguments) {
    edit.unblock(arguments.get<std::uint64_t>("id"));
    return obstacle_reply(arguments.get<std::uint64_t>("id"));
}

Json edit_move_obstacle(Edit& edit, const Arguments& arguments) {
    edit.move_obstacle(arguments.get<std::uint64_t>("id"), read_obstacle(arguments));
    return obstacle_reply(arguments.get<std::uint64_t>("id"));
}

Json edit_link(Edit& edit, const Arguments& arguments) {
    const auto& name = arguments.get<std::string>("name");
    edit.set_link(name, arguments.flag("enabled"));
    return Json::Object{{"status", "ok"}, {"name", name}, {"enabled", arguments.flag("enabled")}};
}

}  // namespace

std::vector<Operation> obstacle_operations() {
    return {
        {.name = "block", .options = obstacle_options(), .edit = edit_block},
        {.name = "unblock", .options = {obstacle_id_option()}, .edit = edit_unblock},
        {.name = "move_obstacle",
         .options = Options{obstacle_id_option()} + obstacle_options(),
         .edit = edit_move_obstacle},
        {.name = "set_link",
         .options = {{.name = "name", .type = Type::text, .required = true}, {.name = "enabled", .required = true}},
         .edit = edit_link},
    };
}

}  // namespace nav::tools

#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

Options sublevel_choice() {
    return {{.name = "sublevel", .type = Type::text},
            {.name = "sublevels", .type = Type::names},
            {.name = "set", .type = Type::text}};
}

std::vector<std::string> chosen_sublevels(const World& world, const Arguments& arguments) {
    if (std::ranges::count_if(sublevel_choice(), [&](const Option& o) { return arguments.has(o.name); }) != 1) {
        fail("give exactly one of the keys 'sublevel', 'sublevels' and 'set'");
    }
    if (const auto name = arguments.find<std::string>("sublevel")) return {*name};
    if (const auto set = arguments.find<std::string>("set")) return unwrap(world.load_set(*set));
    return arguments.get<std::vector<std::string>>("sublevels");
}

Reply loaded_reply(const World& world) {
    return {Json::Object{{"status", "ok"}, {"loaded", world.snapshot().sublevels()}}};
}

Reply answer_load(QueryContext& context, const Arguments& arguments) {
    const std::vector<std::string> sublevels = chosen_sublevels(*context.world, arguments);
    unwrap(context.world->load(sublevels));
    unwrap(context.file_entities->note_loaded(*context.world, sublevels));
    return loaded_reply(*context.world);
}

Reply answer_unload(QueryContext& context, const Arguments& arguments) {
    const std::vector<std::string> sublevels = chosen_sublevels(*context.world, arguments);
    unwrap(context.world->unload(sublevels));
    context.file_entities->note_unloaded(sublevels);
    return loaded_reply(*context.world);
}

}  // namespace

Operation load_operation() {
    return {.name = "load", .options = sublevel_choice(), .answer = answer_load, .changes_world = true};
}

Operation unload_operation() {
    return {.name = "unload", .options = sublevel_choice(), .answer = answer_unload, .changes_world = true};
}

}  // namespace nav::tools

#include "core/failure.h"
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
        detail::fail("give exactly one of the keys 'sublevel', 'sublevels' and 'set'");
    }
    if (const auto name = arguments.find<std::string>("sublevel")) return {*name};
    if (const auto set = arguments.find<std::string>("set")) return detail::unwrap(world.load_set(*set));
    return arguments.get<std::vector<std::string>>("sublevels");
}

template <auto change>
Reply answer_change(QueryContext& context, const Arguments& arguments) {
    detail::unwrap(((*context.world).*change)(chosen_sublevels(*context.world, arguments)));
    return {Json::Object{{"status", "ok"}, {"loaded", context.world->snapshot().sublevels()}}};
}

}  // namespace

Operation load_operation() {
    return {.name = "load", .options = sublevel_choice(), .answer = answer_change<&World::load>, .changes_world = true};
}

Operation unload_operation() {
    return {
        .name = "unload", .options = sublevel_choice(), .answer = answer_change<&World::unload>, .changes_world = true};
}

}  // namespace nav::tools

#include "common/failure.h"
#include "nav/inspect.h"
#include "navquery/operation.h"
#include "navquery/paths/path_file.h"

namespace nav::tools {
namespace {

Reply answer_stale(QueryContext& context, const Arguments& arguments) {
    Path path = path_from_json(arguments.get<Json>("path"));
    path.sight = read_sight(arguments);
    const std::uint64_t first = arguments.find<std::uint64_t>("first").value_or(0);
    if (first >= path.points.size()) fail("'first' must be below {}, the number of points", path.points.size());
    const Snapshot world = context.snapshot();
    const auto broken = unwrap(find_break(world, path, first, read_reach_options(arguments, world).traveller));
    return {Json::Object{{"status", "ok"}, {"stale", broken.has_value()}, {"point", broken}}};
}

}  // namespace

Operation stale_operation() {
    return {.name = "stale",
            .summary = "Says whether a path can still be flown.",
            .options =
                reach_options() +
                Options{{.name = "path",
                         .type = Type::object,
                         .help = "A path's reply, or its points and transitions",
                         .required = true},
                        {.name = "first", .type = Type::integer, .help = "Check from this point on, counting from 0"},
                        setting_option("sight")},
            .answer = answer_stale};
}

}  // namespace nav::tools

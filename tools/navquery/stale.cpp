#include "common/failure.h"
#include "navquery/operation.h"
#include "navquery/path_file.h"
#include "query/path/staleness.h"

namespace nav::tools {
namespace {

Reply answer_stale(QueryContext& context, const Arguments& arguments) {
    Path path = path_from_json(arguments.get<Json>("path"));
    const detail::PathSetting& sight = *detail::find_path_setting("sight");
    path.sight = static_cast<Sight>(static_cast<int>(read_setting(arguments, sight).value_or(0)));
    const std::uint64_t first = arguments.find<std::uint64_t>("first").value_or(0);
    if (first >= path.points.size()) fail("'first' must be below {}, the number of points", path.points.size());
    const Snapshot world = context.world->snapshot();
    const auto broken = detail::first_break(detail::Access::state(world), path, first);
    return {Json::Object{{"status", "ok"}, {"stale", broken.has_value()}, {"point", broken}}};
}

}  // namespace

Operation stale_operation() {
    return {.name = "stale",
            .summary = "Says whether a path can still be flown.",
            .options = {{.name = "path",
                         .type = Type::object,
                         .help = "A path's reply, or its points and transitions",
                         .required = true},
                        {.name = "first", .type = Type::integer, .help = "Check from this point on, counting from 0"},
                        setting_option(*detail::find_path_setting("sight"))},
            .answer = answer_stale};
}

}  // namespace nav::tools

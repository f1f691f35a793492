#include "navquery/view/view.h"

#include "common/console.h"
#include "common/entity_file.h"
#include "common/html_page.h"
#include "navquery/request.h"
#include "navquery/view/replays.h"

namespace nav::tools {
namespace {

Exit run_view(const Arguments& arguments) {
    WorldSource source = read_world_options(arguments);
    Json replays = replays_json(arguments, source);
    const QueryContext context = open_context(source, arguments, false);
    const Bounds bounds = context.world->snapshot().bounds();
    const std::string title = context.source.folder;
    Json data = Json::Object{{"title", title}, {"frame", Json::Object{{"min", bounds.min}, {"max", bounds.max}}}};
    data.set("replays", std::move(replays));

    write_output_file(arguments.get<std::string>("output"), html_page(title, viewer_page(), data));
    return Exit::yes;
}

}  // namespace

Command view_command() {
    const Option output{.name = "output",
                        .type = Type::text,
                        .value_name = "FILE",
                        .help = "The page to write",
                        .required = true,
                        .letter = 'o'};
    return {.name = "view",
            .summary = "Writes a page that shows the world in a browser, offline.",
            .options = world_options() + Options{output, entities_option()} + replay_options(),
            .examples = {"navquery view baked -o world.html"},
            .run = run_view};
}

}  // namespace nav::tools

#include "navquery/view/view.h"

#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "common/output/html_page.h"
#include "common/platform/files.h"
#include "navquery/view/json_place.h"
#include "navquery/view/level.h"
#include "navquery/view/needs_file.h"
#include "navquery/view/replays.h"

namespace nav::tools {
namespace {

/// Returns the data that every page has, and takes it from `level`.
Json viewer_data(const std::string& title, LevelView& level, Json needs_file) {
    Json data = Json::Object{{"title", title}, {"frame", level.frame}};
    data.set("level", std::move(level.level));
    data.set("variants", std::move(level.variants));
    data.set("notes", level.notes);
    data.set("needs_file", std::move(needs_file));
    return data;
}

Exit run_view(const Arguments& arguments) {
    const auto& file = arguments.get<std::string>("output");
    const std::filesystem::path path = arguments.get_path("output");
    // A browser needs the extension, and a typo then cannot replace a needs file or a part of the baked world.
    const std::string extension = extension_of(path);
    if (extension != ".html" && extension != ".htm") fail("{}: the page's name must end in .html", file);
    WorldSource source = read_world_options(arguments);
    const LevelChoices choices = read_level_choices(arguments);
    Json replays = replays_json(arguments, choices, source);
    const std::string title = utf8_of(source.folder);
    LevelView level = view_level(source, choices);
    Json data = viewer_data(title, level, needs_file_data(arguments.find_path("needs")));
    data.set("replays", std::move(replays));

    const std::string page = html_page(title, viewer_page(), data);
    write_output_file(path, page);
    for (const std::string& note : level.notes) print_warning(note);
    if (arguments.flag("json")) {
        print_json(Json::Object{{"file", file},
                                {"bytes", page.size()},
                                {"coarsened", level.coarsened},
                                {"left_out", level.left_out},
                                {"variants", level.switchable}});
    } else {
        print_line("wrote {} ({})", file, format_bytes(page.size()));
    }
    return Exit::yes;
}

}  // namespace

std::string changes_page(const WorldSource& source, Json changes) {
    const JsonPlace names(changes);
    const std::string title = fmt::format("{} to {}", names.member("old").text(), names.member("new").text());
    const LevelChoices choices{.every_agent = source.options.agent.empty()};
    LevelView level = view_level(source, choices);
    Json data = viewer_data(title, level, needs_file_data(std::nullopt));
    data.set("changes", std::move(changes));
    return html_page(title, viewer_page(), data);
}

Command view_command() {
    const Option output{.name = "output",
                        .type = Type::text,
                        .value_name = "FILE",
                        .help = "The .html file to write",
                        .required = true,
                        .letter = 'o'};
    return {.name = "view",
            .summary = "Writes a page that shows the world in a browser, offline.",
            .options = world_options("Show only this agent (default: all)") +
                       Options{output, entities_option(), needs_file_option(), json_option()} + level_view_options() +
                       replay_options(),
            .examples = {"navquery view baked -o world.html",
                         "navquery view baked -o hangar.html --bounds -26,-2,-40,34,26,40"},
            .run = run_view};
}

}  // namespace nav::tools

#include "navquery/validate.h"

#include "common/console.h"
#include "common/format.h"
#include "common/world_options.h"
#include "core/paths.h"
#include "world/folder_check.h"

namespace nav::tools {
namespace {

Exit run_validate(const Arguments& arguments) {
    const detail::FolderCheck read = detail::check_folder(detail::path_from_utf8(arguments.get<std::string>("world")),
                                                          !arguments.flag("no-collision"));
    if (arguments.flag("json")) {
        print_json(Json::Object{{"status", "ok"},
                                {"chunks", read.chunks},
                                {"collision_files", read.collision_files},
                                {"file_bytes", read.bytes}});
    } else {
        print_line("The index, {} and {} are intact ({}).", format_count(read.chunks, "chunk"),
                   format_count(read.collision_files, "collision file"), format_bytes(read.bytes));
    }
    return Exit::yes;
}

}  // namespace

Command validate_command() {
    Options options = world_options();
    std::erase_if(options,
                  [](const Option& option) { return option.name != "world" && option.name != "no-collision"; });
    return {.name = "validate",
            .summary = "Reads every byte of a baked world, and names the first file that is missing or damaged.",
            .options = options + Options{json_option()},
            .examples = {"navquery validate baked", "navquery validate baked --no-collision --json"},
            .run = run_validate};
}

}  // namespace nav::tools

#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "nav/inspect.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

Exit run_validate(const Arguments& arguments) {
    const VerifiedFiles read = unwrap(
        verify_files(folder_source(arguments.get_path("world")), {.collision = !arguments.flag("no-collision")}));
    if (arguments.flag("json")) {
        print_json(Json::Object{{"status", "ok"},
                                {"chunk_files", read.chunk_files},
                                {"chunk_bytes", read.chunk_bytes},
                                {"collision_files", read.collision_files},
                                {"collision_bytes", read.collision_bytes}});
    } else {
        print_line("The index, {} and {} are intact ({}).", format_count(read.chunk_files, "chunk"),
                   format_count(read.collision_files, "collision file"),
                   format_bytes(read.chunk_bytes + read.collision_bytes));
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

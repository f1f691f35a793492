#include "bake/world_baker.h"
#include "common/command_line.h"
#include "common/console.h"
#include "core/failure.h"
#include "navbake/inspect.h"
#include "navbake/level_options.h"
#include "navbake/status_line.h"
#include "navbake/summary.h"

namespace nav::tools {
namespace {

Exit run_navbake(const Arguments& arguments) {
    const auto& words = arguments.get<std::vector<std::string>>("level");
    const std::vector<std::filesystem::path> levels(words.begin(), words.end());
    detail::WorldBakeOptions options;
    options.threads = static_cast<unsigned>(arguments.find<std::uint64_t>("threads").value_or(options.threads));

    if (arguments.flag("inspect")) {
        if (arguments.has("output")) print_warning("--inspect writes nothing, so -o is ignored");
        inspect_levels(levels, options.threads, arguments.flag("json"));
        return Exit::yes;
    }

    if (!arguments.has("output")) detail::fail("-o DIR is required: the folder to bake into");
    const std::filesystem::path folder = arguments.get<std::string>("output");
    StatusLine status;
    const detail::WorldReport report =
        detail::bake_world(spec_from_flags(levels, arguments), folder, options, status.listener());
    status.erase();
    if (arguments.flag("json")) {
        print_json(bake_json(report, status.warnings()));
    } else {
        print_bake_summary(report, folder);
    }
    return Exit::yes;
}

Command navbake_program() {
    const Options files{
        {.name = "level",
         .type = Type::texts,
         .value_name = "LEVEL",
         .help = "OBJ, glTF or GLB files, each a sublevel, or one Moving AI .3dmap",
         .required = true,
         .positional = true},
        {.name = "output", .type = Type::text, .value_name = "DIR", .help = "The folder to bake into", .letter = 'o'},
    };
    const Options running{
        {.name = "threads",
         .type = Type::integer,
         .value_name = "N",
         .help = "Changes the speed and never the files (default: 8)",
         .range = {1, 1024}},
        {.name = "inspect", .help = "Show the levels' triangles, area and bounds, and bake nothing"},
        json_option(),
    };
    return {
        .name = "navbake",
        .summary = "Bake levels into 3D navigation chunks, one for each sublevel",
        .options = files + level_options() + running,
        .examples = {"navbake --inspect station.glb", "navbake station.glb -o baked --radius 0.25",
                     "navbake hangar.obj shaft.obj -o baked --radius 0.25 --clearance 0.1 --json",
                     "navbake terrain.obj -o baked --radius 0.5 --padding 0,20,0", "navbake Complex.3dmap -o baked"},
        .run = run_navbake};
}

}  // namespace
}  // namespace nav::tools

int main(int argc, char** argv) {
    return nav::tools::run_program(nav::tools::navbake_program(), argc, argv);
}

#include "common/arguments/command_line.h"
#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "common/platform/files.h"
#include "navbake/bake_run.h"
#include "navbake/level_options.h"
#include "navbake/pipeline_options.h"
#include "navbake/status_line.h"
#include "navbake/summary.h"

namespace nav::tools {
namespace {

void run_clean(const std::string& folder, bool json) {
    StatusLine status;
    const std::size_t removed = unwrap(clean_baked_folder(path_from_utf8(folder), status.attached_to({})));
    if (json) {
        print_json(Json::Object{{"removed", removed}});
    } else {
        print_line("{}: removed {}", folder, format_count(removed, "file"));
    }
}

Exit run_navbake(const Arguments& arguments) {
    const BakeOptions options = read_pipeline_options(arguments);
    if (options.max_memory) keep_little_freed_memory();
    if (!arguments.has("level") && !arguments.flag("clean")) {
        fail("LEVEL is required: a manifest, or level files; see 'navbake --help'");
    }
    if (arguments.flag("inspect")) {
        if (arguments.has("output")) print_warning("--inspect writes nothing, so -o is ignored");
        const std::vector<std::filesystem::path> levels = arguments.get_paths("level");
        if (is_manifest(levels[0])) {
            fail("{}: --inspect takes level files; --check tries a manifest and writes nothing", utf8_of(levels[0]));
        }
        print_level_summaries(levels, unwrap(inspect_levels(levels, options)), arguments.flag("json"));
        return Exit::yes;
    }

    if (!arguments.has("output")) fail("-o DIR is required: the folder to bake into");
    if (!arguments.flag("clean")) return run_bake(arguments, options);
    run_clean(arguments.get<std::string>("output"), arguments.flag("json"));
    return Exit::yes;
}

Command navbake_program() {
    const Options files{
        {.name = "level",
         .type = Type::texts,
         .value_name = "LEVEL",
         .help = "A .toml manifest; or OBJ, glTF or GLB files, each a sublevel; or one Moving AI .3dmap",
         .positional = true},
        {.name = "output", .type = Type::text, .value_name = "DIR", .help = "The folder to bake into", .letter = 'o'},
    };
    const Options reporting{
        {.name = "inspect", .help = "Show the levels' triangles, area and bounds, and bake nothing"},
        json_option(),
    };
    return {.name = "navbake",
            .summary = "Bake levels into 3D navigation chunks, one for each sublevel",
            .options = files + level_options() + pipeline_options() + reporting,
            .examples = {"navbake --inspect station.glb", "navbake station.glb -o baked --radius 0.25",
                         "navbake hangar.obj shaft.obj -o baked --radius 0.25 --clearance 0.1 --json",
                         "navbake terrain.obj -o baked --radius 0.5 --padding 0,20,0", "navbake Complex.3dmap -o baked",
                         "navbake world.toml -o baked --watch", "navbake world.toml -o baked --shard 2/8",
                         "navbake world.toml -o baked --link", "navbake world.toml -o baked --emit-ninja build.ninja"},
            .run = run_navbake};
}

}  // namespace
}  // namespace nav::tools

int main(int argc, char** argv) {
    return nav::tools::run_program(nav::tools::navbake_program(), argc, argv);
}

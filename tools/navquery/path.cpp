#include "common/console.h"
#include "common/format.h"
#include "common/world_options.h"
#include "core/failure.h"
#include "navquery/operation.h"
#include "navquery/path_file.h"

namespace nav::tools {
namespace {

std::string explain_status(const Path& path, const Snapshot& world) {
    constexpr std::string_view remedy = "is too near geometry; move it, or let it move further with --snap DISTANCE";
    switch (path.status) {
        case PathStatus::found:
        case PathStatus::cancelled:
        case PathStatus::partial:
            break;
        case PathStatus::unreachable:
            return "no free space joins the start and the goal";
        case PathStatus::start_blocked:
            return fmt::format("the start {}", remedy);
        case PathStatus::goal_blocked:
            return fmt::format("the goal {}", remedy);
        case PathStatus::outside:
            if (world.bounds().empty()) return "an end is in no volume";
            return fmt::format("an end is in no volume; the loaded ones lie between {} and {}",
                               format_point(world.bounds().min), format_point(world.bounds().max));
        case PathStatus::not_loaded:
            return "an end is in a sublevel that is not loaded";
        case PathStatus::over_budget:
            return "the search ran out of work before it reached the goal";
    }
    return fmt::format("length {:.7g}, {}, {} expanded", path.length, format_count(path.points.size(), "point"),
                       format_count(path.stats.expanded, "node"));
}

void print_path(const Path& path, const Snapshot& world) {
    print_line("{}: {}", to_string(path.status), explain_status(path, world));
    if (path.start_moved > 0) print_line("The start moved {:.4g} to reach free space.", path.start_moved);
    if (path.goal_moved > 0) print_line("The goal moved {:.4g} to reach free space.", path.goal_moved);
    if (path.snap_unchecked) {
        write_line("Its side is unchecked: without collision triangles, a moved end may have crossed a surface.");
    }
    for (const Vec3& point : path.points) print_line("  {}", format_point(point));
}

Reply answer_path(QueryContext& context, const Arguments& arguments) {
    const auto file = arguments.find<std::string>("output");
    std::string format = arguments.find<std::string>("format").value_or("");
    if (file && format.empty()) format = path_format_of(*file);
    if (!file && !format.empty() && format != "json" && context.json_output) {
        detail::fail("the format '{}' needs an output file, because the reply is JSON", format);
    }

    const Snapshot world = context.world.snapshot();
    Path path = detail::unwrap(context.query.find_path(world, arguments.get<Vec3>("from"), arguments.get<Vec3>("to"),
                                                       read_search_options(arguments, world)));
    if (file) write_output_file(*file, encode_path(path, format));

    Reply reply{.json = path_json(path), .exit = path.status == PathStatus::found ? Exit::yes : Exit::no};
    if (file || format.empty()) {
        reply.print = [path = std::move(path), world] { print_path(path, world); };
    } else {
        reply.print = [path = std::move(path), world, format] {
            write_output(encode_path(path, format));
            if (path.status == PathStatus::found) return;
            print_warning(fmt::format("{}: {}", to_string(path.status), explain_status(path, world)));
        };
    }
    return reply;
}

}  // namespace

Operation path_operation() {
    const Options ends{
        {.name = "from", .type = Type::point, .help = "The start", .required = true},
        {.name = "to", .type = Type::point, .help = "The goal", .required = true},
    };
    const Options files{
        {.name = "output",
         .type = Type::text,
         .value_name = "FILE",
         .help = "Also write the path to a .json, .csv or .obj file",
         .letter = 'o'},
        {.name = "format",
         .type = Type::text,
         .value_name = join(path_formats(), "|"),
         .help = "The file's format, whatever its extension. With no file, print the path in this format",
         .choices = path_formats()},
    };
    return {.name = "path",
            .summary = "Finds a path that keeps clear of the geometry.",
            .options = ends + search_options() + files,
            .examples = {"navquery path baked --from -1.5,2,3 --to 40,8,12",
                         "navquery path baked --from 0,1,0 --to 40,8,12 --snap 0 --json",
                         "navquery path baked --from 0,1,0 --to 40,8,12 --agent drone -o route.obj"},
            .answer = answer_path};
}

}  // namespace nav::tools

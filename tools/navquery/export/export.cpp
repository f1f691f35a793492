#include "navquery/export/export.h"

#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "common/platform/files.h"
#include "navquery/export/formats.h"
#include "navquery/export/world_model.h"
#include "navquery/operation.h"
#include "navquery/view/path_requests.h"

namespace nav::tools {
namespace {

constexpr std::uint64_t default_triangle_limit = 2'000'000;

/// The values of `--colour`, in the order of `ColourBy`.
std::vector<std::string> colouring_names() {
    return {"kind", "region", "component", "area", "sublevel"};
}

std::vector<NamedPath> paths_to_export(const Arguments& arguments, const WorldSource& source) {
    std::vector<NamedPath> paths;
    for (const RequestedPath& each : find_requested_paths(arguments, source)) {
        if (each.path.status != PathStatus::found) {
            print_warning(fmt::format("path {}: {}", each.name, to_string(each.path.status)));
        }
        paths.push_back({"path " + each.name, each.path.points, each.path.transitions});
    }
    return paths;
}

ModelChoice read_model_choice(const Arguments& arguments, const WorldSource& source, const AgentProfile& agent) {
    const auto kinds = arguments.find<std::vector<std::string>>("show").value_or(
        std::vector<std::string>{agent.walk ? "ground" : "blocked", "links", "leaps", "paths"});
    const auto shown = [&](std::string_view kind) { return std::ranges::count(kinds, kind) > 0; };
    const std::vector<std::string> colourings = colouring_names();
    const std::string colour = arguments.find<std::string>("colour").value_or(colourings.front());
    ModelChoice choice{
        .blocked = shown("blocked"),
        .free = shown("free"),
        .boxes = shown("boxes"),
        .volumes = shown("volumes"),
        .links = shown("links"),
        .obstacles = shown("obstacles"),
        .pieces = shown("pieces"),
        .ground = shown("ground"),
        .leaps = shown("leaps"),
        .layer = static_cast<int>(arguments.find<std::uint64_t>("layer").value_or(0)),
        .colour = static_cast<ColourBy>(std::ranges::find(colourings, colour) - colourings.begin()),
        .bounds = arguments.find<Bounds>("bounds"),
        .paths = paths_to_export(arguments, source),
        .tube_radius = arguments.find<double>("tubes"),
        .most_triangles = arguments.find<std::uint64_t>("max-triangles").value_or(default_triangle_limit)};
    if (choice.ground && !agent.walk) fail("--show ground is for an agent that walks");
    if (choice.colour != ColourBy::kind && choice.colour != ColourBy::sublevel && !choice.free && !choice.boxes &&
        !choice.ground) {
        fail("--colour {} is for free space; add --show free or --show boxes", colour);
    }
    if (arguments.has("show") && shown("paths") && !arguments.has("from") && !arguments.has("batch")) {
        fail("--show paths needs --from and --to, or --batch");
    }
    if (arguments.has("layer") && !choice.blocked && !choice.free) {
        fail("--layer is for cells; add blocked or free to --show");
    }
    return choice;
}

[[noreturn]] void refuse_large_model(const Snapshot& world, ModelChoice choice) {
    std::string coarser;
    while (coarser.empty() && (choice.blocked || choice.free) && ++choice.layer <= SpaceOptions::max_layer) {
        if (model_of_world(world, choice)) coarser = fmt::format("--layer {}, which fits, ", choice.layer);
    }
    fail("the model would have more than {}; give {}--bounds around a part, or a higher --max-triangles",
         format_count(choice.most_triangles, "triangle"), coarser);
}

Frame read_world_axes(const Arguments& arguments, Frame frame) {
    if (const auto scale = arguments.find<double>("scale")) frame.unit = *scale * Frame::metre;
    if (const auto up = arguments.find<std::string>("up")) frame.z_up = *up == "z";
    if (const auto hand = arguments.find<std::string>("handedness")) frame.left_handed = *hand == "left";
    return frame;
}

/// Returns the names of the files.
std::vector<std::string> write_model(const Model& model, const std::filesystem::path& file, bool as_glb) {
    if (as_glb) {
        write_output_file(file, glb_file(model));
        return {utf8_of(file)};
    }
    const std::string library = obj_word(utf8_of(file.stem())) + ".mtl";
    write_output_file(file, obj_file(model, library));
    const std::filesystem::path materials = file_in(file.parent_path(), library);
    write_output_file(materials, mtl_file(model));
    return {utf8_of(file), utf8_of(materials)};
}

Exit run_export(const Arguments& arguments) {
    const std::filesystem::path file = arguments.get_path("output");
    const std::string extension = extension_of(file);
    if (extension != ".glb" && extension != ".obj") fail("{}: the name must end in .glb or .obj", utf8_of(file));
    const QueryContext context = open_context(arguments, false);
    const Snapshot world = context.world->snapshot();
    const ModelChoice choice = read_model_choice(arguments, context.source, world.agent());
    std::optional<Model> model = model_of_world(world, choice);
    if (!model) refuse_large_model(world, choice);
    if (model->objects.empty()) fail("there is nothing to export; check --show and --bounds");
    // As on import, a glTF has its standard's axes and an OBJ has the world's.
    const Frame usual = extension == ".glb" ? contents_of(world).frame : Frame{};
    convert_axes(*model, read_world_axes(arguments, usual));
    const std::vector<std::string> files = write_model(*model, file, extension == ".glb");

    if (arguments.flag("json")) {
        Json::Array names;
        for (const ModelObject& object : model->objects) names.emplace_back(object.name);
        print_json(Json::Object{{"files", files},
                                {"objects", names},
                                {"triangles", model->triangle_count()},
                                {"lines", model->line_count()}});
    } else {
        print_line("Wrote {}: {}, {}, {}.", join(files, " and "), format_count(model->objects.size(), "object"),
                   format_count(model->triangle_count(), "triangle"), format_count(model->line_count(), "line"));
    }
    return Exit::yes;
}

Options model_content_options() {
    return {{.name = "show",
             .type = Type::names,
             .help = "Any of blocked, free, ground, boxes, volumes, links, leaps, obstacles, pieces and paths. "
                     "Default: blocked,links, or for a walker ground,links,leaps",
             .choices = {"blocked", "free", "boxes", "volumes", "links", "obstacles", "pieces", "paths", "ground",
                         "leaps"}},
            {.name = "layer",
             .type = Type::integer,
             .help = "Cells of 2^N voxels a side. Default: 0",
             .range = {.min = 0, .max = SpaceOptions::max_layer}},
            {.name = "colour",
             .type = Type::text,
             .help = "By kind (the default), region, component, area or sublevel",
             .choices = colouring_names()},
            {.name = "bounds", .type = Type::bounds, .help = "Only what is in this box, though paths stay whole"},
            {.name = "tubes",
             .type = Type::number,
             .value_name = "RADIUS",
             .help = "Paths and links as tubes, for engines that drop lines",
             .range = positive},
            {.name = "max-triangles",
             .type = Type::integer,
             .help = "Refuse a larger model. Default: " + format_count(default_triangle_limit),
             .range = {.min = 1}}};
}

Options world_axes_options() {
    return {{.name = "scale",
             .type = Type::number,
             .help = "Metres in one unit of the world. Default: the manifest's for a GLB, else 1",
             .range = {.min = 1e-9, .max = 1e9}},
            {.name = "up",
             .type = Type::text,
             .help = "The world's up axis: y or z. Default: the manifest's for a GLB, else y",
             .choices = {"y", "z"}},
            {.name = "handedness",
             .type = Type::text,
             .help = "The world's: right or left. Default: the manifest's for a GLB, else right",
             .choices = {"right", "left"}}};
}

}  // namespace

Command export_command() {
    const Option output{.name = "output",
                        .type = Type::text,
                        .value_name = "FILE",
                        .help = "The .glb or .obj file to write",
                        .required = true,
                        .letter = 'o'};
    return {.name = "export",
            .summary = "Writes cells and paths as GLB or OBJ, for Blender or an engine.",
            .options = Options{output} + model_content_options() + world_axes_options() + path_request_options() +
                       world_options() + Options{entities_option(), json_option()},
            .examples = {"navquery export baked --agent drone -o blocked.glb",
                         "navquery export baked --agent drone -o free.glb --show free,volumes --colour area",
                         "navquery export baked --agent drone -o path.obj --show paths --from -50,27,0 --to 0,9,0"},
            .run = run_export};
}

}  // namespace nav::tools

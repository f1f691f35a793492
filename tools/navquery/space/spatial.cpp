#include "nav/spatial.h"

#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "navquery/checks/status_text.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

Option point_option(std::string name, std::string help, bool required = true) {
    return {.name = std::move(name), .type = Type::point, .help = std::move(help), .required = required};
}

Reply answer_raycast(QueryContext& context, const Arguments& arguments) {
    static constexpr std::array<std::string_view, 4> stops{"none", "geometry", "outside", "not_loaded"};
    static constexpr std::array<std::string_view, 4> phrases{"clear: it ends", "hit: it meets geometry",
                                                             "hit: it is out of the volumes",
                                                             "hit: it meets a sublevel that is not loaded"};
    const Sight sight = read_sight(arguments);
    const RayCast ray =
        unwrap(raycast(context.snapshot(), arguments.get<Vec3>("from"), arguments.get<Vec3>("to"), sight));
    const auto stop = static_cast<std::size_t>(ray.stop);
    return {Json::Object{{"status", "ok"},
                         {"hit", ray.hit()},
                         {"point", ray.point},
                         {"distance", ray.distance},
                         {"stop", stops.at(stop)},
                         {"keeps_clearance", sight != Sight::ray}},
            Exit::yes, [=] {
                print_line("{} at {}, after {:.7g}", phrases.at(stop), format_point(ray.point), ray.distance);
                if (sight == Sight::ray) write_line(bare_ray_note);
            }};
}

Reply answer_project(QueryContext& context, const Arguments& arguments) {
    const Snapshot world = context.snapshot();
    const Projection moved =
        unwrap(project(world, arguments.get<Vec3>("at"), arguments.find<double>("within").value_or(Bounds::infinity)));
    const bool found = moved.status == PathStatus::found;
    return {Json::Object{{"status", to_string(moved.status)},
                         {"point", found ? Json(moved.point) : Json()},
                         {"distance", found ? Json(moved.distance) : Json()},
                         {"snap_unchecked", moved.unchecked}},
            exit_for(moved.status), [=] {
                if (found) {
                    print_line("found: {}, {:.7g} away", format_point(moved.point), moved.distance);
                } else if (moved.status == PathStatus::start_blocked) {
                    write_line("start_blocked: no free point is in sight and in reach");
                } else {
                    print_line("{}: {}", to_string(moved.status), describe_absence(moved.status, world, "the point"));
                }
                if (moved.unchecked) write_line(unchecked_snap_note);
            }};
}

Reply answer_reachable(QueryContext& context, const Arguments& arguments) {
    const auto& targets = arguments.get<std::vector<Vec3>>("to");
    const Snapshot world = context.snapshot();
    const PathOptions options = read_reach_options(arguments, world);
    const std::vector<PathStatus> statuses =
        unwrap(reachable(world, arguments.get<Vec3>("from"), targets, options.snap, options.traveller));
    Json::Array each;
    PathStatus overall = PathStatus::found;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        each.emplace_back(Json::Object{
            {"to", targets[i]}, {"status", to_string(statuses[i])}, {"reachable", statuses[i] == PathStatus::found}});
        if (overall == PathStatus::found) overall = statuses[i];
    }
    return {Json::Object{{"status", to_string(overall)}, {"targets", std::move(each)}}, exit_for(overall),
            [=] {
                for (std::size_t i = 0; i < targets.size(); ++i) {
                    print_line("{}: {}", to_string(statuses[i]), format_point(targets[i]));
                }
            },
            unknown_name_warnings(options.traveller, world)};
}

Reply answer_random(QueryContext& context, const Arguments& arguments) {
    const Snapshot world = context.snapshot();
    const PathOptions reach = read_reach_options(arguments, world);
    const RandomOptions options{.count = static_cast<std::uint32_t>(arguments.find<std::uint64_t>("count").value_or(1)),
                                .seed = arguments.find<std::uint64_t>("seed").value_or(0),
                                .from = arguments.find<Vec3>("from"),
                                .radius = arguments.find<double>("radius").value_or(Bounds::infinity),
                                .reachable = !arguments.flag("anywhere"),
                                .snap = reach.snap,
                                .traveller = reach.traveller};
    const RandomPoints drawn = unwrap(random_points(world, options));
    return {Json::Object{{"status", to_string(drawn.status)}, {"points", drawn.points}}, exit_for(drawn.status),
            [=] {
                for (const Vec3& point : drawn.points) write_line(format_point(point));
                if (drawn.status == PathStatus::found) return;
                std::string why = "no free space qualifies";
                if (drawn.status == PathStatus::start_blocked) {
                    const Vec3 start = options.from.value_or(Vec3{});
                    why = describe_blocked_end(world, "the start", start, start, options.snap);
                } else if (drawn.status != PathStatus::unreachable) {
                    why = describe_absence(drawn.status, world, "the start");
                }
                print_note(fmt::format("{}: {}", to_string(drawn.status), why));
            },
            unknown_name_warnings(options.traveller, world)};
}

Reply answer_locate(QueryContext& context, const Arguments& arguments) {
    const Location place = unwrap(locate(context.snapshot(), arguments.get<Vec3>("at")));
    const bool free = place.status == PathStatus::found;
    const bool in_octree = free || place.status == PathStatus::start_blocked;
    const auto only_if = [](bool known, Json value) { return known ? std::move(value) : Json(); };
    const Json json = Json::Object{
        {"status", to_string(place.status)},
        {"sublevel", place.sublevels.empty() ? Json() : Json(place.sublevels.front())},
        {"sublevels", place.sublevels},
        {"voxel", only_if(in_octree, Json::Array(place.voxel.begin(), place.voxel.end()))},
        {"layer", only_if(in_octree, place.layer)},
        {"min", only_if(in_octree, place.node.min)},
        {"max", only_if(in_octree, place.node.max)},
        {"address", only_if(in_octree, place.address)},
        {"morton_code", only_if(in_octree, place.morton_code)},
        {"medium", only_if(free, place.medium)},
        {"areas", only_if(free, place.areas)},
        {"cost", only_if(free, place.cost)},
        {"region", only_if(free, place.region)},
        {"component", only_if(free, place.component)},
    };
    return {json, exit_for(place.status), [=] {
                write_line(to_string(place.status));
                if (!place.sublevels.empty()) print_line("  in {}", join(place.sublevels));
                if (!in_octree) return;
                print_line("  voxel {},{},{}, Morton code {} in its tile", place.voxel[0], place.voxel[1],
                           place.voxel[2], place.morton_code);
                print_line("  node {} of layer {}, from {} to {}", place.address, place.layer,
                           format_point(place.node.min), format_point(place.node.max));
                if (!free) return;
                print_line("  region {}, component {}", place.region, place.component);
                print_line("  medium {}, cost {}{}", place.medium, place.cost,
                           place.areas.empty() ? "" : ", areas " + join(place.areas));
            }};
}

}  // namespace

Operation raycast_operation() {
    return {.name = "raycast",
            .summary = "Follows a straight line to the first thing in its way.",
            .options = {point_option("from", "The start"), point_option("to", "The end"), setting_option("sight")},
            .examples = {"navquery raycast baked --agent drone --from -50,27,0 --to 84,10,-14 --sight sphere"},
            .answer = answer_raycast};
}

Operation project_operation() {
    return {.name = "project",
            .summary = "Finds the nearest free point, never through a surface.",
            .options = {point_option("at", "The point"),
                        {.name = "within",
                         .type = Type::number,
                         .value_name = "DISTANCE",
                         .help = "Look no further than this",
                         .range = not_negative}},
            .examples = {"navquery project baked --agent drone --at -18,0,3"},
            .answer = answer_project};
}

Operation reachable_operation() {
    return {.name = "reachable",
            .summary = "Says which targets a path could reach, without a search.",
            .options =
                Options{point_option("from", "The start"),
                        {.name = "to", .type = Type::points, .help = "A target; give it for each", .required = true}} +
                reach_options(),
            .examples = {"navquery reachable baked --agent drone --from -50,27,0 --to 84,10,-14 --to -21,2,7"},
            .answer = answer_reachable};
}

Operation random_operation() {
    return {
        .name = "random",
        .summary = "Draws free points, uniform by volume.",
        .options = Options{point_option("from", "Only points that are reachable from here", false),
                           {.name = "radius",
                            .type = Type::number,
                            .value_name = "DISTANCE",
                            .help = "Only points this near to --from",
                            .range = not_negative},
                           {.name = "anywhere", .help = "Also points that --from cannot reach"},
                           {.name = "count", .type = Type::integer, .help = "How many (default: 1)", .range = {0, 1e6}},
                           {.name = "seed", .type = Type::integer, .help = "Chooses the points (default: 0)"}} +
                   reach_options(),
        .examples = {"navquery random baked --agent drone --from -50,27,0 --radius 20 --count 5 --seed 7"},
        .answer = answer_random};
}

Operation locate_operation() {
    return {.name = "locate",
            .summary = "Gives a point's sublevel, octree node, region, component, medium and areas.",
            .options = {point_option("at", "The point")},
            .examples = {"navquery locate baked --agent drone --at -50,27,0"},
            .answer = answer_locate};
}

}  // namespace nav::tools

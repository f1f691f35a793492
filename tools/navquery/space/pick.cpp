// The query `pick`.

#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "nav/contents.h"
#include "nav/spatial.h"
#include "navquery/checks/status_text.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

std::string explain_no_place(PathStatus status, const Snapshot& world, const Vec3& from, const PickOptions& options) {
    if (status == PathStatus::over_budget) return describe_over_budget(world, from);
    if (status == PathStatus::start_blocked)
        return describe_blocked_end(world, "the start", from, from, options.path.snap);
    if (status != PathStatus::unreachable) return describe_absence(status, world, "the start");
    return fmt::format("no such place is within a path of length {:.7g}", options.within);
}

void print_places(const PickedPlaces& picked) {
    if (picked.places.empty()) return;
    Table table({"length", "at"}, 2);
    for (const PickedPlace& place : picked.places)
        table.add_row({fmt::format("{:.7g}", place.length), format_point(place.at)});
    table.print();
    if (picked.start_moved > 0) print_line("The start moved {:.4g} to reach free space.", picked.start_moved);
}

Json places_json(const PickedPlaces& picked) {
    Json::Array places;
    for (const PickedPlace& place : picked.places)
        places.emplace_back(Json::Object{{"at", place.at}, {"length", place.length}});
    return Json::Object{{"status", to_string(picked.status)},
                        {"places", places},
                        {"start_moved", picked.start_moved},
                        {"stats", Json::Object{{"expanded", picked.stats.expanded},
                                               {"visited", picked.stats.visited},
                                               {"sight_tests", picked.stats.sight_tests}}}};
}

Reply answer_pick(QueryContext& context, const Arguments& arguments) {
    const Snapshot world = context.snapshot();
    const Vec3 from = arguments.get<Vec3>("from");
    const auto points = [&](std::string_view name) {
        return arguments.find<std::vector<Vec3>>(name).value_or(std::vector<Vec3>());
    };
    const PickOptions options{.within = arguments.get<double>("within"),
                              .hidden_from = points("hidden-from"),
                              .visible_from = points("visible-from"),
                              .count = arguments.find<std::uint64_t>("count").value_or(1),
                              .spacing = arguments.find<double>("spacing"),
                              .path = read_search_options(arguments, world)};
    const PickedPlaces picked = unwrap(pick(context.query, world, from, options));
    Reply reply{places_json(picked), exit_for(picked.status)};
    reply.warnings = unknown_name_warnings(options.path.traveller, world);
    reply.print = [=] {
        if (picked.status != PathStatus::found)
            print_line("{}: {}", to_string(picked.status), explain_no_place(picked.status, world, from, options));
        print_places(picked);
    };
    return reply;
}

}  // namespace

Operation pick_operation() {
    const Options own{
        {.name = "from", .type = Type::point, .help = "Where to start", .required = true},
        {.name = "within",
         .type = Type::number,
         .value_name = "LENGTH",
         .help = "The longest path to a place",
         .required = true,
         .range = not_negative},
        {.name = "hidden-from", .type = Type::points, .help = "A point that must not see the place; may be repeated"},
        {.name = "visible-from", .type = Type::points, .help = "A point that must see the place; may be repeated"},
        {.name = "count",
         .type = Type::integer,
         .help = "How many to give (default: 1)",
         .letter = 'k',
         .range = {.min = 1, .max = 10000}},
        {.name = "spacing",
         .type = Type::number,
         .value_name = "DISTANCE",
         .help = "The least distance between two places. Default: 2 x (radius + clearance + voxel size)",
         .range = positive}};
    return {.name = "pick",
            .summary = "Finds the nearest places by path that are hidden from, or in sight of, given points.",
            .options = own + search_options(),
            .examples = {"navquery pick baked --agent drone --from -18,1.5,3 --within 40 --hidden-from -14,3,3 -k 3"},
            .answer = answer_pick};
}

}  // namespace nav::tools

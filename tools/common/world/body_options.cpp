#include "common/world/body_options.h"

#include <algorithm>

#include "common/failure.h"

namespace nav::tools {

Options body_options() {
    return {
        {.name = "speed",
         .type = Type::number,
         .help = "With --acceleration, also give a timed flight at up to this speed",
         .range = positive},
        {.name = "acceleration",
         .type = Type::number,
         .help = "The body's greatest acceleration, turning included",
         .range = positive},
        {.name = "min-speed",
         .type = Type::number,
         .help = "The body is winged, and never flies slower than this",
         .range = positive},
        {.name = "turn-radius",
         .type = Type::number,
         .value_name = "DISTANCE",
         .help = "A winged body's tightest turn",
         .range = not_negative},
        {.name = "climb",
         .type = Type::number,
         .value_name = "DEGREES",
         .help = "A winged body's steepest climb and dive",
         .range = {0, 90}},
        {.name = "heading", .type = Type::point, .help = "The direction in which a winged body starts (default: any)"},
        {.name = "velocity", .type = Type::point, .help = "The body's velocity at the start"},
        {.name = "sample",
         .type = Type::number,
         .value_name = "SECONDS",
         .help = "The time between the flight's rows (default: 0.1)",
         .range = {.min = 1e-4}},
        {.name = "flight-budget",
         .type = Type::integer,
         .help = "The most manoeuvres to try for a winged body (default: 100000)",
         .range = {.min = 1}}};
}

std::optional<TrajectoryOptions> read_body_options(const Arguments& arguments) {
    static const Options all = body_options();
    if (std::ranges::none_of(all, [&](const Option& option) { return arguments.has(option.name); }))
        return std::nullopt;
    if (!arguments.has("speed") || !arguments.has("acceleration"))
        fail("a flight needs both a speed and an acceleration");
    return TrajectoryOptions{
        {arguments.get<double>("speed"), arguments.get<double>("acceleration"),
         arguments.find<double>("min-speed").value_or(0), arguments.find<double>("turn-radius").value_or(0),
         arguments.find<double>("climb").value_or(BodyLimits().climb)},
        arguments.find<Vec3>("velocity").value_or(Vec3{}),
        arguments.find<Vec3>("heading"),
        arguments.find<double>("sample").value_or(0.1),
        arguments.find<std::uint64_t>("flight-budget").value_or(TrajectoryOptions().flight_budget)};
}

}  // namespace nav::tools

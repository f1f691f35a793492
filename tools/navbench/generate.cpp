#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "common/platform/files.h"
#include "common/world/world_options.h"
#include "nav/spatial.h"
#include "navbench/benchmarks.h"
#include "navbench/point_stream.h"

namespace nav::tools {
namespace {

/// A point is indoors when it has geometry on all six sides. That test need not know which axis is up.
bool is_indoors(const Snapshot& world, const Bounds& bounds, const Vec3& point) {
    for (int axis = 0; axis < 3; ++axis) {
        for (const double end : {bounds.max[axis], bounds.min[axis]}) {
            Vec3 to = point;
            to[axis] = end;
            if (unwrap(raycast(world, point, to)).stop != RayCast::Stop::geometry) return false;
        }
    }
    return true;
}

class PairDrawer {
public:
    PairDrawer(const Snapshot& world, const Arguments& arguments)
        : world_(world),
          bounds_(world.bounds()),
          points_(world, arguments),
          indoors_(arguments.flag("indoors")),
          least_distance_(arguments.find<double>("min-distance").value_or(0)) {}

    std::pair<Vec3, Vec3> next() {
        for (draws_ = 0;;) {
            const Vec3 start = next_point();
            const Vec3 goal = next_point();
            if (distance(start, goal) >= least_distance_ && joined(start, goal)) return {start, goal};
        }
    }

private:
    Vec3 next_point() {
        constexpr std::uint64_t most_draws = 500'000;
        while (++draws_ <= most_draws) {
            const Vec3 point = points_.next();
            if (!indoors_ || is_indoors(world_, bounds_, point)) return point;
        }
        fail("no two of {} random points were {}joined and at least {:g} apart; the world's diagonal is {:g}",
             format_count(most_draws), indoors_ ? "indoors, " : "", least_distance_,
             distance(bounds_.min, bounds_.max));
    }

    [[nodiscard]] bool joined(const Vec3& start, const Vec3& goal) const {
        return unwrap(reachable(world_, start, {&goal, 1}, 0)).front() == PathStatus::found;
    }

    Snapshot world_;
    Bounds bounds_;
    PointStream points_;
    bool indoors_;
    double least_distance_;
    std::uint64_t draws_ = 0;
};

double reference_length(Query& query, const Snapshot& world, const Vec3& start, const Vec3& goal) {
    const Path path =
        unwrap(query.find_path(world, start, goal, {.heuristic_scale = 1, .hierarchy = Hierarchy::never}));
    // The search can fail when a forced filter sets a budget. A length of 0 means that there is no reference.
    return path.status == PathStatus::found ? path.length : 0;
}

Exit run_generate(const Arguments& arguments) {
    const Snapshot world = open_world(arguments).snapshot();
    const std::uint64_t count = arguments.find<std::uint64_t>("count").value_or(1000);
    const bool with_reference = arguments.flag("reference");
    const auto file = arguments.find<std::string>("output");
    if (arguments.flag("json") && !file) fail("--json needs --output, because the scenarios are not JSON");

    PairDrawer pairs(world, arguments);
    Query query;
    std::string text = fmt::format("# sx sy sz gx gy gz{}\n", with_reference ? " reference_length" : "");
    for (std::uint64_t i = 0; i < count; ++i) {
        const auto [start, goal] = pairs.next();
        text += fmt::format("{} {} {} {} {} {}", start.x, start.y, start.z, goal.x, goal.y, goal.z);
        text += with_reference ? fmt::format(" {}\n", reference_length(query, world, start, goal)) : "\n";
    }

    if (!file) {
        write_output(text);
        return Exit::yes;
    }
    write_output_file(path_from_utf8(*file), text);
    if (arguments.flag("json")) {
        print_json(Json::Object{{"file", *file}, {"scenarios", count}});
    } else {
        print_line("{}: {}", *file, format_count(count, "scenario"));
    }
    return Exit::yes;
}

}  // namespace

Command generate_command() {
    const Options options{
        {.name = "output",
         .type = Type::text,
         .value_name = "FILE",
         .help = "Write to a file, not to standard output",
         .letter = 'o'},
        {.name = "count",
         .type = Type::integer,
         .help = "How many scenarios. Default: 1000",
         .range = {.min = 1, .max = 1e6}},
        seed_option(),
        {.name = "min-distance",
         .type = Type::number,
         .value_name = "DISTANCE",
         .help = "The least straight distance from a start to its goal",
         .range = not_negative},
        {.name = "indoors", .help = "Only points with geometry in all six directions along the axes"},
        {.name = "reference",
         .help = "Add the length that the portal finder gives with no hierarchy and a heuristic scale of 1"},
    };
    return {.name = "generate",
            .summary = "Writes a scenario file of random starts, each with a goal that it can reach.",
            .options = options + world_options() + Options{json_option()},
            .examples = {"navbench generate baked --agent drone -o routes.scen --count 300 --seed 7",
                         "navbench generate baked --agent drone --indoors --min-distance 50 --reference > long.scen"},
            .run = run_generate};
}

}  // namespace nav::tools

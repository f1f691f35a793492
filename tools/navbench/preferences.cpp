#include <array>
#include <cmath>

#include "common/failure.h"
#include "common/input/scenarios.h"
#include "common/world/world_options.h"
#include "nav/contents.h"
#include "nav/spatial.h"
#include "navbench/benchmarks.h"
#include "navbench/report.h"
#include "navbench/sample.h"
#include "navbench/timing.h"

namespace nav::tools {
namespace {

/// Measures paths against the collision triangles, at points about a voxel apart.
class PreferenceMeter {
public:
    PreferenceMeter(const Snapshot& world, const PathOptions& wishes)
        : world_(world), wishes_(wishes), down_(contents_of(world).frame.z_up ? Vec3{0, 0, -1} : Vec3{0, -1, 0}) {}

    void add(const Path& path, double seconds) {
        const auto points = static_cast<int>(std::ceil(path.length / world_.agent().voxel_size));
        int in_band = 0;
        int clear = 0;
        for (int i = 0; i < points; ++i) {
            const Vec3 point = path.position_at(path.length * (i + 0.5) / points);
            in_band += is_in_band(point) ? 1 : 0;
            clear += is_clear(point) ? 1 : 0;
        }
        shares_clear_.add(static_cast<double>(clear) / points);
        shares_in_band_.add(static_cast<double>(in_band) / points);
        lengths_.add(path.length);
        points_.add(static_cast<double>(path.points.size()));
        times_.add(seconds);
    }

    [[nodiscard]] Json row(std::string_view name, const PreferenceMeter& plain) const {
        const auto if_banded = [&](std::optional<double> share) { return wishes_.altitude ? Json(share) : Json(); };
        return Json::Object{{"run", name},
                            {"mean_in_band", if_banded(shares_in_band_.mean())},
                            {"p1_in_band", if_banded(shares_in_band_.percentile(1))},
                            {"mean_clear", wishes_.prefer_clearance > 0 ? Json(shares_clear_.mean()) : Json()},
                            {"mean_points", points_.mean()},
                            {"length_over_plain", lengths_.mean().value_or(0) / plain.lengths_.mean().value_or(1)},
                            {"median_us", times_.median().value_or(0) * 1e6},
                            {"median_over_plain", times_.median().value_or(0) / plain.times_.median().value_or(1)}};
    }

private:
    [[nodiscard]] bool is_in_band(const Vec3& point) const {
        if (!wishes_.altitude) return false;
        const RayCast ground = unwrap(raycast(world_, point, point + down_ * wishes_.altitude->max, Sight::ray));
        return ground.stop == RayCast::Stop::geometry && ground.distance >= wishes_.altitude->min;
    }

    /// Casts rays towards the 26 neighbours of a cube, which miss only what is thin.
    [[nodiscard]] bool is_clear(const Vec3& point) const {
        if (wishes_.prefer_clearance == 0) return false;
        for (int i = 0; i < 27; ++i) {
            const std::array<int, 3> steps{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
            const Vec3 way{1.0 * steps[0], 1.0 * steps[1], 1.0 * steps[2]};
            if (way == Vec3{}) continue;
            const Vec3 end = point + way * (wishes_.prefer_clearance / length(way));
            if (unwrap(raycast(world_, point, end, Sight::ray)).stop == RayCast::Stop::geometry) return false;
        }
        return true;
    }

    const Snapshot& world_;
    const PathOptions& wishes_;
    Vec3 down_;
    Sample shares_in_band_;
    Sample shares_clear_;
    Sample lengths_;
    Sample points_;
    Sample times_;
};

Exit run_preferences(const Arguments& arguments) {
    const Snapshot world = open_world(arguments).snapshot();
    const PathOptions wishes = read_search_options(arguments, world);
    if (!wishes.altitude && wishes.prefer_clearance == 0) fail("give --altitude or --prefer-clearance");
    PathOptions without = wishes;
    without.altitude.reset();
    without.prefer_clearance = 0;
    Query query;
    PreferenceMeter plain(world, wishes);
    PreferenceMeter preferred(world, wishes);
    std::uint64_t routes = 0;
    for (const Scenario& route : read_scenarios(arguments.get_path("scenarios"))) {
        Path path;
        const auto time = [&](const PathOptions& options) {
            return least_seconds([&] { path = unwrap(query.find_path(world, route.start, route.goal, options)); });
        };
        const double plain_seconds = time(without);
        if (path.status != PathStatus::found || path.length == 0) continue;
        ++routes;
        plain.add(path, plain_seconds);
        const double seconds = time(wishes);
        preferred.add(path, seconds);
    }
    if (routes == 0) fail("none of the scenarios has a path");
    print_report(Json::Object{{"runs", Json::Array{plain.row("plain", plain), preferred.row("preferred", plain)}},
                              {"routes", routes}},
                 arguments);
    return Exit::yes;
}

}  // namespace

Command preferences_benchmark() {
    const Option scenarios{
        .name = "scenarios", .type = Type::text, .value_name = "FILE", .help = "The routes to fly", .required = true};
    return {.name = "preferences",
            .summary = "Sets paths that prefer an altitude or a clearance beside plain ones.",
            .options = Options{scenarios} + search_options() + world_options() + Options{json_option()},
            .examples = {"navbench preferences baked --agent drone --scenarios routes.scen --altitude 10,20"},
            .run = run_preferences};
}

}  // namespace nav::tools

#include <fstream>
#include "bench-peers/harness/comparisons.h"
#include "bench-peers/harness/heap.h"
#include "bench-peers/harness/system.h"
#include "bench-peers/peers/peers.h"
#include "common/failure.h"
#include "nav/inspect.h"
#include "nav/query.h"
#include "navbench/sample.h"
#include "voxel/profile.h"

namespace nav::peers {
namespace {

using tools::Scenario;

/// One side of a race. `find` gives the length in world units, or nothing when it gave up.
struct Racer {
    std::function<std::optional<double>(const Scenario&)> find;
    tools::Sample microseconds;
    tools::Sample length_ratios;
    std::uint64_t answered = 0;
    std::uint64_t failures = 0;
    /// Once a racer has used this up, it answers no more, and is judged by the routes that it has answered.
    double seconds_left = Bounds::infinity;

    [[nodiscard]] double median() const { return microseconds.median().value(); }
    [[nodiscard]] double p99() const { return microseconds.percentile(99).value(); }
};

std::vector<Scenario> even_sample(const Map& map, std::size_t count) {
    std::vector<Scenario> sample(std::min(count, map.scenarios.size()));
    for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = map.scenarios[i * map.scenarios.size() / sample.size()];
    return sample;
}

/// An octree finder gets the heuristic scale that the default finder has for a flier. A failed query is an error, since
/// it would be quick.
Racer our_racer(const Map& map, Query& query, Algorithm algorithm) {
    return {[&map, &query, algorithm](const Scenario& scenario) {
        PathOptions options{.algorithm = algorithm};
        if (algorithm != Algorithm::portal) options.heuristic_scale = 1.1;
        const Path path = tools::unwrap(query.find_path(map.world, scenario.start, scenario.goal, options));
        if (path.status == PathStatus::found) return path.length;
        tools::fail("{}: the scenario on line {} is {}", map.name, scenario.line, to_string(path.status));
    }};
}

Racer ompl_racer(const Map& map, const DenseGrid& grid, double range) {
    return {[&map, planner = ompl_planner(grid, range)](const Scenario& scenario) {
        std::optional<double> length = planner(map.in_grid(scenario.start), map.in_grid(scenario.goal));
        if (length) *length *= map.world.agent().voxel_size;
        return length;
    }};
}

/// After a short warm-up the racers take turns, each going first as often as the others, and answer each scenario once.
void race(std::span<Racer> racers, std::span<const Scenario> scenarios) {
    constexpr std::size_t warm_up = 3;
    constexpr std::size_t turn_length = 20;
    for (const Racer& racer : racers) {
        for (const Scenario& scenario : scenarios.last(std::min(warm_up, scenarios.size()))) racer.find(scenario);
    }
    for (std::size_t first = 0; first < scenarios.size(); first += turn_length) {
        for (std::size_t turn = 0; turn < racers.size(); ++turn) {
            Racer& racer = racers[(first / turn_length + turn) % racers.size()];
            for (const Scenario& scenario : scenarios.subspan(first, std::min(turn_length, scenarios.size() - first))) {
                std::optional<double> length;
                if (racer.seconds_left < 0) break;
                const double seconds = seconds_of([&] { length = racer.find(scenario); });
                racer.microseconds.add(seconds * 1e6);
                racer.seconds_left -= seconds;
                ++racer.answered;
                if (!length) ++racer.failures;
                if (length && scenario.reference_length > 0)
                    racer.length_ratios.add(*length / *scenario.reference_length);
            }
        }
    }
}

tools::Json::Object race_row(const Map& map, std::size_t count, const Racer& ours, const Racer& theirs) {
    // Where the peer mostly gives up, its times show only how long it was allowed.
    const auto ratio = [&](double value) {
        return 2 * theirs.failures < theirs.answered ? tools::Json(value) : tools::Json();
    };
    return {{"map", map.name},
            {"queries", count},
            {"median_us", ours.median()},
            {"their_median_us", theirs.median()},
            {"median_ratio", ratio(theirs.median() / ours.median())},
            {"p99_us", ours.p99()},
            {"their_p99_us", theirs.p99()},
            {"p99_ratio", ratio(theirs.p99() / ours.p99())},
            {"length", ours.length_ratios.mean()},
            {"their_length", theirs.length_ratios.mean()},
            {"gave_up", theirs.failures}};
}

}  // namespace

void compare_ompl(const Map& map, std::size_t count, Report& report) {
    const auto& [lo, hi] = map.extent;
    DenseGrid grid({hi[0] - lo[0], hi[1] - lo[1], hi[2] - lo[2]});
    for (const GridIndex& voxel : map.blocked) grid.block(voxel);
    Query query;
    // OMPL's speed depends on its range, so it is given the range with the least median time on this map.
    constexpr std::array ranges{5.0, 10.0, 20.0, 40.0, 80.0, 160.0};
    std::vector racers{our_racer(map, query, Algorithm::portal)};
    for (const double range : ranges) racers.emplace_back(ompl_racer(map, grid, range)).seconds_left = 10;
    const std::vector<Scenario> sample = even_sample(map, count);
    race(racers, sample);
    const auto best = std::ranges::min_element(racers.begin() + 1, racers.end(), {}, &Racer::median);
    tools::Json::Object row = race_row(map, sample.size(), racers.front(), *best);
    row.push_back({"answered", best->answered});
    row.push_back({"range", ranges.at(best - racers.begin() - 1)});
    report.add_row("ompl", std::move(row));
}

void compare_walking(const std::filesystem::path& data, const std::string& name, std::size_t rounds, Report& report) {
    const std::filesystem::path routes = data / "scenarios" / ("walk-" + name + ".scen");
    // The file begins with "# radius R height H step S slope A".
    WalkerCase walker;
    std::string word;
    std::ifstream first_line(routes);
    if (!(first_line >> word >> word >> walker.radius >> word >> walker.height >> word >> walker.step >> word >>
          walker.slope))
        tools::fail("{}: has no walker in its first line", routes.string());
    const Level level = read_level(level_path(data, name));
    const AgentProfile agent =
        detail::resolved({.radius = walker.radius, .walk = Walking{walker.height, walker.step, walker.slope}});
    walker.cell_size = agent.voxel_size;

    tools::Sample our_seconds;
    tools::Sample their_seconds;
    BakedChunk baked;
    std::optional<Snapshot> world;
    NavigationMesh mesh;
    for (std::size_t round = 0; round < rounds; ++round) {
        our_seconds.add(seconds_of([&] {
            baked = tools::unwrap(bake_chunk({name, agent, {level.bounds.grown(walker.height)}}, level.triangles, 1));
            World loaded = tools::unwrap(World::create(agent));
            tools::unwrap(loaded.load_chunk(baked.chunk, baked.collision));
            world = loaded.snapshot();
        }));
        mesh = build_navigation_mesh(level.mesh, walker);
        their_seconds.add(mesh.build_seconds);
    }

    const Map map{name, world.value(), baked.chunk.size(), tools::read_scenarios(routes)};
    const auto loaded_bytes = report_memory(map.world).total.resident_bytes;
    const auto racer_of = [](const Planner& planner) {
        return Racer{[&planner](const Scenario& route) {
            return planner({route.start.x, route.start.y, route.start.z}, {route.goal.x, route.goal.y, route.goal.z});
        }};
    };
    Query query;
    std::array racers{our_racer(map, query, Algorithm::portal), racer_of(mesh.find), racer_of(mesh.find_draped)};
    // The first query to pass a stack of tiles makes its floor plan.
    tools::Sample first_seconds;
    for (const Scenario& scenario : map.scenarios) first_seconds.add(seconds_of([&] { racers[0].find(scenario); }));
    race(racers, map.scenarios);
    const auto resident = static_cast<double>(report_memory(map.world).total.resident_bytes);
    report.add_row("walking",
                   {{"map", name},
                    {"bake_ms", 1e3 * our_seconds.median().value()},
                    {"their_ms", 1e3 * their_seconds.median().value()},
                    {"bake_ratio", their_seconds.median().value() / our_seconds.median().value()},
                    {"median_us", racers[0].median()},
                    {"their_us", racers[1].median()},
                    {"their_draped_us", racers[2].median()},
                    {"time_ratio", racers[0].median() / racers[1].median()},
                    {"first_pass_ms", 1e3 * first_seconds.mean().value() * static_cast<double>(map.scenarios.size())},
                    {"slowest_first_ms", 1e3 * first_seconds.percentile(100).value()},
                    {"length", racers[0].length_ratios.mean()},
                    {"their_length", racers[1].length_ratios.mean()},
                    {"their_draped_length", racers[2].length_ratios.mean()},
                    {"file_bytes", baked.chunk.size()},
                    {"loaded_bytes", loaded_bytes},
                    {"resident_bytes", resident},
                    {"their_bytes", mesh.bytes},
                    {"memory_ratio", resident / static_cast<double>(mesh.bytes)}});
}

void compare_lazy_theta(const Map& map, std::size_t count, Report& report) {
    std::array<Query, 2> queries;
    std::array racers{our_racer(map, queries[0], Algorithm::portal), our_racer(map, queries[1], Algorithm::lazy_theta)};
    const std::vector<Scenario> sample = even_sample(map, count);
    race(racers, sample);
    report.add_row("lazy_theta", race_row(map, sample.size(), racers[0], racers[1]));
}

void measure_lengths(const Map& map, std::size_t count, Report& report) {
    Query query;
    Racer ours = our_racer(map, query, Algorithm::portal);
    const std::vector<Scenario> sample = even_sample(map, count);
    race({&ours, 1}, sample);
    if (!ours.length_ratios.mean()) tools::fail("{}: its scenarios have no reference lengths", map.name);
    report.add_row("lengths", {{"map", map.name},
                               {"queries", sample.size()},
                               {"mean", ours.length_ratios.mean()},
                               // Reference lengths are rounded, so an equally long path may score just above 1.
                               {"p99", std::round(ours.length_ratios.percentile(99).value() * 1e4) / 1e4},
                               {"median_us", ours.median()},
                               {"p99_us", ours.p99()}});
}

void compare_best_setting(const Map& map, std::size_t count, Report& report) {
    const std::vector<PathOptions> settings{{},
                                            {.heuristic_scale = 1},
                                            {.heuristic_scale = 1, .hierarchy = Hierarchy::never},
                                            {.hierarchy = Hierarchy::always},
                                            {.algorithm = Algorithm::theta, .shortcut = true}};
    Query query;
    const auto length_of = [&](const Vec3& from, const Vec3& to, const PathOptions& options) {
        return tools::unwrap(query.find_path(map.world, from, to, options)).length;
    };
    tools::Sample ratios;
    for (const Scenario& scenario : even_sample(map, count)) {
        double best = Bounds::infinity;
        for (const PathOptions& options : settings) {
            best = std::min({best, length_of(scenario.start, scenario.goal, options),
                             length_of(scenario.goal, scenario.start, options)});
        }
        if (best > 0) ratios.add(length_of(scenario.start, scenario.goal, {}) / best);
    }
    report.add_row("best", {{"map", map.name}, {"mean", ratios.mean()}, {"p99", ratios.percentile(99)}});
}

void measure_allocations(const Map& map, std::size_t count, Report& report) {
    Query query;
    const Racer ours = our_racer(map, query, Algorithm::portal);
    const std::vector<Scenario> sample = even_sample(map, count);
    const auto answer_all = [&] {
        for (const Scenario& scenario : sample) ours.find(scenario);
    };
    answer_all();
    const std::int64_t allocations = heap_use_of(answer_all).allocations;
    report.add_row("allocations", {{"map", map.name},
                                   {"queries", sample.size()},
                                   {"allocations", allocations},
                                   {"besides_results", allocations - std::ssize(sample)}});
}

}  // namespace nav::peers

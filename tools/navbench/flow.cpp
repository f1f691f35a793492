#include "common/failure.h"
#include "common/platform/stopwatch.h"
#include "common/world/world_options.h"
#include "nav/flow_field.h"
#include "navbench/benchmarks.h"
#include "navbench/point_stream.h"
#include "navbench/report.h"
#include "navbench/sample.h"

namespace nav::tools {
namespace {

/// Builds whole fields, and flies each from many starts beside the path finder.
class FlowRun {
public:
    FlowRun(const Snapshot& world, const Arguments& arguments) : world_(world), points_(world, arguments) {}

    void measure_goal(std::uint64_t agents) {
        const Vec3 goal = points_.next();
        const Stopwatch watch;
        FlowField field = unwrap(FlowField::create(world_, goal));
        const std::uint64_t work = field.grow();
        const double seconds = watch.seconds();
        const std::uint64_t before = flights_;
        for (; agents > 0; --agents) measure_agent(field, points_.next());
        // A goal that no agent reached is in a sealed pocket, and its small field would lower the averages.
        if (flights_ == before) return;
        build_.add(seconds);
        work_.add(static_cast<double>(work));
        bytes_.add(static_cast<double>(field.heap_bytes()));
    }

    [[nodiscard]] bool passed() const { return failed_ == 0; }

    [[nodiscard]] Json report() const {
        if (flights_ == 0) fail("no start reached its goal; try more --goals or --agents");
        const auto mean = [](const Sample& sample) { return sample.mean().value_or(0); };
        const double sample = mean(flight_) / mean(samples_);
        const double saved = mean(path_) - mean(flight_);
        const double break_even = saved > 0 ? std::ceil(mean(build_) / saved) : Bounds::infinity;
        return Json::Object{{"flights", flights_},
                            {"failed", failed_},
                            {"build_us", mean(build_) * 1e6},
                            {"work", mean(work_)},
                            {"bytes", mean(bytes_)},
                            {"sample_us", sample * 1e6},
                            {"samples_per_flight", mean(samples_)},
                            {"path_us", mean(path_) * 1e6},
                            {"flown_over_path", mean(length_)},
                            {"flown_over_path_p99", length_.percentile(99)},
                            {"stated_over_flown", mean(stated_)},
                            {"break_even_agents", break_even}};
    }

private:
    void measure_agent(const FlowField& field, const Vec3& start) {
        Stopwatch watch;
        const Path path = unwrap(query_.find_path(world_, start, field.goal()));
        const double path_seconds = watch.lap();
        const bool arrived = fly(field, start);
        const double flight_seconds = watch.lap();
        if (arrived != (path.status == PathStatus::found)) ++failed_;
        if (!arrived || !(path.length > 0)) return;
        double flown = 0;
        Vec3 at = start;
        for (const FlowSample& step : steps_) {
            flown += distance(at, step.waypoint);
            at = after(step);
        }
        ++flights_;
        path_.add(path_seconds);
        flight_.add(flight_seconds);
        samples_.add(static_cast<double>(steps_.size()));
        length_.add(flown / path.length);
        // In a world with areas or transitions, a cost is not a length.
        stated_.add(steps_.front().cost / (flown * path.cost / path.length));
    }

    static Vec3 after(const FlowSample& step) {
        return step.target == FlowTarget::transition ? step.transition_to : step.waypoint;
    }

    bool fly(const FlowField& field, Vec3 at) {
        constexpr std::size_t most_steps = 100'000;
        for (steps_.clear(); steps_.size() < most_steps; at = after(steps_.back())) {
            steps_.push_back(field.sample(at));
            if (steps_.back().status != PathStatus::found) return false;
            if (steps_.back().target == FlowTarget::goal) return true;
        }
        return false;
    }

    Snapshot world_;
    PointStream points_;
    Query query_;
    std::vector<FlowSample> steps_;
    std::uint64_t flights_ = 0;
    /// This counts the starts where the field and the path finder disagree on whether the goal can be reached.
    std::uint64_t failed_ = 0;
    Sample build_;
    Sample work_;
    Sample bytes_;
    Sample path_;
    Sample flight_;
    Sample samples_;
    Sample length_;
    Sample stated_;
};

Exit run_flow(const Arguments& arguments) {
    FlowRun run(open_world(arguments).snapshot(), arguments);
    for (std::uint64_t left = arguments.find<std::uint64_t>("goals").value_or(5); left > 0; --left) {
        run.measure_goal(arguments.find<std::uint64_t>("agents").value_or(200));
    }
    print_report(run.report(), arguments);
    return run.passed() ? Exit::yes : Exit::no;
}

}  // namespace

Command flow_benchmark() {
    const Options own{
        {.name = "goals", .type = Type::integer, .help = "How many fields to build (default: 5)", .range = {1, 1e6}},
        {.name = "agents", .type = Type::integer, .help = "How many fly each (default: 200)", .range = {1, 1e7}},
        seed_option(),
        json_option()};
    return {.name = "flow",
            .summary = "Times building and sampling flow fields, and compares their flights with paths.",
            .options = world_options() + own,
            .examples = {"navbench flow baked --agent drone",
                         "navbench flow baked --agent drone --goals 2 --agents 1000 --json"},
            .run = run_flow};
}

}  // namespace nav::tools

#include "nav/agents.h"

#include <ctime>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/world/world_options.h"
#include "nav/inspect.h"
#include "nav/spatial.h"
#include "navbench/benchmarks.h"
#include "navbench/point_stream.h"
#include "navbench/report.h"
#include "navbench/sample.h"

namespace nav::tools {
namespace {

constexpr double crowd_tick = 1.0 / 30;

/// Returns the processor time of one tick. On a busy machine a long tick is interrupted more often than a short one,
/// so wall time would skew their ratio.
double timed_tick(Crowd& crowd, const Snapshot& world) {
    const std::clock_t start = std::clock();
    unwrap(crowd.tick(world, crowd_tick));
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

struct CrowdSetup {
    /// How many different goals there are; 0 gives each agent its own.
    std::uint64_t goals = 0;
    Guide guide = Guide::path;
    double speed = 0;
    double seconds = 0;
    CrowdOptions options;
};

/// Flies one crowd until every journey has ended, and then the same again to time it without planning.
class CrowdRun {
    using Trip = std::pair<Vec3, JourneyQuery>;

public:
    CrowdRun(const Snapshot& world, const CrowdSetup& setup, PointStream points, std::size_t count)
        : world_(world), crowd_(unwrap(Crowd::create(world, setup.options))) {
        std::vector<Vec3> goals;
        std::vector<Trip> trips;
        while (flyers_.size() < count) {
            const Vec3 start = points.next();
            const bool new_goal = setup.goals == 0 || goals.size() < setup.goals;
            const Vec3 goal = new_goal ? points.next() : goals[flyers_.size() % goals.size()];
            if (!joined(start, goal)) continue;
            if (new_goal) goals.push_back(goal);
            flyers_.push_back({unwrap(crowd_.add({.position = start, .speed = setup.speed})), start, start});
            trips.emplace_back(start, JourneyQuery{.target = goal, .guide = setup.guide});
            unwrap(crowd_.go(flyers_.back().id, trips.back().second));
        }
        while (static_cast<double>(ticks_) * crowd_tick < setup.seconds && tick()) ++ticks_;
        for (Flyer& flyer : flyers_) end_stretch(flyer);
        check_stretches();
        time_steady_flight(setup, trips);
    }

    [[nodiscard]] std::size_t count_in(JourneyState state) const {
        return std::ranges::count(flyers_, state, [&](const Flyer& flyer) { return crowd_.agent(flyer.id)->state; });
    }
    [[nodiscard]] std::size_t strays() const { return std::ranges::count(flyers_, true, &Flyer::strayed); }
    [[nodiscard]] bool passed() const {
        return strays() == 0 && 100 * count_in(JourneyState::arrived) >= 99 * flyers_.size();
    }

    [[nodiscard]] Json json() const {
        const auto ms = [](std::optional<double> seconds) { return seconds ? Json(*seconds * 1e3) : Json(); };
        return Json::Object{{"agents", flyers_.size()},
                            {"arrived", count_in(JourneyState::arrived)},
                            {"stuck", count_in(JourneyState::stuck)},
                            {"left_free_space", strays()},
                            {"ticks", ticks_},
                            {"tick_ms", ms(busy_.mean())},
                            {"tick_p99_ms", ms(busy_.percentile(99))},
                            {"steady_tick_ms", ms(steady_.median())}};
    }

private:
    struct Flyer {
        AgentId id = 0;
        /// These are the ends of the straight stretch that the agent is flying.
        Vec3 from;
        Vec3 to;
        Vec3 heading;
        bool strayed = false;
    };

    struct Flown {
        Flyer* flyer;
        Vec3 from;
        Vec3 to;
    };

    bool joined(const Vec3& start, const Vec3& goal) {
        const bool found = unwrap(reachable(world_, start, {&goal, 1}, 0)).front() == PathStatus::found;
        misses_ = found ? 0 : misses_ + 1;
        if (misses_ > 100'000) fail("too few random starts reach their goals; try another --seed");
        return found;
    }

    /// Returns whether any agent is still flying or waiting.
    bool tick() {
        const double seconds = timed_tick(crowd_, world_);
        std::size_t flying = 0;
        std::size_t waiting = 0;
        for (Flyer& flyer : flyers_) {
            const AgentView& view = *crowd_.agent(flyer.id);
            if (view.speed > 0 && distance(view.heading, flyer.heading) > 1e-9) {
                end_stretch(flyer);
                flyer.heading = view.heading;
            }
            flyer.to = view.position;
            if (view.action != nullptr) {
                end_stretch(flyer);
                flyer.from = flyer.to = view.action->transition.to;
                crowd_.complete(*view.action);
            }
            flying += view.should_move() ? 1 : 0;
            waiting += view.state == JourneyState::waiting ? 1 : 0;
        }
        // Ticks count only while half of the agents are active, since the cheap last ticks would lower the mean.
        if (2 * (flying + waiting) >= flyers_.size()) busy_.add(seconds);
        if (flown_.size() > 1'000'000) check_stretches();
        return flying + waiting > 0;
    }

    /// Times the same trips without planning. Every agent gets its guide in a first tick, which has no budget and is
    /// not timed.
    void time_steady_flight(CrowdSetup setup, const std::vector<Trip>& trips) {
        setup.options.work_per_tick = 0;
        Crowd crowd = unwrap(Crowd::create(world_, setup.options));
        for (const auto& [start, query] : trips) {
            unwrap(crowd.go(unwrap(crowd.add({.position = start, .speed = setup.speed})), query));
        }
        std::size_t ended = 0;
        for (std::uint64_t tick = 0; tick <= ticks_ && 2 * ended <= trips.size(); ++tick) {
            const double seconds = timed_tick(crowd, world_);
            if (tick > 0) steady_.add(seconds);
            for (const AgentEvent& event : crowd.events()) {
                ended += event.kind == AgentEvent::Kind::arrived ? 1 : 0;
                if (event.kind != AgentEvent::Kind::action_pending) continue;
                crowd.complete(*crowd.agent(event.journey.agent)->action);
            }
        }
    }

    void end_stretch(Flyer& flyer) { flown_.push_back({&flyer, std::exchange(flyer.from, flyer.to), flyer.to}); }

    /// Verifies what was flown voxel by voxel, without the rays and boxes that steering relies on.
    void check_stretches() {
        Path stretch;
        for (const Flown& flown : flown_) {
            stretch.points = {flown.from, flown.to};
            if (unwrap(verify(world_, stretch, {.collision = false}))) flown.flyer->strayed = true;
        }
        flown_.clear();
    }

    Snapshot world_;
    Crowd crowd_;
    std::size_t misses_ = 0;
    std::vector<Flyer> flyers_;
    std::vector<Flown> flown_;
    std::uint64_t ticks_ = 0;
    Sample busy_;
    Sample steady_;
};

std::vector<std::size_t> crowd_sizes(const Arguments& arguments) {
    std::vector<std::size_t> sizes;
    for (const std::string& word :
         arguments.find<std::vector<std::string>>("count").value_or(std::vector<std::string>{"1000"})) {
        const bool digits = word.size() <= 7 && word.find_first_not_of("0123456789") == std::string::npos;
        sizes.push_back(digits && !word.empty() ? std::stoul(word) : 0);
        if (sizes.back() == 0 || sizes.back() > 1'000'000) {
            fail("--count: expected whole numbers from 1 to 1000000, not {}", excerpt(word));
        }
    }
    return sizes;
}

Exit run_agents(const Arguments& arguments) {
    const std::vector<std::size_t> sizes = crowd_sizes(arguments);
    const Snapshot world = open_world(arguments).snapshot();
    const bool fields = arguments.find<std::string>("guide") == "flow_field";
    CrowdSetup setup{.goals = arguments.find<std::uint64_t>("goals").value_or(fields ? 5 : 0),
                     .guide = fields ? Guide::flow_field : Guide::path,
                     .speed = arguments.find<double>("speed").value_or(20 * world.agent().voxel_size),
                     .seconds = arguments.find<double>("seconds").value_or(600)};
    setup.options.work_per_tick = arguments.find<std::uint64_t>("work").value_or(setup.options.work_per_tick);
    setup.options.reactions_per_tick =
        arguments.find<std::uint64_t>("reactions").value_or(setup.options.reactions_per_tick);
    Json::Array runs;
    bool passed = true;
    for (const std::size_t size : sizes) {
        const CrowdRun run(world, setup, PointStream(world, arguments), size);
        passed = passed && run.passed();
        runs.push_back(run.json());
    }
    print_report(Json::Object{{"runs", std::move(runs)}}, arguments);
    return passed ? Exit::yes : Exit::no;
}

}  // namespace

Command agents_benchmark() {
    const Options own{
        {.name = "count", .type = Type::names, .value_name = "N,M", .help = "The sizes of the crowds (default: 1000)"},
        {.name = "guide",
         .type = Type::text,
         .help = "What guides them (default: path)",
         .choices = {"path", "flow_field"}},
        {.name = "goals",
         .type = Type::integer,
         .help = "How many goals they share (default: one each, or 5 with flow fields)",
         .range = {1, 1e6}},
        {.name = "speed", .type = Type::number, .help = "In units a second (default: 20 voxels)", .range = positive},
        {.name = "seconds",
         .type = Type::number,
         .help = "The most simulated time (default: 600)",
         .range = {0, 1e6, true}},
        {.name = "work", .type = Type::integer, .help = "The planning budget of a tick; 0 means no limit"},
        {.name = "reactions", .type = Type::integer, .help = "How many react to neighbours in a tick; 0 means all"},
        seed_option(),
        json_option()};
    return {.name = "agents",
            .summary = "Flies crowds to random goals, checks where they went, and times their ticks.",
            .options = world_options() + own,
            .examples = {"navbench agents baked --agent drone --count 1000,10000",
                         "navbench agents baked --agent drone --guide flow_field --json"},
            .run = run_agents};
}

}  // namespace nav::tools

#include "base/split_mix.h"
#include "bench-peers/harness/comparisons.h"
#include "bench-peers/harness/system.h"
#include "bench-peers/peers/peers.h"
#include "common/failure.h"
#include "nav/agents.h"
#include "navbench/sample.h"

namespace nav::peers {
namespace {

/// Puts one body in each cube of a grid. They fly diagonally in all directions, so the density stays about even.
CrowdCase crossing(const std::array<int, 3>& cubes) {
    constexpr double spacing = 2;
    detail::SplitMix random(18);
    CrowdCase made{{spacing * cubes[0], spacing * cubes[1], spacing * cubes[2]}, {}};
    for (int number = 0; number < cubes[0] * cubes[1] * cubes[2]; ++number) {
        const std::array cube{number % cubes[0], number / cubes[0] % cubes[1], number / cubes[0] / cubes[1]};
        auto& [start, goal] = made.trips.emplace_back();
        for (std::size_t axis = 0; axis < 3; ++axis) {
            start[axis] = spacing * (cube[axis] + (cubes[axis] == 1 ? 0.5 : 0.25 + 0.5 * random.next()));
            // Each goal is 10 units off along each axis, either way where there is room.
            const double shift = cubes[axis] == 1 ? 0 : (random.next() < 0.5 ? -10 : 10);
            const bool fits = start[axis] + shift > 0 && start[axis] + shift < made.size[axis];
            goal[axis] = start[axis] + (fits ? shift : -shift);
        }
    }
    return made;
}

CrowdTick our_crowd(const CrowdCase& given) {
    const auto as_vector = [](const Point& point) { return Vec3{point[0], point[1], point[2]}; };
    const ChunkSettings box{"box", {.radius = CrowdCase::radius}, {{{}, as_vector(given.size)}}};
    const BakedChunk baked = tools::unwrap(bake_chunk(box, std::span<const Triangle>()));
    const Snapshot world = world_of(box.agent, baked);
    const auto crowd =
        std::make_shared<Crowd>(tools::unwrap(Crowd::create(world, {.work_per_tick = 0, .solid = true})));
    std::vector<AgentId> ids;
    for (const auto& [start, goal] : given.trips) {
        ids.push_back(tools::unwrap(crowd->add(
            {.position = as_vector(start), .speed = CrowdCase::speed, .acceleration = CrowdCase::acceleration})));
        tools::unwrap(crowd->go(ids.back(), {.target = as_vector(goal)}));
    }
    return {[crowd, world] { tools::unwrap(crowd->tick(world, CrowdCase::step)); },
            [crowd, ids](std::size_t agent) {
                const Vec3& at = crowd->agent(ids[agent])->position;
                return Point{at.x, at.y, at.z};
            }};
}

/// Returns how far the bodies have come on the level, on average. It shows that each crowd did the same work.
double mean_advance(const CrowdCase& given, const CrowdTick& crowd) {
    tools::Sample advances;
    for (std::size_t agent = 0; agent < given.trips.size(); ++agent) {
        const Point& start = given.trips[agent][0];
        const Point at = crowd.position_of(agent);
        advances.add(length(Vec3{at[0] - start[0], 0, at[2] - start[2]}));
    }
    return advances.mean().value_or(0);
}

}  // namespace

void compare_crowds(Report& report) {
    constexpr int ticks = 120;
    constexpr int setting_off = 30;
    const CrowdCase flat = crossing({32, 1, 32});
    const std::array crowds{detour_crowd(flat), our_crowd(flat), our_crowd(crossing({10, 10, 10})),
                            our_crowd(crossing({25, 20, 20}))};
    std::array<tools::Sample, crowds.size()> samples;
    for (int tick = 0; tick < ticks; ++tick) {
        for (std::size_t i = 0; i < crowds.size(); ++i) {
            const double seconds = seconds_of(crowds[i].run);
            if (tick >= setting_off) samples[i].add(seconds * 1e3);
        }
    }
    const auto median = [&](std::size_t crowd) { return samples[crowd].median().value_or(0); };
    report.add_row("crowds", {{"map", "empty box"},
                              {"detour_ms", median(0)},
                              {"flat_ms", median(1)},
                              {"cube_ms", median(2)},
                              {"tenfold_ms", median(3)},
                              {"detour_advance", mean_advance(flat, crowds[0])},
                              {"flat_advance", mean_advance(flat, crowds[1])},
                              {"flat_ratio", median(0) / median(1)},
                              {"cube_ratio", median(0) / median(2)},
                              {"tenfold_ratio", median(3) / median(2)}});
}

}  // namespace nav::peers

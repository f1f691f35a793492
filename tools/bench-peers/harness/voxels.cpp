#include "bench-peers/harness/comparisons.h"
#include "bench-peers/harness/system.h"
#include "bench-peers/peers/peers.h"
#include "common/failure.h"
#include "nav/inspect.h"
#include "nav/spatial.h"

namespace nav::peers {

void compare_rays(const Map& map, Report& report) {
    constexpr std::uint32_t count = 40'000;
    constexpr std::uint32_t turn_length = 4000;
    const std::vector<Vec3> points = tools::unwrap(random_points(map.world, {.count = 2 * count, .seed = 1})).points;
    if (points.empty()) tools::fail("{}: has no free space", map.name);
    std::vector<Point> their_points;
    their_points.reserve(points.size());
    for (const Vec3& point : points) their_points.push_back(map.in_grid(point));
    const OctoMap octomap = build_octomap(map.blocked);

    double ours = 0;
    double theirs = 0;
    std::uint64_t hits = 0;
    std::uint64_t their_hits = 0;
    for (std::uint32_t first = 0; first < count; first += turn_length) {
        ours += seconds_of([&] {
            for (std::uint32_t i = first; i < first + turn_length; ++i) {
                hits += raycast(map.world, points[i], points[count + i])->hit() ? 1 : 0;
            }
        });
        theirs += seconds_of([&] {
            for (std::uint32_t i = first; i < first + turn_length; ++i) {
                their_hits += octomap.hits(their_points[i], their_points[count + i]) ? 1 : 0;
            }
        });
    }
    report.add_row("rays", {{"map", map.name},
                            {"rays", count},
                            {"hits", hits},
                            {"their_hits", their_hits},
                            {"per_second", count / ours},
                            {"their_per_second", count / theirs},
                            {"ratio", theirs / ours}});
}

void compare_sizes(const Map& map, Report& report) {
    const OctoMap octomap = build_octomap(map.blocked);
    const std::size_t mask_bytes = openvdb_mask_bytes(map.blocked);
    const std::size_t resident = report_memory(map.world).total.resident_bytes;
    const auto over = [](std::size_t ours, std::size_t theirs) {
        return static_cast<double>(ours) / static_cast<double>(theirs);
    };
    report.add_row("sizes", {{"map", map.name},
                             {"resident", resident},
                             {"octomap_resident", octomap.resident_bytes},
                             {"resident_ratio", over(resident, octomap.resident_bytes)},
                             {"file", map.file_bytes},
                             {"openvdb_file", mask_bytes},
                             {"openvdb_ratio", over(map.file_bytes, mask_bytes)},
                             {"octomap_file", octomap.file_bytes},
                             {"octomap_ratio", over(map.file_bytes, octomap.file_bytes)}});
}

}  // namespace nav::peers

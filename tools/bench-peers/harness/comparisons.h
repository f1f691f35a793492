#pragma once

#include "bench-peers/harness/maps.h"
#include "bench-peers/harness/report.h"

// Each function adds one map's row to the table of its name. Times are processor time, except those of processes.

namespace nav::peers {

// These run on a map, with an even sample of `count` of its scenarios.
void compare_ompl(const Map& map, std::size_t count, Report& report);
void compare_lazy_theta(const Map& map, std::size_t count, Report& report);
void measure_lengths(const Map& map, std::size_t count, Report& report);
/// Sets the default paths beside the shortest that any setting which keeps to free voxels finds, in either direction.
void compare_best_setting(const Map& map, std::size_t count, Report& report);
void measure_allocations(const Map& map, std::size_t count, Report& report);

// These run on a voxel map.
void compare_rays(const Map& map, Report& report);
void compare_sizes(const Map& map, Report& report);

/// Sets ticks of solid crowds beside DetourCrowd's. It needs no map.
void compare_crowds(Report& report);

/// Sets a walker's bake, paths and memory beside those of Recast and Detour, on a level that has
/// scenarios/walk-NAME.scen.
void compare_walking(const std::filesystem::path& data, const std::string& name, std::size_t rounds, Report& report);

/// A level at one resolution.
struct BakeCase {
    std::string label;
    std::filesystem::path file;
    const Level& level;
    ChunkSettings settings;
    /// Timings are the medians of this many rounds.
    std::size_t rounds = 1;
};
void compare_recast(const BakeCase& bake, Report& report);
void measure_loading(const BakeCase& bake, Report& report);
void measure_scaling(const BakeCase& bake, Report& report);

// These measure the whole navbake program.
void measure_stages(const BakeCase& bake, const std::string& navbake, Report& report);
void measure_threads(const std::filesystem::path& manifest, const std::string& navbake, std::size_t rounds,
                     Report& report);

}  // namespace nav::peers

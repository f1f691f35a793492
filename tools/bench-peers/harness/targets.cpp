#include "bench-peers/harness/targets.h"

namespace nav::peers {

void add_measures(Report& report) {
    using enum Report::Over;
    report.add_measure("Median path time, OMPL's best over ours", "ompl", "median_ratio", geometric_mean, at_least(5));
    report.add_measure("Median path time, OMPL's best over ours", "ompl", "median_ratio", least, above(1));
    report.add_measure("p99 path time, OMPL's best over ours", "ompl", "p99_ratio", geometric_mean, at_least(4));
    report.add_measure("p99 path time, OMPL's best over ours", "ompl", "p99_ratio", least, above(1));
    report.add_measure("Median path time, Lazy Theta*'s over ours", "lazy_theta", "median_ratio", geometric_mean);
    report.add_measure("Mean path length over the reference", "lengths", "mean", most, at_most(0.945));
    report.add_measure("p99 path length over the reference", "lengths", "p99", most, at_most(1));
    report.add_measure("Mean path length over our best setting's", "best", "mean", most, at_most(1.003));
    report.add_measure("p99 path length over our best setting's", "best", "p99", most, at_most(1.03));
    report.add_measure("Recast's rasteriser over our voxelising", "recast", "voxelise_ratio", geometric_mean,
                       at_least(4));
    report.add_measure("Recast's rasteriser over our whole build", "recast", "build_ratio", geometric_mean,
                       at_least(2));
    report.add_measure("Recast's rasteriser over our whole build", "recast", "build_ratio", least, above(1));
    report.add_measure("Bake time, one thread's over eight's", "threads", "ratio", least, at_least(1.7));
    report.add_measure("Serial share of that bake", "threads", "serial_share", most, at_most(0.05));
    report.add_measure("Ray time, OctoMap's over ours", "rays", "ratio", geometric_mean, at_least(30));
    report.add_measure("Resident bytes over OctoMap's", "sizes", "resident_ratio", most, at_most(0.5));
    report.add_measure("Chunk file over OpenVDB's MaskGrid", "sizes", "openvdb_ratio", most, at_most(1));
    report.add_measure("Chunk file over OctoMap's .bt", "sizes", "octomap_ratio", most);
    report.add_measure("Loading over building", "loading", "ratio", geometric_mean, at_most(1.0 / 3));
    report.add_measure("Loading over building", "loading", "ratio", most);
    report.add_measure("Time for ten times the triangles", "more_triangles", "time_ratio", most, at_most(12));
    report.add_measure("Memory for ten times the triangles", "more_triangles", "memory_ratio", most, at_most(12));
    report.add_measure("Time for ten times the area", "more_area", "time_ratio", most, at_most(12));
    report.add_measure("Memory for ten times the area", "more_area", "memory_ratio", most, at_most(12));
    report.add_measure("Warm queries' allocations besides results", "allocations", "besides_results", most, at_most(0));
    report.add_measure("DetourCrowd's tick over ours, in one layer", "crowds", "flat_ratio", least, at_least(1));
    report.add_measure("DetourCrowd's tick over ours in a cube", "crowds", "cube_ratio", least, at_least(1));
    report.add_measure("Tick for ten times the solid bodies", "crowds", "tenfold_ratio", most, at_most(12));
    report.add_measure("Recast's whole build over a walker's bake", "walking", "bake_ratio", least, at_least(1));
    report.add_measure("A walker's median path time over Detour's", "walking", "time_ratio", most, at_most(2));
    report.add_measure("A walker's mean path length over the reference", "walking", "length", most, at_most(1));
    report.add_measure("A walker's resident bytes over Detour's", "walking", "memory_ratio", most);
    report.add_measure("Import's share of navbake", "stages", "import_share", most);
    report.add_measure("Compressing and writing's share of navbake", "stages", "write_share", most);
}

}  // namespace nav::peers

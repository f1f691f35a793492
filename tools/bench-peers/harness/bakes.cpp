#include "bench-peers/harness/comparisons.h"
#include "bench-peers/harness/heap.h"
#include "bench-peers/harness/system.h"
#include "bench-peers/peers/peers.h"
#include "format/chunk.h"
#include "nav/inspect.h"
#include "navbench/sample.h"

namespace nav::peers {
namespace {

/// Milliseconds of our stages, over some rounds.
struct BakeTimes {
    tools::Sample voxelise;
    /// The time to searchable data covers voxelising, building the tiles and linking them into a world. No file is made
    /// for that.
    tools::Sample build;
    tools::Sample encode;
    /// This is the time from a chunk file's bytes to searchable data.
    tools::Sample load;

    void add_round(const ChunkSettings& settings, std::span<const Triangle> triangles) {
        detail::Workers workers(1);
        detail::ChunkBake bake;
        const double whole = seconds_of([&] { bake = detail::bake_triangles(settings, triangles, workers); });
        std::optional<Snapshot> world;
        const double loading = seconds_of([&] { world = world_of(settings.agent, bake.baked); });
        detail::Chunk chunk;
        const double decoding = seconds_of([&] { chunk = detail::decode_chunk(bake.baked.chunk, "chunk"); });

        // The baker clocks its stages by the wall, so they only share out the processor time.
        const detail::ChunkStats& stats = bake.stats;
        const double scale = 1e3 * whole / (stats.voxelise_seconds + stats.build_seconds + stats.encode_seconds);
        voxelise.add(stats.voxelise_seconds * scale);
        build.add((stats.voxelise_seconds + stats.build_seconds) * scale + 1e3 * std::max(0.0, loading - decoding));
        encode.add(stats.encode_seconds * scale);
        load.add(1e3 * loading);
    }
};

double median_of(const tools::Sample& sample) {
    return sample.median().value();
}

BakeTimes time_bakes(const BakeCase& bake) {
    BakeTimes times;
    for (std::size_t round = 0; round < bake.rounds; ++round) times.add_round(bake.settings, bake.level.triangles);
    return times;
}

struct BakeInput {
    ChunkSettings settings;
    std::vector<Triangle> triangles;
};

/// Returns the same surface, with each triangle cut into nine of its own shape and one of those halved.
BakeInput with_ten_times_the_triangles(const BakeCase& bake) {
    BakeInput finer{bake.settings};
    for (const Triangle& whole : bake.level.triangles) {
        const auto at = [&](int i, int j) {
            return whole.a + (whole.b - whole.a) * i / 3 + (whole.c - whole.a) * j / 3;
        };
        for (int i = 0; i < 3; ++i) {
            for (int j = 0; i + j < 3; ++j) {
                finer.triangles.push_back({at(i, j), at(i + 1, j), at(i, j + 1)});
                if (i + j < 2) finer.triangles.push_back({at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
            }
        }
        const Triangle last = finer.triangles.back();
        finer.triangles.back().c = (last.b + last.c) / 2;
        finer.triangles.push_back({last.a, (last.b + last.c) / 2, last.c});
    }
    return finer;
}

/// Lays out five by two copies in one chunk, whole tiles apart, so that each is the same work as the original.
BakeInput with_ten_times_the_area(const BakeCase& bake) {
    const Bounds& bounds = bake.level.bounds;
    const double tile = detail::tile_size * bake.settings.agent.voxel_size;
    const auto pitch = [&](int axis) { return (std::ceil((bounds.max[axis] - bounds.min[axis]) / tile) + 1) * tile; };
    BakeInput wider{{bake.settings.sublevel, bake.settings.agent}};
    for (int column = 0; column < 5; ++column) {
        for (int row = 0; row < 2; ++row) {
            const Vec3 by{column * pitch(0), 0, row * pitch(2)};
            wider.settings.volumes.push_back({bounds.min + by, bounds.max + by});
            for (const Triangle& t : bake.level.triangles) wider.triangles.push_back({t.a + by, t.b + by, t.c + by});
        }
    }
    return wider;
}

void add_growth(const BakeCase& bake, const std::string& table, const BakeInput& large, Report& report) {
    detail::Workers workers(1);
    const BakeInput plain{bake.settings, bake.level.triangles};
    const std::array inputs{&plain, &large};
    std::array<tools::Sample, 2> times;
    std::array<double, 2> peak{};
    std::array<double, 2> resident{};
    // The first round counts memory, which takes time of its own.
    for (std::size_t round = 0; round <= bake.rounds; ++round) {
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            BakedChunk baked;
            const auto run = [&] {
                baked = detail::bake_triangles(inputs[i]->settings, inputs[i]->triangles, workers).baked;
            };
            if (round > 0) {
                times[i].add(1e3 * seconds_of(run));
                continue;
            }
            peak[i] = static_cast<double>(heap_use_of(run).peak_bytes);
            resident[i] = static_cast<double>(report_memory(world_of(bake.settings.agent, baked)).total.resident_bytes);
        }
    }
    report.add_row(table, {{"map", bake.label},
                           {"bake_ms", median_of(times[0])},
                           {"tenfold_ms", median_of(times[1])},
                           {"time_ratio", median_of(times[1]) / median_of(times[0])},
                           {"peak_bytes", peak[0]},
                           {"peak_ratio", peak[1] / peak[0]},
                           {"resident_ratio", resident[1] / resident[0]},
                           {"memory_ratio", std::max(peak[1] / peak[0], resident[1] / resident[0])}});
}

}  // namespace

void compare_recast(const BakeCase& bake, Report& report) {
    BakeTimes ours;
    tools::Sample theirs;
    for (std::size_t round = 0; round < bake.rounds; ++round) {
        ours.add_round(bake.settings, bake.level.triangles);
        theirs.add(1e3 * recast_seconds(bake.level.mesh, bake.settings.agent.voxel_size));
    }
    report.add_row("recast", {{"map", bake.label},
                              {"their_ms", median_of(theirs)},
                              {"voxelise_ms", median_of(ours.voxelise)},
                              {"voxelise_ratio", median_of(theirs) / median_of(ours.voxelise)},
                              {"build_ms", median_of(ours.build)},
                              {"build_ratio", median_of(theirs) / median_of(ours.build)},
                              {"encode_ms", median_of(ours.encode)}});
}

void measure_loading(const BakeCase& bake, Report& report) {
    const BakeTimes times = time_bakes(bake);
    report.add_row("loading", {{"map", bake.label},
                               {"load_ms", median_of(times.load)},
                               {"build_ms", median_of(times.build)},
                               {"ratio", median_of(times.load) / median_of(times.build)}});
}

void measure_scaling(const BakeCase& bake, Report& report) {
    add_growth(bake, "more_triangles", with_ten_times_the_triangles(bake), report);
    add_growth(bake, "more_area", with_ten_times_the_area(bake), report);
}

}  // namespace nav::peers

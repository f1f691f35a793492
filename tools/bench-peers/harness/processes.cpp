#include "authoring/text/text.h"
#include "bench-peers/harness/comparisons.h"
#include "bench-peers/harness/system.h"

namespace nav::peers {
namespace {

struct NavbakeRun {
    ProcessSeconds seconds{Bounds::infinity};
    tools::Json stages;

    [[nodiscard]] double stage(std::string_view name) const { return stages.find(name)->number().value(); }
};

/// Bakes into an empty folder, and keeps the faster of that run and `best`. Wall time only ever gains from noise.
void keep_fastest(std::vector<std::string> command, int threads, NavbakeRun& best) {
    const ScratchFolder scratch;
    const std::filesystem::path output = scratch.path() / "report.json";
    command.insert(command.end(),
                   {"-o", (scratch.path() / "baked").string(), "--threads", std::to_string(threads), "--json"});
    const ProcessSeconds seconds = run_process(command, output);
    if (seconds.wall < best.seconds.wall)
        best = {seconds, *tools::Json::parse(detail::read_text(output)).find("seconds")};
}

void add_stages(const std::string& label, const NavbakeRun& run, Report& report) {
    report.add_row("stages", {{"map", label},
                              {"process_ms", 1e3 * run.seconds.wall},
                              {"processor_ms", 1e3 * run.seconds.processor},
                              {"import_ms", 1e3 * run.stage("import")},
                              {"voxelise_ms", 1e3 * run.stage("voxelise")},
                              {"build_ms", 1e3 * run.stage("build")},
                              {"write_ms", 1e3 * run.stage("write")},
                              {"import_share", run.stage("import") / run.seconds.wall},
                              {"write_share", run.stage("write") / run.seconds.wall}});
}

}  // namespace

void measure_stages(const BakeCase& bake, const std::string& navbake, Report& report) {
    NavbakeRun best;
    for (std::size_t round = 0; round < bake.rounds; ++round) {
        keep_fastest({navbake, bake.file.string(), "--radius", tools::Json(bake.settings.agent.radius).dump()}, 1,
                     best);
    }
    add_stages(bake.label, best, report);
}

void measure_threads(const std::filesystem::path& manifest, const std::string& navbake, std::size_t rounds,
                     Report& report) {
    constexpr int many = 8;
    NavbakeRun alone;
    NavbakeRun together;
    for (std::size_t round = 0; round < rounds; ++round) {
        keep_fastest({navbake, manifest.string()}, many, together);
        keep_fastest({navbake, manifest.string()}, 1, alone);
    }
    const double cores = std::min(usable_cores(), many);
    const double ratio = alone.seconds.wall / together.seconds.wall;
    // Amdahl's law solved for the serial share, after Karp and Flatt (1990). It counts every loss as serial work.
    const double serial = cores > 1 ? std::clamp((cores / ratio - 1) / (cores - 1), 0.0, 1.0) : 1;
    report.add_row("threads", {{"map", "8 x 8"},
                               {"cores", cores},
                               {"one_s", alone.seconds.wall},
                               {"eight_s", together.seconds.wall},
                               {"ratio", ratio},
                               {"cores_busy", together.seconds.processor / together.seconds.wall},
                               {"serial_share", serial},
                               {"bound_on_eight_cores", 1 / (serial + (1 - serial) / many)}});
    add_stages("8 x 8", alone, report);
}

}  // namespace nav::peers

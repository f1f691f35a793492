#include "bench-peers/harness/comparisons.h"
#include "bench-peers/harness/targets.h"
#include "common/arguments/command_line.h"
#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "common/platform/files.h"
#include "platform/files.h"

namespace nav::peers {
namespace {

using Names = std::vector<std::string>;
using tools::Type;

Names all_rows() {
    return {"ompl",   "lazy-theta", "lengths", "best",   "allocations", "rays",   "sizes",
            "recast", "loading",    "scaling", "stages", "threads",     "crowds", "walking"};
}

Names usual_maps() {
    return {"Complex", "A1", "BC1", "DA1", "dungeon", "zdm2", "pandora"};
}

class Comparison {
public:
    explicit Comparison(const tools::Arguments& arguments)
        : arguments_(arguments),
          data_(arguments.get<std::string>("data")),
          rows_(arguments.find<Names>("rows").value_or(all_rows())),
          navbake_(arguments.find<std::string>("navbake").value_or(
              (tools::own_program_path().value_or("").parent_path() / "navbake").string())) {}

    Report run() && {
        const Names maps = arguments_.find<Names>("maps").value_or(usual_maps());
        // A missing input is reported now, and not after minutes of measuring.
        for (const std::string& name : maps) is_voxel_map_name(data_, name);
        if (wants({"threads"}) && !arguments_.has("grid")) {
            tools::fail("the row 'threads' needs --grid; give it, or leave the row out with --rows");
        }
        if (wants({"stages", "threads"}) && detail::path_kind(navbake_) != detail::PathKind::file) {
            tools::fail("{}: no such file; give --navbake", navbake_);
        }

        for (const std::string& name : maps) {
            const bool is_voxel_map = is_voxel_map_name(data_, name);
            if (wants({"ompl", "lazy-theta", "lengths", "best", "allocations"}) ||
                (is_voxel_map && wants({"rays", "sizes"}))) {
                run_map(read_map(data_, name), is_voxel_map);
            }
            if (!is_voxel_map && wants({"recast", "loading", "scaling", "stages"})) run_level(name);
        }
        for (const std::string& folder : arguments_.find<Names>("scene").value_or(Names())) {
            if (!arguments_.has("maps") && starts("ompl", folder))
                compare_ompl(read_scene(folder), number("scenarios", 100), report_);
        }
        for (const std::string name : {"dungeon", "undulating", "zdm2"}) {
            if (starts("walking", name)) compare_walking(data_, name, number("rounds", 3), report_);
        }
        if (starts("crowds", "empty box")) compare_crowds(report_);
        if (starts("threads", "8 x 8")) {
            measure_threads(std::filesystem::path(arguments_.get<std::string>("grid")) / "tiles.toml", navbake_,
                            number("rounds", 2), report_);
        }
        if (report_.empty()) tools::fail("none of those rows is measured on those maps");
        add_measures(report_);
        return std::move(report_);
    }

private:
    [[nodiscard]] bool wants(const Names& rows) const { return std::ranges::find_first_of(rows_, rows) != rows_.end(); }

    /// Returns whether the row is wanted and, if it is, prints that it is under way.
    [[nodiscard]] bool starts(const std::string& row, const std::string& map) const {
        if (wants({row})) tools::print_note(fmt::format("{}: {}", map, row));
        return wants({row});
    }

    [[nodiscard]] std::size_t number(std::string_view option, std::uint64_t usual) const {
        return arguments_.find<std::uint64_t>(option).value_or(usual);
    }

    void run_map(const Map& map, bool is_voxel_map) {
        if (starts("ompl", map.name)) compare_ompl(map, number("scenarios", 300), report_);
        if (starts("lazy-theta", map.name)) compare_lazy_theta(map, number("scenarios", 100), report_);
        if (starts("lengths", map.name)) measure_lengths(map, number("scenarios", map.scenarios.size()), report_);
        if (!is_voxel_map && starts("best", map.name)) compare_best_setting(map, number("scenarios", 300), report_);
        if (starts("allocations", map.name)) measure_allocations(map, number("scenarios", 300), report_);
        if (!is_voxel_map) return;
        if ((map.name == "A1" || arguments_.has("maps")) && starts("rays", map.name)) compare_rays(map, report_);
        if (starts("sizes", map.name)) compare_sizes(map, report_);
    }

    void run_level(const std::string& name) {
        const std::filesystem::path file = level_path(data_, name);
        const Level level = read_level(file);
        std::vector<std::size_t> resolutions{512, 2048};
        if (arguments_.has("resolution")) resolutions = {number("resolution", 0)};
        for (const std::size_t voxels : resolutions) {
            const BakeCase bake{fmt::format("{} at {}", name, voxels), file, level,
                                settings_at(level.bounds, static_cast<int>(voxels)), number("rounds", 3)};
            if (starts("recast", bake.label)) compare_recast(bake, report_);
            if (starts("loading", bake.label)) measure_loading(bake, report_);
            if (voxels == resolutions.front() && starts("scaling", bake.label)) measure_scaling(bake, report_);
            if (starts("stages", bake.label)) measure_stages(bake, navbake_, report_);
        }
    }

    const tools::Arguments& arguments_;
    std::filesystem::path data_;
    Names rows_;
    std::string navbake_;
    Report report_;
};

tools::Exit run_comparison(const tools::Arguments& arguments) {
    const Report report = Comparison(arguments).run();
    if (arguments.flag("json")) {
        tools::print_json(report.json());
    } else {
        report.print();
    }
    return tools::Exit::yes;
}

tools::Command comparison_program() {
    const tools::Options options{
        {.name = "data",
         .type = Type::text,
         .value_name = "DIR",
         .help = "Holds voxel/, levels/ and scenarios/",
         .required = true},
        {.name = "grid",
         .type = Type::text,
         .value_name = "DIR",
         .help = "What 'make-scene.py grid' wrote, for 'threads'"},
        {.name = "scene",
         .type = Type::texts,
         .value_name = "DIR",
         .help = "A scene of 'make-scene.py', for 'ompl' on the usual maps; give it once for each"},
        {.name = "navbake", .type = Type::text, .value_name = "FILE", .help = "Default: the one beside this program"},
        {.name = "rows",
         .type = Type::names,
         .help = "Only some of: " + tools::join(all_rows()),
         .choices = all_rows()},
        {.name = "maps",
         .type = Type::names,
         .help = "Any maps or levels of the data. Default: " + tools::join(usual_maps())},
        {.name = "scenarios",
         .type = Type::integer,
         .help = "An even sample of each map's. Default: 300, but 100 for 'lazy-theta' and all for 'lengths'",
         .range = {.min = 1}},
        {.name = "resolution",
         .type = Type::integer,
         .help = "Voxels along a baked level's longest side. Default: 512 and 2048",
         .range = {.min = 16, .max = 8000}},
        {.name = "rounds",
         .type = Type::integer,
         .help = "How often to time each bake. Default: 3, but 2 for 'threads'",
         .range = {.min = 1}},
        tools::json_option(),
    };
    return {.name = "bench-peers",
            .summary = "Measures this library beside OMPL, Recast, OpenVDB and OctoMap. A missed target is no failure.",
            .options = options,
            .examples = {"scripts/bench-peers.sh --json",
                         "scripts/bench-peers.sh --rows ompl,lengths --maps A1,zdm2 --scenarios 50"},
            .run = run_comparison};
}

}  // namespace
}  // namespace nav::peers

int main(int argc, char** argv) {
    return nav::tools::run_program(nav::peers::comparison_program(), argc, argv);
}

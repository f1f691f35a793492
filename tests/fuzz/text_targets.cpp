// Where a target has several readers, the first byte of an input picks one. A form feed parts two files.

#include <cstdio>
#include <memory>

#include "authoring/bake/world_baker.h"
#include "authoring/manifest/manifest.h"
#include "authoring/text/text.h"
#include "authoring/text/toml_value.h"
#include "authoring/text/value_limits.h"
#include "base/failure.h"
#include "common/entities/entity_csv.h"
#include "common/entities/entity_file.h"
#include "common/failure.h"
#include "common/input/scenarios.h"
#include "common/json/json_file.h"
#include "fuzz/targets.h"
#include "fuzz/text_world.h"
#include "geometry/distance.h"
#include "navbench/baseline.h"
#include "navmem/figures.h"
#include "navquery/batch/input_lines.h"
#include "navquery/batch/request.h"
#include "navquery/simulate/trace.h"
#include "navquery/view/search_replay.h"
#include "navquery/view/simulation_replay.h"
#include "platform/paths.h"

namespace nav::fuzz {
namespace {

using tools::Json;

/// Removes the text up to `mark`, and the mark, from `bytes`.
std::string_view take_until(char mark, std::string_view& bytes) {
    const std::string_view taken = bytes.substr(0, bytes.find(mark));
    bytes.remove_prefix(std::min(taken.size() + 1, bytes.size()));
    return taken;
}

char take_choice(std::string_view& bytes) {
    const char choice = bytes.empty() ? '\0' : bytes.front();
    bytes.remove_prefix(bytes.empty() ? 0 : 1);
    return choice;
}

std::filesystem::path confined_toml(std::string_view name, std::string_view bytes) {
    std::filesystem::path file = project_file(name, bytes);
    refuse_wandering(file);
    return file;
}

bool is_allowed_point(const Vec3& p) {
    return !detail::coordinate_problem(p.x) && !detail::coordinate_problem(p.y) && !detail::coordinate_problem(p.z);
}

void fuzz_manifest(std::string_view bytes) {
    const std::filesystem::path file = confined_toml("world.toml", take_until('\f', bytes));
    confined_toml("more.toml", bytes);
    const detail::Manifest manifest = detail::read_manifest(file);
    require(!manifest.spec.agents.empty() && !manifest.spec.sublevels.empty(), "a world has agents and sublevels");
    for (const detail::SublevelSpec& sublevel : manifest.spec.sublevels) {
        require(!sublevel.name.empty() && sublevel.name.size() <= detail::max_name_bytes, "a name is within limits");
        require(std::ranges::all_of(sublevel.seeds, is_allowed_point), "seeds are within the limit");
    }
    // This plans the bake, and writes nothing.
    detail::bake_world(manifest.spec, file.parent_path() / "out", {.threads = 1, .mode = BakeMode::check});
}

void fuzz_simulation(std::string_view bytes) {
    const std::filesystem::path& world = small_world();
    const std::filesystem::path file = confined_toml("scenario.toml", take_until('\f', bytes));
    project_file("needs.toml", bytes);
    // Large crowds and long runs are allowed, and only slow.
    const detail::TomlValue written = detail::read_toml(file);
    for (const detail::TomlValue& team : written.list("agents")) {
        const detail::TomlValue* count = team.find("count");
        if (count != nullptr && count->integer() > 8 && count->integer() <= 1'000'000) return;
    }
    const nav::Scenario scenario = detail::unwrap(nav::Scenario::read(file));
    const ScenarioOutline& outline = scenario.outline();
    if (outline.steps_in(outline.duration) > 40) return;
    Simulation simulation = detail::unwrap(Simulation::start(folder_source(world), scenario));
    const Json trace =
        Json::parse(tools::simulate::record_trace(simulation, outline, outline.seed, outline.trace_interval));
    detail::unwrap(simulation.finish());
    const Result<> replayed = tools::guarded([&] {
        tools::check_simulation_trace(tools::JsonPlace(trace), {"east", "west"}, {});
    });
    require(static_cast<bool>(replayed), replayed ? "" : "a run's trace can be replayed: " + replayed.error().message);
}

void fuzz_tables(std::string_view bytes) {
    if (take_choice(bytes) == 'r') {
        for (const tools::Scenario& row : tools::read_scenarios(scratch_file("routes.scen", bytes))) {
            require(
                detail::is_finite(row.start) && detail::is_finite(row.goal) && row.reference_length.value_or(0) >= 0,
                "rows are sound");
        }
        return;
    }
    const auto read = tools::read_entity_file(detail::utf8_of(scratch_file("entities", bytes)));
    std::vector<const Entity*> entities;
    for (const tools::FileEntity& each : read) {
        require(is_allowed_point(each.entity.at), "entities are within the limit");
        entities.push_back(&each.entity);
    }
    const std::string table = detail::decode_text(tools::entities_csv(entities), "table");
    const auto again = tools::guarded([&] { return tools::entities_from_csv(table, "table"); });
    const auto entity = &tools::FileEntity::entity;
    require(again && std::ranges::equal(read, *again, {}, entity, entity), "a table that we write reads back");
}

tools::QueryContext small_context() {
    const tools::Options options{tools::entities_option()};
    return tools::open_context({small_world(), {}}, tools::Arguments::from_words(options, {{}}), true);
}

/// It names no file, and does not ask for the many random points that are allowed but slow.
bool is_safe_and_quick(const tools::Operation& operation, const tools::Arguments& arguments) {
    return std::ranges::none_of(operation.options, [&](const tools::Option& option) {
        if (!arguments.has(option.name)) return false;
        return option.value_name == "FILE" || (option.name == "count" && arguments.get<std::uint64_t>("count") > 100);
    });
}

void fuzz_batch(std::string_view bytes) {
    static const std::vector<tools::Operation> operations = tools::batch_operations();
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(
        std::fopen(detail::utf8_of(scratch_file("requests", bytes)).c_str(), "rb"), std::fclose);
    tools::QueryContext context = small_context();
    bool answered = false;
    for (tools::InputLines lines(stream.get(), "requests"); lines.next();) {
        const Result<> done = tools::guarded([&] {
            const Json request = Json::parse(lines.text());
            const tools::Operation& operation = tools::find_operation(operations, request);
            if (operation.name != "edit" && !is_safe_and_quick(operation, tools::arguments_of(operation, request)))
                return;
            const std::string reply = tools::answer_request(operations, operation, context, request).dump();
            require(reply.starts_with(R"({"status":")") && reply.find('\n') == std::string::npos,
                    "a reply is one line");
        });
        answered = answered || done;
    }
    if (!answered) detail::fail_input("no request was answered");
}

/// A subcommand, and then a line of "flag value" for each flag.
void fuzz_flags(std::string_view bytes) {
    static const std::vector<tools::Operation> operations = [] {
        std::vector<tools::Operation> all = tools::query_operations();
        std::ranges::copy(tools::entity_subcommands(), std::back_inserter(all));
        return all;
    }();
    const auto operation = std::ranges::find(operations, take_until('\n', bytes), &tools::Operation::name);
    if (operation == operations.end()) detail::fail_input("no such command");
    std::vector<std::vector<std::string>> words(operation->options.size());
    while (!bytes.empty()) {
        std::string_view line = take_until('\n', bytes);
        const auto option = std::ranges::find(operation->options, take_until(' ', line), &tools::Option::name);
        if (option != operation->options.end()) words[option - operation->options.begin()].emplace_back(line);
    }
    const tools::Arguments arguments = tools::Arguments::from_words(operation->options, words);
    tools::QueryContext context = small_context();
    if (is_safe_and_quick(*operation, arguments)) operation->answer(context, arguments);
}

void fuzz_requests(std::string_view bytes) {
    const char choice = take_choice(bytes);
    if (choice == 'b') return fuzz_batch(bytes);
    if (choice == 'f') return fuzz_flags(bytes);
    const std::string file = detail::utf8_of(scratch_file("saved.json", bytes));
    const Json json = tools::read_json_file(file);
    require(Json::parse(json.dump()).dump().size() <= json.dump().size(), "JSON that we write reads back");
    constexpr std::size_t room = 1U << 30U;
    if (choice == 'p') {
        tools::pack_search_trace("search", tools::JsonPlace(json), room);
    } else if (choice == 's') {
        tools::check_simulation_trace(tools::JsonPlace(json), {"east", "west"}, {});
        tools::pack_simulation_trace(tools::JsonPlace(json), room);
    } else if (choice == 'm') {
        require(!tools::figures_of(json).empty(), "a memory report has a total");
    } else {
        const Json now = Json::parse(R"({"runs": [{"name": "portal", "not_found": [1], "mean_expanded": 9,
            "mean_length": 9, "mean_length_ratio": 1, "p99_length_ratio": null}]})");
        require(tools::Baseline(file, "0", {"portal"}).regressions(now, 1).size() <= 5, "each figure regresses once");
    }
}

}  // namespace

Targets text_targets() {
    return {{"manifest", fuzz_manifest},
            {"simulation", fuzz_simulation},
            {"tables", fuzz_tables},
            {"requests", fuzz_requests}};
}

}  // namespace nav::fuzz

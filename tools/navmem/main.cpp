#include "common/arguments/command_line.h"
#include "common/arguments/output_guard.h"
#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/html_page.h"
#include "common/platform/files.h"
#include "navmem/limits.h"
#include "navmem/report.h"

namespace nav::tools {
namespace {

Exit run_navmem(const Arguments& arguments) {
    if (arguments.has("max-growth") && !arguments.has("compare")) {
        fail("--max-growth needs --compare, with an earlier bake or report");
    }
    for (const char* input : {"compare", "entities"}) refuse_overwriting(arguments, "html", input);
    const WorldSource source = read_world_options(arguments);
    const WorldMemory memory = measure_memory(source, read_entities_option(arguments));
    Json report = memory_json(memory);
    std::vector<Verdict> verdicts = judge_budgets(report, arguments);
    if (arguments.has("compare")) verdicts.insert(verdicts.begin(), judge_growth(report, arguments));
    for (const Verdict& verdict : verdicts) report.set(verdict.key, verdict.json);
    if (const auto page = arguments.find_path("html")) {
        const std::string title = utf8_of(source.folder);
        const Json data = Json::Object{{"kind", "memory"},
                                       {"title", title},
                                       {"report", report},
                                       {"max_growth", arguments.find<std::string>("max-growth")}};
        write_output_file(*page, html_page(title, reports_page(), data));
    }
    if (arguments.flag("json")) {
        print_json(report);
    } else {
        print_memory(memory);
        for (const Verdict& verdict : verdicts) {
            write_line();
            verdict.print();
        }
    }
    return std::ranges::any_of(verdicts, &Verdict::exceeded) ? Exit::no : Exit::yes;
}

Command navmem() {
    const Option page{
        .name = "html", .type = Type::text, .value_name = "FILE", .help = "Also write a page with charts"};
    return {
        .name = "navmem",
        .summary = "Reports a baked world's size on disk and in memory, by chunk and by structure.",
        .options = world_options("Report only this agent") + Options{entities_option()} + budget_options() +
                   compare_options() + Options{page, json_option()},
        .examples = {"navmem baked", "navmem baked --budget 8MB --chunk-budget 1MB --set-budget 3MB",
                     "navmem baked --json > last-night.json", "navmem baked --compare last-night.json --max-growth 5%",
                     "navmem baked --agent drone --sublevels hangar,habitat --json"},
        .run = run_navmem};
}

}  // namespace
}  // namespace nav::tools

int main(int argc, char** argv) {
    return nav::tools::run_program(nav::tools::navmem(), argc, argv);
}

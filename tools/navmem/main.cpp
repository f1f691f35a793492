#include "chunk/index.h"
#include "common/command_line.h"
#include "common/console.h"
#include "common/format.h"
#include "common/world_options.h"
#include "navmem/report.h"

namespace nav::tools {
namespace {

std::vector<AgentMemory> measure_agents(const Arguments& arguments) {
    std::vector<AgentMemory> agents;
    if (arguments.has("agent")) {
        agents.push_back({arguments.get<std::string>("agent")});
    } else {
        const detail::Index index = detail::read_index(arguments.get<std::string>("world"));
        for (const AgentProfile& agent : index.agents) agents.push_back({agent.name});
    }
    for (auto& [agent, report] : agents) report = detail::report_memory(open_world(arguments, agent).snapshot());
    return agents;
}

Exit run_navmem(const Arguments& arguments) {
    const std::vector<AgentMemory> agents = measure_agents(arguments);
    const std::uint64_t resident = total_memory(agents).resident_bytes;
    const auto budget = arguments.find<std::uint64_t>("budget");
    const bool over = budget && resident > *budget;
    if (arguments.flag("json")) {
        Json json = memory_json(agents);
        if (budget) json.set("budget", Json::Object{{"bytes", *budget}, {"exceeded", over}});
        print_json(json);
    } else {
        print_memory(agents);
        if (budget) {
            write_line();
            print_line("{} the budget of {} by {}.", over ? "Over" : "Within", format_bytes(*budget),
                       format_bytes(over ? resident - *budget : *budget - resident));
        }
    }
    return over ? Exit::no : Exit::yes;
}

Command navmem() {
    const Option budget{.name = "budget",
                        .type = Type::size,
                        .help = "Exit with 1 when the total resident bytes exceed this, such as 8MB or 512KiB"};
    return {.name = "navmem",
            .summary = "Reports a baked world's size on disk and in memory, by chunk and by structure.",
            .options = world_options("Report only this agent") + Options{budget, json_option()},
            .examples = {"navmem baked", "navmem baked --budget 8MB",
                         "navmem baked --agent drone --sublevels hangar,shaft --json"},
            .run = run_navmem};
}

}  // namespace
}  // namespace nav::tools

int main(int argc, char** argv) {
    return nav::tools::run_program(nav::tools::navmem(), argc, argv);
}

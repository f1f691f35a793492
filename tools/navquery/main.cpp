#include "common/entities/entity_file.h"
#include "common/output/console.h"
#include "common/world/world_options.h"
#include "navquery/batch/request.h"
#include "navquery/export/export.h"
#include "navquery/view/view.h"

namespace nav::tools {
namespace {

Command as_subcommand(const Operation& operation) {
    const auto run = [operation](const Arguments& arguments) {
        const bool json_output = arguments.flag("json");
        std::optional<QueryContext> context;
        if (operation.answer_alone == nullptr) context = open_context(arguments, json_output);
        const Reply reply = context ? operation.answer(*context, arguments) : operation.answer_alone(arguments);
        if (json_output) {
            print_json(reply.json);
        } else {
            reply.print();
        }
        for (const std::string& warning : reply.warnings) print_warning(warning);
        return reply.exit;
    };
    return {.name = operation.name,
            .summary = operation.summary,
            .options = operation.options + world_options() + Options{entities_option(), json_option()},
            .examples = operation.examples,
            .run = run};
}

Command navquery() {
    Command program{.name = "navquery", .summary = "Answers queries on a baked world."};
    for (const Operation& operation : query_operations()) program.subcommands.push_back(as_subcommand(operation));
    for (const Operation& operation : entity_subcommands()) program.subcommands.push_back(as_subcommand(operation));
    program.subcommands.push_back(batch_command(batch_operations()));
    program.subcommands.push_back(simulate_command());
    program.subcommands.push_back(view_command());
    program.subcommands.push_back(export_command());
    program.subcommands.push_back(validate_command());
    program.subcommands.push_back(diff_command());
    return program;
}

}  // namespace
}  // namespace nav::tools

int main(int argc, char** argv) {
    return nav::tools::run_program(nav::tools::navquery(), argc, argv);
}

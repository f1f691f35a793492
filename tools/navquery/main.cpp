#include "common/console.h"
#include "common/world_options.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

Command as_subcommand(const Operation& operation) {
    const auto run = [answer = operation.answer](const Arguments& arguments) {
        QueryContext context{.world = open_world(arguments), .json_output = arguments.flag("json")};
        const Reply reply = answer(context, arguments);
        if (context.json_output) {
            print_json(reply.json);
        } else {
            reply.print();
        }
        return reply.exit;
    };
    return {.name = operation.name,
            .summary = operation.summary,
            .options = operation.options + world_options() + Options{json_option()},
            .examples = operation.examples,
            .run = run};
}

Command navquery() {
    const std::vector<Operation> operations{
        path_operation(),
    };
    Command program{.name = "navquery", .summary = "Answers queries on a baked world."};
    for (const Operation& operation : operations) program.subcommands.push_back(as_subcommand(operation));
    program.subcommands.push_back(batch_command(operations));
    return program;
}

}  // namespace
}  // namespace nav::tools

int main(int argc, char** argv) {
    return nav::tools::run_program(nav::tools::navquery(), argc, argv);
}

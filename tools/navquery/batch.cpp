#include <algorithm>

#include "common/console.h"
#include "common/format.h"
#include "common/world_options.h"
#include "core/failure.h"
#include "core/text.h"
#include "navquery/input_lines.h"
#include "navquery/operation.h"

namespace nav::tools {
namespace {

const Operation& find_operation(const std::vector<Operation>& operations, const Json& request) {
    const Json* op = request.find("op");
    const std::string* name = op != nullptr ? op->string() : nullptr;
    std::vector<std::string> names;
    for (const Operation& operation : operations) {
        if (name != nullptr && operation.name == *name) return operation;
        names.push_back(operation.name);
    }
    if (name == nullptr) detail::fail("a request is a JSON object whose key 'op' names a query{}", hint("", names));
    detail::fail("unknown op {}{}", detail::excerpt(*name), hint(*name, names));
}

Json answer_request(const std::vector<Operation>& operations, QueryContext& context, const Json& request) {
    const Operation& operation = find_operation(operations, request);
    Json::Object members = *request.object();
    std::erase_if(members, [](const Json::Member& member) { return member.key == "op"; });
    for (const char* key : {"agent", "sublevels", "set"}) {
        if (request.find(key) == nullptr || std::ranges::count(operation.options, key, &Option::name) > 0) continue;
        detail::fail("'{0}' holds for a whole batch; give --{0} to navquery", key);
    }
    return operation.answer(context, Arguments::from_json(operation.options, members)).json;
}

Exit run_batch(const std::vector<Operation>& operations, const Arguments& arguments) {
    QueryContext context = open_context(arguments, true);
    std::uint64_t errors = 0;
    std::string first_error;
    for (InputLines lines; lines.next();) {
        Json reply;
        try {
            const std::string line = lines.text();
            if (detail::trimmed(line).empty()) continue;
            reply = answer_request(operations, context, Json::parse(line));
        } catch (const detail::Failure& failure) {
            const std::string message = fmt::format("line {}: {}", lines.number(), failure.what());
            if (errors++ == 0) first_error = message;
            reply = Json::Object{{"status", "error"}, {"message", message}};
        }
        print_json(reply);
        flush_output();
    }
    if (errors == 0) return Exit::yes;
    // Only now: a co-process's parent that leaves standard error unread would block it once that pipe filled.
    print_error(fmt::format("standard input: {} failed, first on {}", format_count(errors, "request"), first_error));
    return Exit::error;
}

}  // namespace

QueryContext open_context(const Arguments& arguments, bool json_output) {
    QueryContext context{
        .world = open_world(arguments), .source = read_world_options(arguments), .json_output = json_output};
    context.source.options.agent = context.world.snapshot().agent().name;
    return context;
}

Command batch_command(std::vector<Operation> operations) {
    return {.name = "batch",
            .summary = "Answers one JSON request for each line of standard input.",
            .options = world_options() + Options{{.name = "json", .help = "Changes nothing: replies are always JSON"}},
            .examples = {"navquery batch baked < requests.jsonl > replies.jsonl",
                         R"(echo '{"op": "path", "from": [0, 1, 0], "to": [40, 8, 12]}' | navquery batch baked)"},
            .run = [operations = std::move(operations)](const Arguments& arguments) {
                return run_batch(operations, arguments);
            }};
}

}  // namespace nav::tools

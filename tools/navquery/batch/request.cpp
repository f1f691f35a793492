#include "navquery/batch/request.h"

#include "common/failure.h"
#include "common/input/text.h"

namespace nav::tools {
namespace {

constexpr std::string_view group_op = "edit";

Json answer_group(const std::vector<Operation>& operations, const QueryContext& context, const Json& request) {
    const Json* edits = request.find("edits");
    if (edits == nullptr || edits->array() == nullptr || request.object()->size() != 2) {
        fail("the op 'edit' has one key, 'edits': an array of requests");
    }
    Json::Array replies;
    const Result<> done = context.world->edit([&](Edit& edit) {
        for (const Json& part : *edits->array()) {
            const Operation& operation = find_operation(operations, part);
            if (operation.edit == nullptr) fail("the op '{}' cannot be part of a group", operation.name);
            replies.push_back(operation.edit(edit, {arguments_of(operation, part), context.read_mesh}));
        }
    });
    if (!done) fail("{}; none of the edits was made", done.error().message);
    return Json::Object{{"status", "ok"}, {"replies", replies}};
}

/// Makes the request's `agent` that of the context, and returns the request without it. A change has none.
Json without_agent(const Operation& operation, QueryContext& context, const Json& request) {
    const Snapshot world = context.world->snapshot();
    context.source.options.agent = world.agents().size() > 1 ? "" : world.agent().name;
    const Json* agent = request.find("agent");
    if (agent == nullptr || operation.edit != nullptr || operation.applies_to_all) return request;
    if (!agent->is_null() && agent->string() == nullptr) fail("'agent' must be a name");
    if (!agent->is_null()) {
        if (!world.for_agent(*agent->string()))
            fail("the batch has no agent {}; give --agent to navquery{}", excerpt(*agent->string()),
                 hint(*agent->string(), world.agents()));
        context.source.options.agent = *agent->string();
    }
    Json::Object members = *request.object();
    std::erase_if(members, [](const Json::Member& member) { return member.key == "agent"; });
    return members;
}

}  // namespace

std::vector<Operation> query_operations() {
    return {path_operation(),   raycast_operation(), project_operation(), reachable_operation(), random_operation(),
            locate_operation(), explain_operation(), check_operation(),   flow_operation(),      pick_operation()};
}

std::vector<Operation> batch_operations() {
    std::vector<Operation> operations = query_operations();
    std::ranges::copy(entity_operations(), std::back_inserter(operations));
    operations.insert(operations.end(), {stale_operation(), load_operation(), unload_operation(), edit_operation()});
    for (const auto& more : {obstacle_operations(), annotation_operations(), save_operations()})
        std::ranges::copy(more, std::back_inserter(operations));
    return operations;
}

Arguments arguments_of(const Operation& operation, const Json& request) {
    Json::Object members = *request.object();
    std::erase_if(members, [](const Json::Member& member) { return member.key == "op"; });
    if (request.find("agent") != nullptr)
        fail("the op '{}' applies to all agents, so it has no 'agent'", operation.name);
    for (const char* key : {"sublevels", "set", "entities"}) {
        if (request.find(key) == nullptr || std::ranges::count(operation.options, key, &Option::name) > 0) continue;
        fail("'{0}' holds for a whole batch; give --{0} to navquery", key);
    }
    return Arguments::from_json(operation.options, members);
}

const Operation& find_operation(const std::vector<Operation>& operations, const Json& request) {
    const Json* op = request.find("op");
    const std::string* name = op != nullptr ? op->string() : nullptr;
    std::vector<std::string> names;
    for (const Operation& operation : operations) {
        if (name != nullptr && operation.name == *name) return operation;
        names.push_back(operation.name);
    }
    if (name == nullptr) fail("a request is a JSON object whose key 'op' names a query{}", hint("", names));
    fail("unknown op {}{}", excerpt(*name), hint(*name, names));
}

bool runs_alone(const Operation& operation, const Json& request) {
    // Two requests may name the same file, so those that write one keep their order too.
    const auto names_file = [&](const Option& option) {
        return option.value_name == "FILE" && request.find(option.name) != nullptr;
    };
    return operation.changes_world || operation.edit != nullptr || std::ranges::any_of(operation.options, names_file);
}

Json answer_request(const std::vector<Operation>& operations, const Operation& operation, QueryContext& context,
                    const Json& request) {
    if (operation.name == group_op) return answer_group(operations, context, request);
    const EditRequest arguments{arguments_of(operation, without_agent(operation, context, request)), context.read_mesh};
    if (operation.answer != nullptr) return operation.answer(context, arguments).json;
    return unwrap(context.world->edit([&](Edit& edit) { return operation.edit(edit, arguments); }));
}

Operation edit_operation() {
    return {.name = std::string(group_op), .changes_world = true};
}

}  // namespace nav::tools

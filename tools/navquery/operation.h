#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/command_line.h"
#include "common/world_options.h"
#include "nav/entities.h"
#include "nav/query.h"
#include "nav/world.h"

namespace nav {
class FlowCache;
}

namespace nav::tools {

class FileEntities;

/// What lasts from one request to the next.
struct QueryContext {
    /// The threads of a batch share it, and have a context each.
    std::shared_ptr<World> world;
    /// Where `world` came from, with its agent named.
    WorldSource source;
    Query query;
    // Shared as `world` is.
    std::shared_ptr<FlowCache> flow_fields;
    std::shared_ptr<FileEntities> file_entities;
    EntityQuery entity_query;
    /// Standard output takes only JSON replies.
    bool json_output = false;
};

/// Opens the world that the command line names. Throws `Failure`.
QueryContext open_context(const Arguments& arguments, bool json_output);

struct Reply {
    /// An object whose first member is `status`.
    Json json;
    /// The subcommand's exit code. A batch ignores it.
    Exit exit = Exit::yes;
    /// Prints the same answer for people.
    std::function<void()> print;
    /// For standard error, with or without `--json`. A batch ignores them.
    std::vector<std::string> warnings;
};

/// One query. It serves as a subcommand, which adds the world's options and `--json`, and as an `op` of a batch.
struct Operation {
    std::string name;
    std::string summary;
    Options options;
    std::vector<std::string> examples;
    /// Prints nothing. Throws `Failure` for a bad request.
    Reply (*answer)(QueryContext& context, const Arguments& arguments) = nullptr;
    /// For a subcommand that opens its own worlds, in place of `answer`.
    Reply (*answer_alone)(const Arguments& arguments) = nullptr;
    /// For a batch op that makes one change, in a group or, without `answer`, alone. It returns the reply.
    Json (*edit)(Edit& edit, const Arguments& arguments) = nullptr;
    /// In a batch it runs alone, after every earlier request and before any later one.
    bool changes_world = false;
};

// To add a query, define it in a file of its own, declare it here and list it in request.cpp.
Operation path_operation();
Operation raycast_operation();
Operation project_operation();
Operation reachable_operation();
Operation random_operation();
Operation locate_operation();
Operation explain_operation();
Operation check_operation();
Operation flow_operation();
// Only in a batch.
Operation stale_operation();
// These change the world, so they make sense only in a batch.
Operation load_operation();
Operation unload_operation();
std::vector<Operation> obstacle_operations();
std::vector<Operation> entity_edit_operations();
// `entities` and `nearest` take `where` in one form on the command line, and in another in a batch.
std::vector<Operation> entity_subcommands();
std::vector<Operation> entity_operations();

Command batch_command(std::vector<Operation> operations);
Command simulate_command();

}  // namespace nav::tools

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/arguments/command_line.h"
#include "common/world/obstacle_json.h"
#include "common/world/world_options.h"
#include "nav/entities.h"
#include "nav/query.h"
#include "nav/world.h"

namespace nav {
class ExtraEntities;
class FlowCache;
}  // namespace nav

namespace nav::tools {

/// The state that lasts from one request to the next.
struct QueryContext {
    /// Each thread of a batch has its own context, but they all share the members that are shared pointers.
    std::shared_ptr<World> world;
    /// The folder and options that `world` was opened with. The agent is that of the request, and is empty only where a
    /// batch
    /// of several agents has a request that names none.
    WorldSource source;
    Query query;
    std::shared_ptr<FlowCache> flow_fields;
    std::shared_ptr<ExtraEntities> file_entities;
    EntityQuery entity_query;
    /// When this is set, nothing but JSON replies may go to standard output.
    bool json_output = false;
    bool in_batch = false;
    MeshReader read_mesh;

    /// Returns the world as the request's agent meets it. Throws `Failure` if the request has none.
    [[nodiscard]] Snapshot snapshot() const;
};

/// The keys of a change, and the means to read the files that they name.
struct EditRequest : Arguments {
    MeshReader read_mesh;
};

/// Opens the world that the command line names. Throws `Failure`.
QueryContext open_context(const Arguments& arguments, bool json_output);

struct Reply {
    /// The reply is an object whose first member is `status`.
    Json json;
    /// The subcommand's exit code. A batch ignores it.
    Exit exit = Exit::yes;
    /// Prints the same answer for people.
    std::function<void()> print;
    /// A subcommand prints these to standard error, with or without `--json`. A batch ignores them.
    std::vector<std::string> warnings;
};

inline Exit exit_for(PathStatus status) {
    return status == PathStatus::found ? Exit::yes : Exit::no;
}

/// One query. It serves as a subcommand, which adds the world's options and `--json`, and as an `op` of a batch.
struct Operation {
    std::string name;
    std::string summary;
    Options options;
    std::vector<std::string> examples;
    /// Answers a request without printing. Throws `Failure` for a bad one.
    Reply (*answer)(QueryContext& context, const Arguments& arguments) = nullptr;
    /// A subcommand that opens its own worlds calls this in place of `answer`.
    Reply (*answer_alone)(const Arguments& arguments) = nullptr;
    /// Makes one change within a group of edits, and returns the reply. When there is no `answer`, a batch also uses
    /// this for the change on its own.
    std::function<Json(Edit& edit, const EditRequest& request)> edit;
    /// When this is set, a batch runs the request alone, after every earlier request and before any later one.
    bool changes_world = false;
    /// A request may not name an agent. That goes without saying for an `edit`.
    bool applies_to_all = false;
};

// To add a query, define it in a file of its own, declare it here and list it in request.cpp.
Operation path_operation();
Operation raycast_operation();
Operation project_operation();
Operation reachable_operation();
Operation random_operation();
Operation pick_operation();
Operation locate_operation();
Operation explain_operation();
Operation check_operation();
Operation flow_operation();
// This query exists only in a batch.
Operation stale_operation();
// These change the world, so they make sense only in a batch.
Operation load_operation();
Operation unload_operation();
std::vector<Operation> save_operations();
std::vector<Operation> obstacle_operations();
std::vector<Operation> annotation_operations();
std::vector<Operation> entity_edit_operations();
// `entities` and `nearest` take `where` in one form on the command line, and in another in a batch.
std::vector<Operation> entity_subcommands();
std::vector<Operation> entity_operations();

Command batch_command(std::vector<Operation> operations);
Command simulate_command();
Command validate_command();
Command diff_command();

}  // namespace nav::tools

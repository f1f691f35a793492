#pragma once

#include "navquery/operation.h"

// Answers the JSON requests of a batch. Each function throws `Failure` for a bad request.

namespace nav::tools {

/// Returns the operations that are subcommands too.
std::vector<Operation> query_operations();
std::vector<Operation> batch_operations();

/// Opens `source`, with the entities that the command line names.
QueryContext open_context(const WorldSource& source, const Arguments& arguments, bool json_output);

const Operation& find_operation(const std::vector<Operation>& operations, const Json& request);
Arguments arguments_of(const Operation& operation, const Json& request);

/// Tells whether the request has to wait for every earlier one, and every later one for it.
bool runs_alone(const Operation& operation, const Json& request);

/// `operation` must be what `find_operation` gives for the request.
Json answer_request(const std::vector<Operation>& operations, const Operation& operation, QueryContext& context,
                    const Json& request);

/// Returns the op `edit`, which publishes several changes as one. Only `answer_request` can answer it.
Operation edit_operation();

}  // namespace nav::tools

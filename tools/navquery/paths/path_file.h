#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/json/json.h"
#include "nav/query.h"

namespace nav::tools {

/// Builds the reply to a path query.
Json path_json(const Path& path, bool timed = false);

Json transition_json(const Transition& transition);
/// Reads the points and transitions of a reply from `path_json`. Throws `Failure`.
Path path_from_json(const Json& reply);
/// Describes a transition for people, such as "dive from air to water, cost 2".
std::string describe_transition(const Transition& transition);

/// Returns the values of `--format`, which are also the files' extensions.
std::vector<std::string> path_formats();

/// Returns the format that a file's extension names. Throws `Failure` when it names none.
std::string path_format_of(const std::string& file);

/// Encodes a path as "csv" or "obj". A path that was not found has no points. `caveats`, of one line each,
/// become comments in an OBJ.
std::string encode_path(const Path& path, std::string_view format, const std::vector<std::string>& caveats);

}  // namespace nav::tools

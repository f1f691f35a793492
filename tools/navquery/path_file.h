#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/json.h"
#include "nav/query.h"

namespace nav::tools {

/// The reply to a path query.
Json path_json(const Path& path, bool timed = false);

Json transition_json(const Transition& transition);
/// The points and transitions of such a reply. Throws `Failure`.
Path path_from_json(const Json& reply);
/// For people, such as "dive from air to water, cost 2".
std::string describe_transition(const Transition& transition);

/// The values of `--format`, which are also the files' extensions.
std::vector<std::string> path_formats();

/// The format that a file's extension names. Throws `Failure` when it names none.
std::string path_format_of(const std::string& file);

/// A file's contents as "csv" or "obj". Where there is no path it holds no points. `caveats`, of one line each,
/// become comments in an OBJ.
std::string encode_path(const Path& path, std::string_view format, const std::vector<std::string>& caveats);

}  // namespace nav::tools

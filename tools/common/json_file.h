#pragma once

#include "common/json.h"

// Like `Json::parse`, but each `Failure` starts with the file and, for bad syntax, the line.

namespace nav::tools {

/// In any encoding.
Json read_json_file(const std::string& file);

/// `text` is UTF-8.
Json parse_json_file(std::string_view text, const std::string& file);

}  // namespace nav::tools

#pragma once

#include "common/json/json.h"

// These functions are like `Json::parse`, but each `Failure` starts with the file and, for bad syntax, the line.

namespace nav::tools {

/// The file may be in any encoding that `read_text` takes.
Json read_json_file(const std::string& file);

/// `text` must be UTF-8.
Json parse_json_file(std::string_view text, const std::string& file);

}  // namespace nav::tools

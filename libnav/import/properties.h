#pragma once

#include <string>
#include <string_view>

#include "nav/edit.h"

namespace nav::detail {

/// The members of a JSON object. Any other value but null becomes the property "extras". Throws `Failure` with the
/// cause alone.
Properties properties_of_json(std::string_view json);

/// Valid UTF-8 as a JSON string.
std::string json_quoted(const std::string& text);

}  // namespace nav::detail

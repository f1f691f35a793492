#pragma once

#include <string_view>

#include "nav/edit.h"

namespace nav::detail {

/// Returns the members of a JSON object as properties. Any other value but null becomes the property "extras". Throws
/// `Failure` with the cause alone.
Properties properties_of_json(std::string_view json);

}  // namespace nav::detail

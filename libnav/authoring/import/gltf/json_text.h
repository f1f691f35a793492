#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace nav::detail {

/// Throws `Failure`, with the line and column, on what is not JSON or is nested too deeply.
nlohmann::json parse_gltf_json(std::string_view text);

}  // namespace nav::detail

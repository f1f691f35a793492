#pragma once

#include <string>
#include <string_view>

namespace nav::detail {

/// Prepares decoded text for a strict parser: valid UTF-8, line feeds, and a second backslash before each one that
/// starts no escape. Line numbers stay, and valid TOML keeps its meaning. Throws `Failure`, naming `file`, when the
/// text is nested so deep or holds so much that parsing it could use up the stack or the memory.
std::string strict_toml(std::string_view saved, std::string_view file);

}  // namespace nav::detail

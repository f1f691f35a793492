#pragma once

#include <span>
#include <string>
#include <string_view>

// Parts of error messages.

namespace nav::detail {

/// Users' text for a message: in single quotes, cut short if long, with control characters and bad bytes escaped.
std::string excerpt(std::string_view text);

/// "; did you mean 'radius'?" if one of the names is a likely meaning of `word`, to end a message with. Else empty.
std::string did_you_mean(std::string_view word, std::span<const std::string_view> names);
std::string did_you_mean(std::string_view word, std::span<const std::string> names);

}  // namespace nav::detail

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nav::detail {

/// In the pattern, `*` matches any text and `?` matches one character. Matching is case-sensitive.
bool wildcard_match(std::string_view pattern, std::string_view name);

inline bool has_wildcard(std::string_view text) {
    return text.find_first_of("*?") != std::string_view::npos;
}

enum class NameKind : std::uint8_t { any, node, object, group, material };

struct NamePattern {
    std::string text;
    NameKind kind = NameKind::any;
    /// Where the pattern was written, such as "world.toml:12". Messages start with it.
    std::string origin;
};

using NamePatterns = std::vector<NamePattern>;

}  // namespace nav::detail

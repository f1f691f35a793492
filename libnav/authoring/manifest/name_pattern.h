#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nav::detail {

/// `*` stands for any text and `?` for one character. All else stands for itself, in its own case.
bool wildcard_match(std::string_view pattern, std::string_view name);

inline bool has_wildcard(std::string_view text) {
    return text.find_first_of("*?") != std::string_view::npos;
}

enum class NameKind : std::uint8_t { any, node, object, group, material };

struct NamePattern {
    std::string text;
    NameKind kind = NameKind::any;
    /// Where it was written, such as "world.toml:12", to start a message with.
    std::string origin;
};

using NamePatterns = std::vector<NamePattern>;

}  // namespace nav::detail

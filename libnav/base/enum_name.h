#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

namespace nav::detail {

/// The name of an enumerator, from its enum's names in order. A value out of range is "unknown".
template <class Enum>
constexpr std::string_view enum_name(Enum value, std::initializer_list<std::string_view> names) {
    const auto position = static_cast<std::size_t>(value);
    return position < names.size() ? names.begin()[position] : "unknown";
}

}  // namespace nav::detail

#pragma once

#include <string>

// Catch2 3 split up the single header of Catch2 2, and renamed the matcher of substrings.
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
using Catch::Matchers::ContainsSubstring;
#else
#include <catch2/catch.hpp>
inline auto ContainsSubstring(const std::string& part) {  // NOLINT(readability-identifier-naming)
    return Catch::Matchers::Contains(part);
}
#endif

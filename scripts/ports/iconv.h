#pragma once

// The functions of POSIX's <iconv.h>, for the win-iconv that scripts/ports/windows.sh builds.

#include <cstddef>

extern "C" {

using iconv_t = void*;  // NOLINT(readability-identifier-naming)

iconv_t iconv_open(const char* to, const char* from);
std::size_t iconv(iconv_t converter, char** input, std::size_t* input_left, char** output, std::size_t* output_left);
int iconv_close(iconv_t converter);
}

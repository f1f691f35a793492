#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string_view>
#include <utility>

#include "common/json/json.h"

// All output of the programs goes through these functions. A failure to write results throws `Failure`.

namespace nav::tools {

/// Writes to standard output as it is: users' text must have been escaped.
void write_output(std::string_view text);
void flush_output();

/// Writes one line to standard output, made `printable`. Line breaks in `line` are escaped too.
void write_line(std::string_view line = {});

template <class... Args>
void print_line(fmt::format_string<Args...> line, Args&&... args) {
    write_line(fmt::format(line, std::forward<Args>(args)...));
}

/// Writes one line to standard output.
void print_json(const Json& value);

/// Each writes one `printable` line to standard error, after "error: ", "warning: " or nothing.
void print_error(std::string_view message);
void print_warning(std::string_view message);
void print_note(std::string_view message);

}  // namespace nav::tools

#include "common/output/console.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "common/failure.h"
#include "common/output/escape.h"
#include "common/platform/files.h"

namespace nav::tools {
namespace {

[[noreturn]] void fail_to_write() {
    fail("standard output: cannot write: {}", std::generic_category().message(errno));
}

void write_diagnostic(std::string_view label, std::string_view message) {
    // There is nowhere left to report a failure of standard error.
    static_cast<void>(write_stream(stderr, fmt::format("{}{}\n", label, printable(message))));
}

}  // namespace

void write_output(std::string_view text) {
    if (!write_stream(stdout, text)) fail_to_write();
}

void flush_output() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail_to_write();
}

void write_line(std::string_view line) {
    write_output(printable(line) + '\n');
}

void print_json(const Json& value) {
    write_output(value.dump() + '\n');
}

void print_error(std::string_view message) {
    write_diagnostic("error: ", message);
}

void print_warning(std::string_view message) {
    write_diagnostic("warning: ", message);
}

void print_note(std::string_view message) {
    write_diagnostic("", message);
}

}  // namespace nav::tools

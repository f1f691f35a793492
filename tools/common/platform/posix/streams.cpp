#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "common/platform/system.h"

namespace nav::tools {

std::vector<std::string> start_program(int argc, const char* const* argv) {
    // A write beyond `ulimit -f` then fails like any other, and does not end the program without a word.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    return {argv + std::min(argc, 1), argv + argc};
}

std::string command_word(std::string_view word) {
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
    return quoted + "'";
}

bool write_stream(std::FILE* stream, std::string_view text) {
    return text.empty() || std::fwrite(text.data(), 1, text.size(), stream) == text.size();
}

int read_stream(std::FILE* stream) {
    return std::getc(stream);
}

bool standard_error_is_terminal() {
    return ::isatty(STDERR_FILENO) == 1;
}

}  // namespace nav::tools

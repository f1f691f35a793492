#include <io.h>

#include <cerrno>

#include "common/platform/system.h"
#include "common/platform/windows/win32.h"

// A console takes and gives UTF-16. Its code page is left alone, since a change would outlast the program.

namespace nav::tools {
namespace {

/// Returns null unless the stream is a console.
HANDLE console_of(std::FILE* stream) {
    if (::_isatty(::_fileno(stream)) == 0) return nullptr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto* const handle = reinterpret_cast<HANDLE>(::_get_osfhandle(::_fileno(stream)));
    DWORD mode = 0;
    return ::GetConsoleMode(handle, &mode) != 0 ? handle : nullptr;
}

/// Returns an empty string at the end of the input, which is a line that starts with Ctrl+Z.
std::string read_typed_line(HANDLE console) {
    std::wstring line;
    wchar_t unit = 0;
    for (DWORD count = 0; unit != L'\n' && ::ReadConsoleW(console, &unit, 1, &count, nullptr) != 0 && count > 0;) {
        line += unit;
    }
    return line.starts_with(L'\x1A') ? std::string() : narrowed(line);
}

}  // namespace

bool write_stream(std::FILE* stream, std::string_view text) {
    HANDLE console = console_of(stream);
    if (console == nullptr) return text.empty() || std::fwrite(text.data(), 1, text.size(), stream) == text.size();
    const std::wstring wide = widened(text);
    for (std::wstring_view rest = wide; !rest.empty();) {
        DWORD count = 0;
        if (::WriteConsoleW(console, rest.data(), static_cast<DWORD>(rest.size()), &count, nullptr) == 0) {
            errno = EIO;
            return false;
        }
        rest.remove_prefix(count);
    }
    return true;
}

int read_stream(std::FILE* stream) {
    static HANDLE console = console_of(stdin);
    if (stream != stdin || console == nullptr) return std::getc(stream);
    static std::string line;
    static std::size_t next = 0;
    static bool ended = false;
    if (next == line.size() && !ended) {
        line = read_typed_line(console);
        next = 0;
        ended = line.empty();
    }
    return ended ? EOF : static_cast<unsigned char>(line[next++]);
}

bool standard_error_is_terminal() {
    return console_of(stderr) != nullptr;
}

}  // namespace nav::tools

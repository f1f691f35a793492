#include "common/platform/windows/win32.h"
// This header needs the one above.
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <memory>

#include "common/platform/system.h"

namespace nav::tools {

std::vector<std::string> start_program(int /*argc*/, const char* const* /*argv*/) {
    for (std::FILE* stream : {stdin, stdout, stderr}) static_cast<void>(::_setmode(::_fileno(stream), _O_BINARY));
    // Windows buffers standard error when it is a pipe or a file.
    static_cast<void>(std::setvbuf(stderr, nullptr, _IONBF, 0));

    // The arguments of `main` have lost the characters that the user's code page lacks.
    int count = 0;
    const std::shared_ptr<wchar_t*> wide(::CommandLineToArgvW(::GetCommandLineW(), &count), ::LocalFree);
    if (!wide) throw std::bad_alloc();
    std::vector<std::string> words;
    for (int i = 1; i < count; ++i) words.push_back(narrowed(wide.get()[i]));
    return words;
}

// Ninja starts the command without a shell. Backslashes are special only before a quote, where each needs another.
std::string command_word(std::string_view word) {
    std::string quoted = "\"";
    std::size_t backslashes = 0;
    for (const char c : word) {
        if (c == '"') quoted.append(backslashes + 1, '\\');
        backslashes = c == '\\' ? backslashes + 1 : 0;
        quoted += c;
    }
    return quoted.append(backslashes, '\\') + '"';
}

std::optional<std::filesystem::path> own_program_path() {
    std::wstring name(longest_path, L'\0');
    const DWORD size = ::GetModuleFileNameW(nullptr, name.data(), longest_path);
    if (size == 0 || size >= longest_path) return std::nullopt;
    return name.substr(0, size);
}

// The allocator of Windows hands back large blocks at once, and reserves nothing for threads.
void keep_little_freed_memory() {}
void spare_capped_address_space() {}

}  // namespace nav::tools

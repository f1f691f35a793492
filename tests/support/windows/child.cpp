#include "support/child.h"

#include <regex>

#include "platform/paths.h"
#include "platform/windows/win32.h"

namespace nav::test {
namespace {

using detail::Win32Handle;

void check_call(BOOL succeeded, const std::string& what) {
    if (succeeded == 0) throw std::system_error(static_cast<int>(::GetLastError()), std::system_category(), what);
}

struct Pipe {
    Pipe() {
        HANDLE reading = nullptr;
        HANDLE writing = nullptr;
        check_call(::CreatePipe(&reading, &writing, nullptr, 1 << 16), "pipe");
        read_end.reset(reading);
        write_end.reset(writing);
    }

    Win32Handle read_end;
    Win32Handle write_end;
};

HANDLE inherited(const Win32Handle& handle) {
    ::SetHandleInformation(handle.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle.get();
}

std::wstring command_line_of(const std::vector<std::string>& command) {
    std::string line;
    for (const std::string& word : command) {
        const std::string escaped = std::regex_replace(word, std::regex(R"re((\\*)")re"), R"($1$1\")");
        line += '"' + std::regex_replace(escaped, std::regex(R"((\\+)$)"), "$1$1") + "\" ";
    }
    return detail::path_from_utf8(line).native();
}

}  // namespace

struct Child::Handles {
    Pipe in;
    Pipe out;
    Pipe err;
    Win32Handle process;
};

Child::Child(const std::vector<std::string>& command, const RunOptions& options)
    : handles_(std::make_unique<Handles>()) {
    auto& [in, out, err, process] = *handles_;
    STARTUPINFOW streams{.cb = sizeof streams, .dwFlags = STARTF_USESTDHANDLES};
    streams.hStdInput = inherited(in.read_end);
    streams.hStdOutput = inherited(options.output_fails ? in.read_end : out.write_end);
    streams.hStdError = inherited((options.errors_to_output ? out : err).write_end);
    std::wstring line = command_line_of(command);
    PROCESS_INFORMATION started{};
    check_call(::CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr,
                                options.folder.empty() ? nullptr : options.folder.c_str(), &streams, &started),
               command.front());
    ::CloseHandle(started.hThread);
    process.reset(started.hProcess);
    for (Win32Handle* end : {&in.read_end, &out.write_end, &err.write_end}) end->reset();
}

Child::~Child() = default;

void Child::write(std::string_view bytes) {
    for (DWORD size = 0; !bytes.empty(); bytes.remove_prefix(size)) {
        const auto wanted = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 16));
        if (::WriteFile(handles_->in.write_end.get(), bytes.data(), wanted, &size, nullptr) == 0) return;
    }
}

void Child::close_input() {
    handles_->in.write_end.reset();
}

std::size_t Child::read(Stream stream, std::span<char> room) {
    HANDLE end = (stream == Stream::out ? handles_->out : handles_->err).read_end.get();
    DWORD size = 0;
    // A program's empty write comes as an empty read.
    while (size == 0 && ::ReadFile(end, room.data(), static_cast<DWORD>(room.size()), &size, nullptr) != 0) continue;
    return size;
}

void Child::kill() {
    ::TerminateProcess(handles_->process.get(), 128 + 9);
}

int Child::wait() {
    ::WaitForSingleObject(handles_->process.get(), INFINITE);
    DWORD code = 0;
    ::GetExitCodeProcess(handles_->process.get(), &code);
    return static_cast<int>(code);
}

}  // namespace nav::test

#include "support/program.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace nav::test {
namespace {

constexpr int patience_ms = 60'000;

struct Pipe {
    int read_end;
    int write_end;
};

Pipe open_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
    return {ends[0], ends[1]};
}

void close_end(int& end) {
    if (end >= 0) close(std::exchange(end, -1));
}

void drain(int& end, std::string& text) {
    std::array<char, 16384> buffer{};
    const ssize_t size = read(end, buffer.data(), buffer.size());
    if (size > 0) {
        text.append(buffer.data(), size);
    } else {
        close_end(end);
    }
}

}  // namespace

std::filesystem::path program_path(std::string_view name) {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

Process::Process(std::vector<std::string> command, const RunOptions& options) {
    // A program that stops reading must not end the test.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    if (command.front().starts_with("nav")) command.front() = program_path(command.front());
    std::vector<char*> argv;
    argv.reserve(command.size() + 1);
    for (std::string& word : command) argv.push_back(word.data());
    argv.push_back(nullptr);

    const Pipe in = open_pipe();
    const Pipe out = open_pipe();
    const Pipe err = open_pipe();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in.read_end, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out.write_end, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err.write_end, STDERR_FILENO);
    if (!options.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
    if (!options.output_file.empty()) {
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, options.output_file.c_str(),
                                         O_WRONLY | O_CREAT | O_TRUNC, 0644);
    }
    const int error = posix_spawnp(&id_, argv.front(), &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    for (const int end : {in.read_end, out.write_end, err.write_end}) close(end);
    if (error != 0) {
        for (const int end : {in.write_end, out.read_end, err.read_end}) close(end);
        throw std::system_error(error, std::generic_category(), command.front());
    }
    in_ = in.write_end;
    out_ = out.read_end;
    err_ = err.read_end;
    fcntl(in_, F_SETFL, O_NONBLOCK);
}

Process::~Process() {
    send_signal(SIGKILL);
    if (id_ > 0) waitpid(id_, nullptr, 0);
    for (int* end : {&in_, &out_, &err_}) close_end(*end);
}

void Process::exchange(std::string_view& pending) {
    std::array<pollfd, 3> ends{{{pending.empty() ? -1 : in_, POLLOUT, 0}, {out_, POLLIN, 0}, {err_, POLLIN, 0}}};
    if (poll(ends.data(), ends.size(), patience_ms) == 0) throw std::runtime_error("the program hangs");
    if (ends[0].revents != 0) {
        const ssize_t size = ::write(in_, pending.data(), pending.size());
        if (size >= 0) {
            pending.remove_prefix(size);
        } else if (errno != EAGAIN) {
            close_end(in_);
        }
    }
    if (ends[1].revents != 0) drain(out_, outcome_.out);
    if (ends[2].revents != 0) drain(err_, outcome_.err);
}

void Process::write(std::string_view bytes) {
    while (!bytes.empty() && in_ >= 0) exchange(bytes);
}

std::string Process::read_line() {
    std::string_view nothing;
    while (outcome_.out.find('\n') == std::string::npos) {
        if (out_ < 0) throw std::runtime_error("the program's output ended: " + finish().err);
        exchange(nothing);
    }
    std::string line = outcome_.out.substr(0, outcome_.out.find('\n'));
    outcome_.out.erase(0, line.size() + 1);
    return line;
}

void Process::send_signal(int signal) const {
    if (id_ > 0) kill(id_, signal);
}

Outcome Process::finish() {
    close_end(in_);
    std::string_view nothing;
    while (out_ >= 0 || err_ >= 0) exchange(nothing);
    if (id_ > 0) {
        int status = 0;
        waitpid(std::exchange(id_, -1), &status, 0);
        outcome_.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return outcome_;
}

Outcome run(std::vector<std::string> command, std::string_view input, const RunOptions& options) {
    Process process(std::move(command), options);
    process.write(input);
    return process.finish();
}

}  // namespace nav::test

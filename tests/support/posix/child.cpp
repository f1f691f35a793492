#include "support/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

// Not every system's <unistd.h> declares it.
extern "C" char** environ;  // NOLINT(readability-redundant-declaration)

namespace nav::test {

struct Pipe {
    Pipe() {
        if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
        for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() {
        close_end(0);
        close_end(1);
    }

    void close_end(int which) {
        if (ends[which] >= 0) close(std::exchange(ends[which], -1));
    }

    /// The end for reading comes first.
    std::array<int, 2> ends{};
};

struct Child::Handles {
    Pipe in;
    Pipe out;
    Pipe err;
    pid_t id = -1;
    int exit_code = 0;
};

Child::Child(const std::vector<std::string>& command, const RunOptions& options)
    : handles_(std::make_unique<Handles>()) {
    // A program that stops reading must not end the test.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    std::vector<std::string> words = command;
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);

    auto& [in, out, err, id, exit_code] = *handles_;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in.ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out.ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, (options.errors_to_output ? out : err).ends[1], STDERR_FILENO);
    if (!options.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
    if (options.output_fails) posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_RDONLY, 0);
    const int error = posix_spawnp(&id, argv.front(), &actions, nullptr, argv.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw std::system_error(error, std::generic_category(), command.front());
    in.close_end(0);
    out.close_end(1);
    err.close_end(1);
}

Child::~Child() = default;

void Child::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t size = ::write(handles_->in.ends[1], bytes.data(), bytes.size());
        if (size < 0) return;
        bytes.remove_prefix(size);
    }
}

void Child::close_input() {
    handles_->in.close_end(1);
}

std::size_t Child::read(Stream stream, std::span<char> room) {
    const ssize_t size =
        ::read((stream == Stream::out ? handles_->out : handles_->err).ends[0], room.data(), room.size());
    return size < 0 ? 0 : size;
}

void Child::kill() {
    if (handles_->id > 0) ::kill(handles_->id, SIGKILL);
}

int Child::wait() {
    if (handles_->id > 0) {
        int status = 0;
        waitpid(std::exchange(handles_->id, -1), &status, 0);
        handles_->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return handles_->exit_code;
}

}  // namespace nav::test

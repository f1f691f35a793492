#include "support/program.h"

#include <array>
#include <condition_variable>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "platform/paths.h"
#include "support/child.h"

namespace nav::test {

struct Process::State {
    State(const std::vector<std::string>& command, const RunOptions& options) : child(command, options) {}

    void collect(Child::Stream stream, std::string& text) {
        std::array<char, 16384> buffer{};
        for (std::size_t size = 1; size > 0; changed.notify_all()) {
            size = child.read(stream, buffer);
            const std::lock_guard lock(mutex);
            text.append(buffer.data(), size);
            if (size == 0) --open_streams;
        }
    }

    template <class Condition>
    std::unique_lock<std::mutex> await(const Condition& condition) {
        std::unique_lock lock(mutex);
        if (!changed.wait_for(lock, std::chrono::minutes(2), condition)) throw std::runtime_error("the program hangs");
        return lock;
    }

    Child child;
    std::mutex mutex;
    std::condition_variable changed;
    Outcome outcome;
    int open_streams = 2;
    std::thread out_reader{[this] { collect(Child::Stream::out, outcome.out); }};
    std::thread err_reader{[this] { collect(Child::Stream::err, outcome.err); }};
};

std::string program_path(std::string_view name) {
    return NAV_PROGRAM_FOLDER "/" + std::string(name) + NAV_PROGRAM_SUFFIX;
}

std::string word_of(const std::filesystem::path& path) {
    return detail::utf8_of(path);
}

Process::Process(std::vector<std::string> command, const RunOptions& options) {
    if (command.front().starts_with("nav")) command.front() = program_path(command.front());
    state_ = std::make_unique<State>(command, options);
}

Process::~Process() {
    state_->child.kill();
    state_->child.wait();
    state_->out_reader.join();
    state_->err_reader.join();
}

void Process::write(std::string_view bytes) {
    state_->child.write(bytes);
}

std::string Process::read_line() {
    std::string& out = state_->outcome.out;
    const auto lock = state_->await([&] { return out.find('\n') != std::string::npos || state_->open_streams == 0; });
    if (out.find('\n') == std::string::npos)
        throw std::runtime_error("the program's output ended: " + state_->outcome.err);
    std::string line = out.substr(0, out.find('\n'));
    out.erase(0, line.size() + 1);
    return line;
}

Outcome Process::finish() {
    state_->child.close_input();
    const auto lock = state_->await([&] { return state_->open_streams == 0; });
    state_->outcome.exit_code = state_->child.wait();
    return state_->outcome;
}

Outcome run(std::vector<std::string> command, std::string_view input, const RunOptions& options) {
    Process process(std::move(command), options);
    process.write(input);
    return process.finish();
}

}  // namespace nav::test

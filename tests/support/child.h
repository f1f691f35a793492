#pragma once

#include <memory>
#include <span>

#include "support/program.h"

namespace nav::test {

/// A program that the system has started, with a pipe for each standard stream. Each system's folder defines it.
class Child {
public:
    enum class Stream : std::uint8_t { out, err };

    /// Throws if the program cannot be started. Words are UTF-8.
    Child(const std::vector<std::string>& command, const RunOptions& options);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    /// Waits until all is written, or the program has stopped reading.
    void write(std::string_view bytes);
    void close_input();
    /// Waits for bytes, and returns how many came: none at the end. Each stream may have a thread of its own.
    std::size_t read(Stream stream, std::span<char> room);
    /// Does nothing once the program has been waited for.
    void kill();
    /// Returns the exit code, which is 128 plus the signal's number when one ended the program.
    int wait();

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
};

}  // namespace nav::test

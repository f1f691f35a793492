#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace nav::test {

struct Outcome {
    /// 128 plus the signal's number when one ended the program.
    int exit_code = 0;
    std::string out;
    std::string err;
};

struct RunOptions {
    /// The working folder. Empty keeps the test's.
    std::filesystem::path folder;
    /// Sends standard error to `Outcome::out` too.
    bool errors_to_output = false;
    /// Gives the program a standard output that cannot be written.
    bool output_fails = false;
};

/// A running program, to talk to line by line. A wait of over two minutes throws, so a hang fails its test.
class Process {
public:
    /// `command[0]` is one of the project's programs, such as "navquery", or else a program on the PATH.
    explicit Process(std::vector<std::string> command, const RunOptions& options = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    /// Kills the program if it still runs.
    ~Process();

    /// Sends bytes to standard input. What the program no longer reads is dropped.
    void write(std::string_view bytes);
    /// The next line of standard output, without its line feed. Throws when the output ends first.
    std::string read_line();
    /// Closes standard input and waits for the end. `out` is what `read_line` has not taken.
    Outcome finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Runs a program to its end, with `input` as its standard input.
Outcome run(std::vector<std::string> command, std::string_view input = {}, const RunOptions& options = {});

/// Where one of the project's programs is built.
std::string program_path(std::string_view name);

/// Returns a path as a word of a command, and as the programs print it.
std::string word_of(const std::filesystem::path& path);

}  // namespace nav::test

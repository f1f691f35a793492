#pragma once

#include <filesystem>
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
    /// A file that takes standard output in place of `Outcome::out`.
    std::filesystem::path output_file;
};

/// A running program, to talk to line by line. A wait of over a minute throws, so a hang fails its test.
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
    void send_signal(int signal) const;
    /// Closes standard input and waits for the end. `out` is what `read_line` has not taken.
    Outcome finish();

private:
    /// Waits until a pipe is ready, then moves what it can, taking input from the front of `pending`.
    void exchange(std::string_view& pending);

    int id_ = -1;
    int in_ = -1;
    int out_ = -1;
    int err_ = -1;
    Outcome outcome_;
};

/// Runs a program to its end, with `input` as its standard input.
Outcome run(std::vector<std::string> command, std::string_view input = {}, const RunOptions& options = {});

/// Where one of the project's programs is built.
std::filesystem::path program_path(std::string_view name);

}  // namespace nav::test

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "common/arguments/options.h"

namespace nav::tools {

enum class Exit : std::uint8_t {
    yes = 0,    ///< Done, or the answer is yes.
    no = 1,     ///< No path, a failed check, over budget, out of date.
    error = 2,  ///< Bad usage, bad input or an I/O failure.
};

/// A program or one of its subcommands. It has either `run` or `subcommands`.
struct Command {
    std::string name;
    /// The summary is one line long.
    std::string summary;
    Options options;
    /// Whole command lines, shown by `--help`. A program also shows the first of each subcommand.
    std::vector<std::string> examples;
    /// The function may throw `Failure`, which is printed and gives `Exit::error`.
    std::function<Exit(const Arguments&)> run;
    std::vector<Command> subcommands;
};

/// Does all of `main`: handles `--help` and `--version`, validates the arguments, runs the command, reports any
/// exception or failure to write standard output, and returns the exit code.
int run_program(const Command& program, int argc, const char* const* argv);

}  // namespace nav::tools

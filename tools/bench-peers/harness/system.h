#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench-peers/peers/inputs.h"

// The harness's own operating-system calls, which the product has no use for. Failures throw `Failure`.

namespace nav::peers {

template <class Body>
double seconds_of(const Body& body) {
    const double start = thread_seconds();
    body();
    return thread_seconds() - start;
}

/// A new folder among the system's temporary files, removed with all that it holds.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

struct ProcessSeconds {
    double wall = 0;
    double processor = 0;
};

/// Runs a program, which must succeed, with its standard output in a file.
ProcessSeconds run_process(std::vector<std::string> command, const std::filesystem::path& output);

/// The processors that this program may run on.
int usable_cores();

}  // namespace nav::peers

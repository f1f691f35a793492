#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace nav::detail {

enum class BakeStage : std::uint8_t {
    scan,  ///< Counts files.
    wait,  ///< Another process is writing to the folder. Counts nothing.
    bake,  ///< Counts chunks.
};

struct BakeProgress {
    BakeStage stage = BakeStage::scan;
    /// Never falls within a stage. Chunks under way add their share of tiles.
    double done = 0;
    std::size_t total = 0;
};

/// How a bake talks to its host. Both are called from any worker, but by one at a time.
struct BakeListener {
    std::function<void(const BakeProgress&)> progress = [](const BakeProgress&) {};
    /// Worded like a `Failure`. The order of warnings does not depend on the threads.
    std::function<void(const std::string&)> warning = [](const std::string&) {};
};

}  // namespace nav::detail

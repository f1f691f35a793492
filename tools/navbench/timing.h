#pragma once

#include <algorithm>

#include "common/platform/stopwatch.h"
#include "nav/geometry.h"

namespace nav::tools {

/// Returns the least of a few timings, so that the first run's work on the caches does not count.
template <class Run>
double least_seconds(const Run& run) {
    double least = Bounds::infinity;
    for (int round = 0; round < 3; ++round) {
        const Stopwatch watch;
        run();
        least = std::min(least, watch.seconds());
    }
    return least;
}

}  // namespace nav::tools

#include "navbake/watch.h"

#include <algorithm>
#include <limits>
#include <thread>

#include "common/console.h"
#include "common/failure.h"
#include "common/stopwatch.h"

namespace nav::tools {
namespace {

// Polling also works on network shares, in containers, and when an editor saves by renaming.
constexpr std::chrono::milliseconds poll_interval{100};

/// Returns once the inputs hold still after a change, or after `timeout_seconds`.
void await_change(BakeInputs& inputs, double timeout_seconds) {
    const Stopwatch waited;
    for (bool changed = inputs.poll_changes();;) {
        std::this_thread::sleep_for(poll_interval);
        if (inputs.poll_changes()) {
            changed = true;
        } else if (changed || waited.seconds() > timeout_seconds) {
            return;
        }
    }
}

}  // namespace

void watch(const std::function<void(BakeInputs&, bool)>& bake) {
    BakeInputs inputs;
    std::string last_error;
    for (bool must_report = true;;) {
        const Stopwatch attempt;
        BakeInputs read;
        const Result<> baked = guarded([&] { bake(read, must_report); });
        flush_output();

        double retry_seconds = std::numeric_limits<double>::infinity();
        if (baked) {
            if (must_report) print_note("watching for changes; press Ctrl-C to stop");
            last_error.clear();
        } else {
            if (baked.error().message != last_error) print_error(baked.error().message);
            last_error = baked.error().message;
            for (const std::filesystem::path& path : inputs.paths()) read.add(path);
            // The fix may touch no known input: a missing file may appear, or the disk may get room.
            retry_seconds = std::max(1.0, 10 * attempt.seconds());
        }
        inputs = std::move(read);
        must_report = !baked;
        await_change(inputs, retry_seconds);
    }
}

}  // namespace nav::tools

#include "navbake/watch.h"

#include <algorithm>
#include <limits>
#include <map>
#include <thread>

#include "common/console.h"
#include "common/failure.h"
#include "common/files.h"
#include "common/stopwatch.h"

namespace nav::tools {
namespace {

// Polling also works on network shares and in containers, and when an editor saves by renaming.
constexpr std::chrono::milliseconds poll_interval{100};

using Stamps = std::map<std::filesystem::path, detail::FileStamp>;

Stamps stamps_of(const WatchedPaths& paths) {
    Stamps stamps;
    for (const std::filesystem::path& path : paths) stamps[path] = detail::stamp_of(path);
    return stamps;
}

/// Returns once the stamps differ from `seen` and hold still, or after `patience` seconds.
void await_change(const WatchedPaths& paths, const Stamps& seen, double patience) {
    const Stopwatch waited;
    for (Stamps last = stamps_of(paths);;) {
        std::this_thread::sleep_for(poll_interval);
        Stamps now = stamps_of(paths);
        if (now == last && (now != seen || waited.seconds() > patience)) return;
        last = std::move(now);
    }
}

}  // namespace

void watch(const std::function<void(WatchedPaths&, bool)>& bake) {
    WatchedPaths paths;
    std::string last_error;
    for (bool must_report = true;;) {
        // Taken first, so that a save during the bake counts. A path that only the bake reveals has no stamp here, and
        // so brings one more, idle, round.
        const Stamps seen = stamps_of(paths);
        const Stopwatch attempt;
        WatchedPaths read;
        const Result<> baked = guarded([&] { bake(read, must_report); });
        flush_output();

        double patience = std::numeric_limits<double>::infinity();
        if (baked) {
            if (must_report) print_note("watching for changes; press Ctrl-C to stop");
            paths = std::move(read);
            last_error.clear();
        } else {
            if (baked.error().message != last_error) print_error(baked.error().message);
            paths.merge(read);
            last_error = baked.error().message;
            // The remedy may lie outside the known paths: a file that is missing, or room on the disk.
            patience = std::max(1.0, 10 * attempt.seconds());
        }
        must_report = !baked;
        await_change(paths, seen, patience);
    }
}

}  // namespace nav::tools

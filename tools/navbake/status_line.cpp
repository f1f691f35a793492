#include "navbake/status_line.h"

#include <algorithm>
#include <cstdio>

#include "common/output/console.h"
#include "common/output/format.h"
#include "common/platform/files.h"

namespace nav::tools {

StatusLine::StatusLine() : terminal_(standard_error_is_terminal()) {}

BakeOptions StatusLine::attached_to(BakeOptions options) {
    options.on_progress = [this](const BakeProgress& progress) { show(progress); };
    options.on_warning = [this](const std::string& warning) {
        erase();
        print_warning(warning);
    };
    return options;
}

// Erasing uses only spaces and carriage returns, which every terminal understands.
void StatusLine::erase() noexcept {
    if (width_ > 0) static_cast<void>(std::fprintf(stderr, "\r%*s\r", static_cast<int>(width_), ""));
    width_ = 0;
}

void StatusLine::show(const BakeProgress& progress) {
    if (progress.stage == BakeStage::wait) {
        erase();
        print_note("waiting for another navbake that writes to this folder");
        return;
    }
    constexpr double seconds_between_updates = 0.05;
    constexpr std::size_t bar_width = 30;
    if (!terminal_) return;
    if (width_ > 0 && progress.stage == stage_ && since_shown_.seconds() < seconds_between_updates) return;

    const bool scanning = progress.stage == BakeStage::scan;
    const double share = progress.total == 0 ? 1 : progress.done / static_cast<double>(progress.total);
    const std::string bar(static_cast<std::size_t>(share * bar_width), '#');
    const std::string line =
        fmt::format("{} [{:<{}}] {:3}% of {}", scanning ? "reading" : "baking ", bar, bar_width,
                    static_cast<int>(share * 100), format_count(progress.total, scanning ? "file" : "chunk"));
    width_ = std::max(width_, line.size());
    static_cast<void>(std::fprintf(stderr, "\r%-*s", static_cast<int>(width_), line.c_str()));
    stage_ = progress.stage;
    since_shown_.lap();
}

}  // namespace nav::tools

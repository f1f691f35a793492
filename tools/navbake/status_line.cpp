#include "navbake/status_line.h"

#include <algorithm>
#include <cstdio>

#include "common/console.h"
#include "common/files.h"
#include "common/format.h"

namespace nav::tools {

StatusLine::StatusLine(bool hold_warnings) : terminal_(standard_error_is_terminal()), hold_warnings_(hold_warnings) {}

detail::BakeListener StatusLine::listener() {
    return {.progress = [this](const detail::BakeProgress& progress) { show(progress); },
            .warning =
                [this](const std::string& warning) {
                    warnings_.push_back(warning);
                    if (hold_warnings_) return;
                    erase();
                    print_warning(warning);
                }};
}

// Spaces and carriage returns alone, so that every terminal understands it.
void StatusLine::erase() noexcept {
    if (width_ > 0) static_cast<void>(std::fprintf(stderr, "\r%*s\r", static_cast<int>(width_), ""));
    width_ = 0;
}

void StatusLine::show(const detail::BakeProgress& progress) {
    if (progress.stage == detail::BakeStage::wait) {
        erase();
        print_note("waiting for another navbake that writes to this folder");
        return;
    }
    constexpr double seconds_between_updates = 0.05;
    constexpr std::size_t bar_width = 30;
    if (!terminal_) return;
    if (width_ > 0 && progress.stage == stage_ && since_shown_.seconds() < seconds_between_updates) return;

    const bool scanning = progress.stage == detail::BakeStage::scan;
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

#pragma once

#include <string>
#include <vector>

#include "authoring/bake/listener.h"
#include "common/stopwatch.h"

namespace nav::tools {

/// Shows a bake on standard error: warnings always, and on a terminal a progress bar that is erased at the end.
class StatusLine {
public:
    /// With `hold_warnings`, it only collects them.
    explicit StatusLine(bool hold_warnings = false);
    StatusLine(const StatusLine&) = delete;
    StatusLine& operator=(const StatusLine&) = delete;
    ~StatusLine() { erase(); }

    /// Valid as long as this object.
    detail::BakeListener listener();
    void erase() noexcept;

    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    void show(const detail::BakeProgress& progress);

    bool terminal_;
    bool hold_warnings_;
    std::size_t width_ = 0;
    detail::BakeStage stage_ = detail::BakeStage::scan;
    Stopwatch since_shown_;
    std::vector<std::string> warnings_;
};

}  // namespace nav::tools

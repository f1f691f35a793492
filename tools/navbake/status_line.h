#pragma once

#include "common/platform/stopwatch.h"
#include "nav/bake_world.h"

namespace nav::tools {

/// Shows a bake on standard error: warnings always, and on a terminal a progress bar that is erased at the end.
class StatusLine {
public:
    StatusLine();
    StatusLine(const StatusLine&) = delete;
    StatusLine& operator=(const StatusLine&) = delete;
    ~StatusLine() { erase(); }

    /// Returns `options` with callbacks that show the bake here. They must not outlive this object.
    BakeOptions attached_to(BakeOptions options);

private:
    void erase() noexcept;
    void show(const BakeProgress& progress);

    bool terminal_;
    std::size_t width_ = 0;
    BakeStage stage_ = BakeStage::scan;
    Stopwatch since_shown_;
};

}  // namespace nav::tools

#pragma once

#include "base/failure.h"
#include "nav/bake_world.h"

namespace nav::detail {

/// How the steps of a bake talk to the host. It holds the callbacks of `BakeOptions`, none of which is empty here.
struct BakeListener {
    /// Callers on different threads must take turns.
    std::function<void(const BakeProgress&)> progress = [](const BakeProgress&) {};
    /// Only the thread that started the bake may warn.
    std::function<void(const std::string&)> warning = [](const std::string&) {};
    /// Any thread may call this, before it reads a file.
    std::function<void(const std::filesystem::path&)> input = [](const std::filesystem::path&) {};
    const std::atomic<bool>* cancel = nullptr;

    void fail_if_cancelled() const {
        if (cancel != nullptr && *cancel) fail(ErrorCode::cancelled, "cancelled");
    }
};

}  // namespace nav::detail

#pragma once

#include <filesystem>
#include <functional>
#include <set>

namespace nav::tools {

using WatchedPaths = std::set<std::filesystem::path>;

/// Calls `bake`, and again whenever a watched file or folder has changed and come to rest, until the process is ended.
/// `bake` adds what it reads to its argument as it learns of it, and is told whether to speak even if it finds nothing
/// to do. Its `Failure` is printed and outlived.
[[noreturn]] void watch(const std::function<void(WatchedPaths&, bool must_report)>& bake);

}  // namespace nav::tools

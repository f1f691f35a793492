#include <array>
#include <utility>

#include "nav/bake_world.h"
#include "platform/files.h"

namespace nav {
namespace {

std::uint64_t hashed_stamp(const std::filesystem::path& path) {
    const detail::FileStamp stamp = detail::stamp_of(path);
    const std::array fields{stamp.identity, stamp.bytes, static_cast<std::uint64_t>(stamp.changed_nanoseconds)};
    return detail::hash_bytes(std::as_bytes(std::span(fields)));
}

}  // namespace

void BakeInputs::add(const std::filesystem::path& path) {
    if (!stamps_.contains(path)) stamps_.emplace(path, hashed_stamp(path));
}

std::vector<std::filesystem::path> BakeInputs::paths() const {
    std::vector<std::filesystem::path> all;
    all.reserve(stamps_.size());
    for (const auto& [path, stamp] : stamps_) all.push_back(path);
    return all;
}

bool BakeInputs::poll_changes() {
    bool changed = false;
    for (auto& [path, stamp] : stamps_) {
        const std::uint64_t now = hashed_stamp(path);
        if (std::exchange(stamp, now) != now) changed = true;
    }
    return changed;
}

}  // namespace nav

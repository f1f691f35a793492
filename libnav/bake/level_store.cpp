#include "bake/level_store.h"

#include <cassert>

#include "core/failure.h"
#include "core/paths.h"

namespace nav::detail {

LevelStore::LevelStore(const WorldSpec& spec, std::size_t keep_bytes, std::filesystem::path baked)
    : baked_(std::move(baked)), keep_bytes_(keep_bytes) {
    for (const SublevelSpec& sublevel : spec.sublevels) {
        for (const PlacedFile& placed : sublevel.geometry) {
            if (!numbers_.emplace(placed.file, slots_.size()).second) continue;
            slots_.push_back(std::make_unique<Slot>());
            slots_.back()->source = {placed.file, placed.name, spec.project};
        }
    }
}

std::size_t LevelStore::number_of(const std::filesystem::path& path) const {
    return numbers_.at(path);
}

FileScan LevelStore::scan(std::size_t file) {
    Slot& slot = *slots_[file];
    const std::lock_guard lock(slot.mutex);
    auto [scan, entry, level] = scan_with_cache(slot.source, baked_);
    slot.scan_hash = hash_bytes(encode_scan(scan));
    slot.entry = std::move(entry);
    // The first file is kept whatever its size, so that a single level is not read again for its bake.
    if (level && scanned_bytes_.fetch_add(level->resident_bytes()) < keep_bytes_) slot.level = std::move(level);
    return std::move(scan);
}

void LevelStore::expect(std::span<const std::size_t> uses) {
    assert(uses.size() == slots_.size());
    for (std::size_t file = 0; file < slots_.size(); ++file) {
        slots_[file]->uses_left = uses[file];
        if (uses[file] == 0) slots_[file]->level.reset();
    }
}

std::shared_ptr<const LevelFile> LevelStore::take(std::size_t file) {
    Slot& slot = *slots_[file];
    const std::lock_guard lock(slot.mutex);
    assert(slot.uses_left > 0);
    if (!slot.level) {
        auto level = std::make_shared<const LevelFile>(slot.source.path, slot.source.project);
        // The plan and the chunks' keys rest on the scan, which has a digest of every triangle.
        if (hash_bytes(encode_scan(level->scan())) != slot.scan_hash) {
            fail("{}: changed during the bake; bake again", utf8_of(slot.source.path));
        }
        slot.level = std::move(level);
    }
    return --slot.uses_left == 0 ? std::move(slot.level) : slot.level;
}

}  // namespace nav::detail

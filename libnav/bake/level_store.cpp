#include "bake/level_store.h"

#include <cassert>

#include "core/failure.h"

namespace nav::detail {

LevelStore::LevelStore(const WorldSpec& spec, std::size_t keep_bytes) : keep_bytes_(keep_bytes) {
    for (const SublevelSpec& sublevel : spec.sublevels) {
        for (const PlacedFile& placed : sublevel.geometry) {
            if (!numbers_.emplace(placed.file, slots_.size()).second) continue;
            slots_.push_back(std::make_unique<Slot>());
            slots_.back()->path = placed.file;
        }
    }
}

std::size_t LevelStore::number_of(const std::filesystem::path& path) const {
    return numbers_.at(path);
}

FileScan LevelStore::scan(std::size_t file) {
    Slot& slot = *slots_[file];
    const std::lock_guard lock(slot.mutex);
    auto level = std::make_shared<const LevelFile>(slot.path);
    FileScan scan = level->scan();
    slot.scanned = scan.measures;
    // The first file is kept whatever its size, so that a single level is never read twice.
    if (scanned_bytes_.fetch_add(level->resident_bytes()) < keep_bytes_) slot.level = std::move(level);
    return scan;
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
        auto level = std::make_shared<const LevelFile>(slot.path);
        // The plan rests on the scan: a file that has grown since may obstruct chunks that do not list it.
        const SceneMeasures now = level->scan().measures;
        if (slot.scanned && (now.bounds != slot.scanned->bounds || now.triangles != slot.scanned->triangles)) {
            fail("{}: changed during the bake; bake again", slot.path.string());
        }
        slot.level = std::move(level);
    }
    return --slot.uses_left == 0 ? std::move(slot.level) : slot.level;
}

}  // namespace nav::detail

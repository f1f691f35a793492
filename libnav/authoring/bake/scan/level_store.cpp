#include "authoring/bake/scan/level_store.h"

#include <cassert>

#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

void refuse_import(const std::filesystem::path& file, double bytes, const MemoryBudget& budget) {
    if (!budget.is_given() || bytes <= budget.room()) return;
    fail(ErrorCode::limit_exceeded,
         "{}: reading it would take {}, and baking it perhaps more; raise --max-memory, or split the file",
         utf8_of(file), budget.excess(bytes));
}

/// Returns about how much memory a scan and its cache entry hold.
double held_by(const CachedScan& scanned) {
    return static_cast<double>(heap_bytes(scanned.scan.nodes) + heap_bytes(scanned.scan.parts) +
                               heap_bytes(scanned.entry.bytes));
}

}  // namespace

LevelStore::LevelStore(const WorldSpec& spec, Workers& workers, std::size_t keep_bytes, std::filesystem::path baked)
    : workers_(workers), baked_(std::move(baked)), scan_keep_bytes_(static_cast<double>(keep_bytes)) {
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

std::vector<FileScan> LevelStore::scan(const MemoryBudget& budget, const BakeListener& listener) {
    for (const auto& slot : slots_) listener.input(slot->source.path);
    std::vector<FileScan> scans(size());
    BakeProgress progress{BakeStage::scan, 0, size()};
    listener.progress(progress);
    double held = 0;
    double spare = 0;
    const auto note = [&](std::size_t file, CachedScan scanned) {
        Slot& slot = *slots_[file];
        slot.scan_hash = hash_bytes(encode_scan(scanned.scan));
        slot.resident_bytes = static_cast<double>(scanned.scan.resident_bytes);
        const std::lock_guard lock(mutex_);
        held += held_by(scanned);
        slot.entry = std::move(scanned.entry);
        scans[file] = std::move(scanned.scan);
        // The first file is kept whatever its size, so that a single level is not read again for its bake.
        if (scanned.level && kept_bytes_ < scan_keep_bytes_ && kept_bytes_ + slot.resident_bytes <= spare) {
            slot.level = scanned.level;
            kept_bytes_ += slot.resident_bytes;
            kept_.emplace_front(file, std::move(scanned.level));
        }
        ++progress.done;
        listener.progress(progress);
    };

    std::vector<std::vector<std::filesystem::path>> companions(size());
    workers_.for_each(size(), [&](std::size_t file) {
        listener.fail_if_cancelled();
        auto cached = find_scan(slots_[file]->source, baked_, companions[file], listener);
        if (cached) note(file, std::move(*cached));
    });
    std::vector<std::size_t> unknown;
    for (std::size_t file = 0; file < size(); ++file) {
        if (slots_[file]->entry.name.empty()) unknown.push_back(file);
    }

    std::vector<double> costs = import_bytes(unknown, budget.reserving(held));
    for (const std::size_t file : unknown) held += slots_[file]->estimate->scan;
    const MemoryBudget beside_scans = budget.reserving(held);
    double largest_cost = 0;
    for (std::size_t i = 0; i < unknown.size(); ++i) {
        costs[i] -= slots_[unknown[i]]->estimate->scan;
        refuse_import(path(unknown[i]), costs[i], beside_scans);
        largest_cost = std::max(largest_cost, costs[i]);
    }
    // A single import competes with no other for memory, so it is always kept.
    const double keep = std::clamp(beside_scans.room() - largest_cost, 0.0, std::max(0.0, beside_scans.room() / 3));
    spare = unknown.size() == 1 ? std::numeric_limits<double>::infinity() : keep;
    beside_scans.reserving(keep).for_each(workers_, costs, [&](std::size_t i) {
        listener.fail_if_cancelled();
        note(unknown[i], scan_by_importing(slots_[unknown[i]]->source, companions[unknown[i]], workers_, listener));
    });
    for (const FileScan& scan : scans) {
        for (const std::string& warning : scan.warnings) listener.warning(warning);
    }
    return scans;
}

CacheFile LevelStore::take_cache_entry(std::size_t file) {
    return {slots_[file]->entry.name, std::exchange(slots_[file]->entry.bytes, {})};
}

std::vector<double> LevelStore::import_bytes(std::span<const std::size_t> files, const MemoryBudget& budget) {
    std::vector<std::filesystem::path> paths;
    for (const std::size_t file : files) {
        // An estimate is of no use when there is no budget to check and no other file to make room for.
        if (!budget.is_given() && size() == 1) slots_[file]->estimate.emplace();
        if (!slots_[file]->estimate) paths.push_back(path(file));
    }
    const std::vector<ImportEstimate> estimates = estimate_imports(paths, workers_, budget);
    for (std::size_t i = 0; i < paths.size(); ++i) slots_[number_of(paths[i])]->estimate = estimates[i];
    std::vector<double> bytes;
    bytes.reserve(files.size());
    for (const std::size_t file : files) bytes.push_back(slots_[file]->estimate->peak);
    return bytes;
}

void LevelStore::expect(std::span<const std::size_t> uses) {
    assert(uses.size() == slots_.size());
    const std::lock_guard lock(mutex_);
    for (std::size_t file = 0; file < slots_.size(); ++file) {
        slots_[file]->uses_left = uses[file];
        if (uses[file] == 0) release(file);
    }
}

void LevelStore::keep_at_most(double bytes) {
    const std::lock_guard lock(mutex_);
    keep_limit_ = bytes;
    release_oldest(1);
}

void LevelStore::release(std::size_t file) {
    if (kept_.remove_if([&](const Kept& one) { return one.first == file; }) > 0) kept_bytes_ -= resident_bytes(file);
}

void LevelStore::release_oldest(std::size_t spared) {
    const double last = spared > 0 && !kept_.empty() ? resident_bytes(kept_.back().first) : 0;
    while (kept_.size() > spared && kept_bytes_ - last > keep_limit_) release(kept_.front().first);
}

std::shared_ptr<const LevelFile> LevelStore::borrow(std::size_t file) {
    Slot& slot = *slots_[file];
    const std::lock_guard importing(slot.mutex);
    std::shared_ptr<const LevelFile> level = slot.level.lock();
    if (!level) {
        {
            const std::lock_guard lock(mutex_);
            release_oldest(0);
        }
        // Holding the slot's mutex cannot deadlock: this thread parses every part that no idle thread takes.
        auto imported = std::make_shared<LevelFile>(slot.source.path, slot.source.project, &workers_);
        // The plan and the chunks' keys were made from the scan, which has a digest of every triangle.
        if (hash_bytes(encode_scan(imported->take_scan())) != slot.scan_hash) {
            fail(ErrorCode::changed, "{}: changed during the bake; bake again", utf8_of(slot.source.path));
        }
        level = std::move(imported);
        slot.level = level;
    }
    const std::lock_guard lock(mutex_);
    release(file);
    kept_.emplace_back(file, level);
    kept_bytes_ += slot.resident_bytes;
    release_oldest(1);
    return level;
}

std::shared_ptr<const LevelFile> LevelStore::take(std::size_t file) {
    std::shared_ptr<const LevelFile> level = borrow(file);
    const std::lock_guard lock(mutex_);
    assert(slots_[file]->uses_left > 0);
    if (--slots_[file]->uses_left == 0) release(file);
    return level;
}

std::vector<ImportEstimate> estimate_imports(std::span<const std::filesystem::path> files, Workers& workers,
                                             const MemoryBudget& budget) {
    // Estimating a glTF file holds its JSON as text and as a tree, which is many times larger.
    std::vector<double> costs;
    costs.reserve(files.size());
    for (const std::filesystem::path& file : files) costs.push_back(16 * static_cast<double>(stamp_of(file).bytes));
    std::vector<ImportEstimate> estimates(files.size());
    budget.for_each(workers, costs, [&](std::size_t i) {
        estimates[i] = estimate_import(files[i], budget.negligible_bytes(), budget.room());
        refuse_import(files[i], estimates[i].peak, budget);
    });
    return estimates;
}

}  // namespace nav::detail

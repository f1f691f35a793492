#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "authoring/bake/cache/scan_cache.h"
#include "authoring/bake/listener.h"
#include "authoring/bake/memory/memory_budget.h"
#include "authoring/bake/scan/level_file.h"
#include "authoring/import/estimate.h"
#include "authoring/manifest/world_spec.h"

namespace nav::detail {

/// The distinct level files of a world, numbered from 0. The store shares each import between the chunks that need it
/// and releases it after the last, so that memory depends on the chunks under way and not on the world's size.
class LevelStore {
public:
    /// Scanned files stay imported until they take `keep_bytes`; later ones are imported again when they are needed.
    /// Scans are looked up in the cache of the folder `baked`, unless that is empty. `workers` must outlive the store.
    LevelStore(const WorldSpec& spec, Workers& workers, std::size_t keep_bytes, std::filesystem::path baked = {});

    [[nodiscard]] std::size_t size() const { return slots_.size(); }
    [[nodiscard]] const std::filesystem::path& path(std::size_t file) const { return slots_[file]->source.path; }
    /// Returns the number of one of the spec's files.
    [[nodiscard]] std::size_t number_of(const std::filesystem::path& path) const;

    /// Measures every file, importing those that the cache does not know, and passes on their warnings. Throws
    /// `Failure`, before any import when one cannot fit the budget.
    std::vector<FileScan> scan(const MemoryBudget& budget, const BakeListener& listener);
    /// Returns the cache entry of a file that has been scanned. Only the first call gets the entry's bytes.
    CacheFile take_cache_entry(std::size_t file);

    /// Returns the memory that an imported file holds. The file must have been scanned.
    [[nodiscard]] double resident_bytes(std::size_t file) const { return slots_[file]->resident_bytes; }
    /// Returns the peak memory of importing each of `files`. Throws `Failure` on one that cannot fit the budget.
    std::vector<double> import_bytes(std::span<const std::size_t> files, const MemoryBudget& budget);

    /// States, after the scan, how often each file will be taken. Files that will never be taken are released at once.
    void expect(std::span<const std::size_t> uses);
    /// Limits the imports that the store keeps between uses to `bytes`, plus the import that was used last.
    void keep_at_most(double bytes);

    /// Imports the file if need be. Safe on many threads. Throws `Failure`, also when the file is no longer the one
    /// that was scanned.
    std::shared_ptr<const LevelFile> borrow(std::size_t file);
    /// Does the same as `borrow`, and spends one of the file's expected uses.
    std::shared_ptr<const LevelFile> take(std::size_t file);

private:
    struct Slot {
        SourceFile source;
        /// This mutex is held while the file is imported.
        std::mutex mutex;
        std::weak_ptr<const LevelFile> level;
        std::optional<ImportEstimate> estimate;
        double resident_bytes = 0;
        std::uint64_t scan_hash = 0;
        CacheFile entry;
        std::size_t uses_left = 0;
    };
    using Kept = std::pair<std::size_t, std::shared_ptr<const LevelFile>>;

    /// The caller of these two must hold `mutex_`. `spared` is 1 to keep the most recently used import, or else 0.
    void release(std::size_t file);
    void release_oldest(std::size_t spared);

    Workers& workers_;
    std::vector<std::unique_ptr<Slot>> slots_;
    std::map<std::filesystem::path, std::size_t> numbers_;
    std::filesystem::path baked_;
    double scan_keep_bytes_;

    /// This mutex guards the members below, and each slot's `uses_left`.
    std::mutex mutex_;
    /// The most recently used import is at the back.
    std::list<Kept> kept_;
    double kept_bytes_ = 0;
    double keep_limit_ = std::numeric_limits<double>::infinity();
};

/// Estimates the memory of importing each of `files`. Throws `Failure` on the first that cannot fit a given budget.
std::vector<ImportEstimate> estimate_imports(std::span<const std::filesystem::path> files, Workers& workers,
                                             const MemoryBudget& budget);

}  // namespace nav::detail

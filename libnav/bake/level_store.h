#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "bake/cache/scan_cache.h"
#include "bake/level_file.h"
#include "bake/world_spec.h"

namespace nav::detail {

/// The distinct files of a world, numbered from 0. It shares each import between the chunks that need it and lets go
/// after the last, so that memory follows the chunks under way and not the world.
class LevelStore {
public:
    /// Scanned files stay imported until they take `keep_bytes`; later ones are imported again when they are needed.
    /// Scans are looked up in the cache of the folder `baked`, unless that is empty.
    LevelStore(const WorldSpec& spec, std::size_t keep_bytes, std::filesystem::path baked = {});

    [[nodiscard]] std::size_t size() const { return slots_.size(); }
    [[nodiscard]] const std::filesystem::path& path(std::size_t file) const { return slots_[file]->source.path; }
    /// The number of one of the spec's files.
    [[nodiscard]] std::size_t number_of(const std::filesystem::path& path) const;

    /// Measures a file, importing it unless the cache knows it. Safe on many threads. Throws `Failure`.
    FileScan scan(std::size_t file);
    /// What the cache should hold for a file that has been scanned.
    [[nodiscard]] const CacheFile& cache_entry(std::size_t file) const { return slots_[file]->entry; }

    /// States, after the scan, how often each file will be taken. Those that will not be are released at once.
    void expect(std::span<const std::size_t> uses);

    /// Makes one of the expected uses, importing the file if need be. Safe on many threads. Throws `Failure`, also
    /// when the file is no longer the one that was scanned.
    std::shared_ptr<const LevelFile> take(std::size_t file);

private:
    struct Slot {
        SourceFile source;
        std::mutex mutex;
        std::shared_ptr<const LevelFile> level;
        std::uint64_t scan_hash = 0;
        CacheFile entry;
        std::size_t uses_left = 0;
    };

    std::vector<std::unique_ptr<Slot>> slots_;
    std::map<std::filesystem::path, std::size_t> numbers_;
    std::filesystem::path baked_;
    std::size_t keep_bytes_;
    std::atomic<std::size_t> scanned_bytes_ = 0;
};

}  // namespace nav::detail

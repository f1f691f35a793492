#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "bake/level_file.h"
#include "bake/world_spec.h"

namespace nav::detail {

/// The distinct files of a world, numbered from 0. It shares each import between the chunks that need it and lets go
/// after the last, so that memory follows the chunks under way and not the world.
class LevelStore {
public:
    /// Scanned files stay imported until they take `keep_bytes`; later ones are imported again when they are needed.
    LevelStore(const WorldSpec& spec, std::size_t keep_bytes);

    [[nodiscard]] std::size_t size() const { return slots_.size(); }
    [[nodiscard]] const std::filesystem::path& path(std::size_t file) const { return slots_[file]->path; }
    /// The number of one of the spec's files.
    [[nodiscard]] std::size_t number_of(const std::filesystem::path& path) const;

    /// Imports a file to measure it. Safe on many threads. Throws `Failure`.
    FileScan scan(std::size_t file);

    /// States, after the scan, how often each file will be taken. Those that will not be are released at once.
    void expect(std::span<const std::size_t> uses);

    /// Makes one of the expected uses, importing the file if need be. Safe on many threads. Throws `Failure`, also
    /// when the file no longer measures as it did in its scan.
    std::shared_ptr<const LevelFile> take(std::size_t file);

private:
    struct Slot {
        std::filesystem::path path;
        std::mutex mutex;
        std::shared_ptr<const LevelFile> level;
        std::optional<SceneMeasures> scanned;
        std::size_t uses_left = 0;
    };

    std::vector<std::unique_ptr<Slot>> slots_;
    std::map<std::filesystem::path, std::size_t> numbers_;
    std::size_t keep_bytes_;
    std::atomic<std::size_t> scanned_bytes_ = 0;
};

}  // namespace nav::detail

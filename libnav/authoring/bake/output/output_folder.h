#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "authoring/bake/cache/cache_file.h"
#include "authoring/bake/listener.h"
#include "format/index.h"
#include "nav/bake.h"

namespace nav::detail {

enum class FolderUse : std::uint8_t {
    read,     ///< Changes nothing, and does not make the folder.
    add,      ///< Adds files for a later writer to publish. Several writers may do this at once.
    publish,  ///< Has the folder to itself, since another writer's unpublished files would look like orphans.
};

/// Writes a world into a folder so that, whenever the process stops, the folder holds a whole world, old or new.
///
/// Chunk and collision files are named after their contents, so new ones never disturb the published world, and
/// replacing the index switches to all of them at once. The folder stays locked for this object's life.
class OutputFolder {
public:
    /// Makes the folder if need be, and waits for writers in its way. `listener` must outlive it. Throws `Failure`.
    OutputFolder(std::filesystem::path folder, const BakeListener& listener, FolderUse use = FolderUse::publish);
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;
    /// If this writer was to publish and did not, the destructor removes the files and folders that it added.
    ~OutputFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return folder_; }

    /// Each of these writes one file, unless the folder has it already. They are safe on many threads, and throw
    /// `Failure`.
    IndexedFile add_chunk(const ChunkSettings& settings, ByteView bytes);
    IndexedFile add_collision(const ChunkSettings& settings, ByteView bytes);
    void add_to_cache(const CacheFile& file);

    /// Returns whether the folder's published index equals `index`.
    [[nodiscard]] bool has_published(const Index& index) const;
    /// Returns the names of the published world's chunk and collision files. It is empty when no world is published.
    [[nodiscard]] std::set<std::string> published_names() const;

    /// Replaces the index, then removes the files that earlier bakes wrote and neither `index` nor `cached` names.
    /// Throws `Failure` when a file of `index` is missing or the index cannot be written; the old world then stands.
    void publish(const Index& index, const std::set<std::string>& cached = {});

    /// Removes the index, then all else that bakes wrote. Returns the number of files removed. Throws `Failure`.
    std::size_t clean();

private:
    void make_and_lock();
    IndexedFile add(const ChunkSettings& settings, std::string_view extension, ByteView bytes);
    void add_file(const std::filesystem::path& path, ByteView bytes);
    /// Returns the files, other than the index, that bakes wrote and that `kept` does not name.
    [[nodiscard]] std::vector<std::filesystem::path> orphans(const std::set<std::string>& kept,
                                                             const std::set<std::string>& published) const;

    std::filesystem::path folder_;
    const BakeListener* listener_;
    FolderUse use_;
    std::shared_ptr<const void> lock_;
    std::mutex mutex_;
    std::vector<std::filesystem::path> unpublished_;
    /// The innermost folder comes first.
    std::vector<std::filesystem::path> made_folders_;
};

}  // namespace nav::detail

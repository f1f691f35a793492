#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "bake/listener.h"
#include "chunk/index.h"
#include "nav/bake.h"

namespace nav::detail {

/// Writes a world into a folder so that, whenever the process stops, the folder holds a whole world, old or new.
///
/// Chunk and collision files are named after their contents, so new ones never disturb the published world, and
/// replacing the index switches to all of them at once. The folder stays locked for this object's life, since one
/// writer's unpublished files would look like orphans to another.
class OutputFolder {
public:
    /// Makes the folder if need be, and waits for any other writer. `listener` must outlive it. Throws `Failure`.
    OutputFolder(std::filesystem::path folder, const BakeListener& listener);
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;
    /// Removes the files that it added and did not publish.
    ~OutputFolder();

    /// Each writes one file, unless the folder has it already. Safe on many threads. Throws `Failure`.
    IndexedFile add_chunk(const ChunkSettings& settings, ByteView bytes);
    IndexedFile add_collision(const ChunkSettings& settings, ByteView bytes);

    /// Replaces the index, then removes the files that earlier bakes wrote and `index` does not name. Throws `Failure`
    /// when a file of `index` is missing or the index cannot be written; the old world then stands.
    void publish(const Index& index);

private:
    IndexedFile add(const ChunkSettings& settings, std::string_view extension, ByteView bytes);
    void write_unless_same(const std::string& name, ByteView bytes) const;

    std::filesystem::path folder_;
    const BakeListener* listener_;
    std::shared_ptr<const void> lock_;
    std::mutex mutex_;
    std::vector<std::string> unpublished_;
};

}  // namespace nav::detail

#include "base/failure.h"
#include "format/source_files.h"
#include "format/steady_reading.h"
#include "nav/inspect.h"
#include "world/stream/chunk_loading.h"

namespace nav {

Result<VerifiedFiles> verify_files(const std::shared_ptr<const FileSource>& source, const VerifyOptions& options) {
    using namespace detail;
    return guarded([&] {
        if (!source) fail_argument("the file source is null");
        return read_steadily(*source, [&](const Index& index) {
            VerifiedFiles read;
            for (const IndexedChunk& entry : index.chunks) {
                read.chunk_bytes += load_indexed_chunk(source, index, entry, nullptr)->file_bytes;
                ++read.chunk_files;
                if (!options.collision || entry.collision.name.empty()) continue;
                const std::string name = source->describe(entry.collision.name);
                const auto file = open_file(source, entry.collision.name);
                // The pages come first, because they give the more exact message, and bound the size of the file.
                Collision(file, entry.chunk.hash, name).check();
                if (hash_bytes(read_range(*file, 0, file->size(), name)) != entry.collision.hash) {
                    fail_damaged("{}: is not the collision file that {} names; bake again", name, index_file_name);
                }
                read.collision_bytes += file->size();
                ++read.collision_files;
            }
            return read;
        });
    });
}

}  // namespace nav

#include "inspect/folder_check.h"

#include "base/failure.h"
#include "platform/paths.h"
#include "world/stream/chunk_loading.h"

namespace nav::detail {

FolderCheck check_folder(const std::filesystem::path& folder, bool with_collision) {
    const auto source = folder_source(folder);
    const Index index = read_index(*source);
    FolderCheck read;
    for (const IndexedChunk& entry : index.chunks) {
        read.chunk_bytes += load_indexed_chunk(source, index, entry, false)->file_bytes;
        ++read.chunk_files;
        if (!with_collision || entry.collision.name.empty()) continue;
        const std::filesystem::path path = file_in(folder, entry.collision.name);
        const SharedBytes file = map_file(path);
        Collision(file, entry.chunk.hash, utf8_of(path)).check();
        if (hash_bytes(file.view) != entry.collision.hash) {
            fail_damaged("{}: is not the collision file that {} names; bake again", utf8_of(path), index_file_name);
        }
        read.collision_bytes += file.view.size();
        ++read.collision_files;
    }
    return read;
}

}  // namespace nav::detail

#pragma once

#include "format/index.h"
#include "platform/files.h"
#include "support/files.h"

namespace nav::detail {

inline std::filesystem::path format_one_dir() {
    return test::source_dir() / "testdata/compat/format-1";
}

/// The drone's files of one sublevel of that folder's world.
struct FormatOneFiles {
    explicit FormatOneFiles(std::string_view sublevel)
        : entry(*std::ranges::find(index.chunks, find_sublevel(index, sublevel), &IndexedChunk::sublevel)) {}

    std::filesystem::path folder = format_one_dir() / "world";
    Index index = read_index(folder);
    IndexedChunk entry;
    Bytes chunk = read_file(folder / entry.chunk.name);
    Bytes collision = read_file(folder / entry.collision.name);
};

}  // namespace nav::detail

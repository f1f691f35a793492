#include "authoring/import/gltf/glb.h"

#include <cstring>

#include "base/failure.h"

namespace nav::detail {

GltfParts split_glb(std::string_view bytes) {
    constexpr std::size_t header_size = 12;
    constexpr std::size_t chunk_header_size = 8;
    const auto word_at = [&](std::size_t offset) {
        std::uint32_t word = 0;
        std::memcpy(&word, &bytes[offset], sizeof word);
        return word;
    };
    if (bytes.size() < header_size) fail_input("the file ends inside its header; it may be cut off");
    if (word_at(4) != 2) fail_input("GLB version {} cannot be read; export glTF 2.0", word_at(4));
    const std::size_t size = word_at(8);
    if (size > bytes.size()) fail_input("the file has {} of its {} bytes; it may be cut off", bytes.size(), size);

    GltfParts parts;
    for (std::size_t offset = header_size; offset + chunk_header_size <= size;) {
        const std::size_t start = offset + chunk_header_size;
        if (word_at(offset) > size - start) fail_input("the chunk at byte {} runs past the end of the file", offset);
        const std::string_view type = bytes.substr(offset + 4, 4);
        const std::string_view chunk = bytes.substr(start, word_at(offset));
        if (type == "JSON" && offset == header_size) parts.json = chunk;
        if (type == std::string_view("BIN\0", 4) && !parts.binary) parts.binary = as_bytes(chunk);
        offset = start + chunk.size();
    }
    // Some exporters pad with zeros rather than spaces.
    while (parts.json.ends_with('\0')) parts.json.remove_suffix(1);
    if (parts.json.empty()) fail_input("the file does not start with a JSON chunk");
    return parts;
}

}  // namespace nav::detail

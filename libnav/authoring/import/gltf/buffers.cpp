#include "authoring/import/gltf/buffers.h"

#include <algorithm>
#include <charconv>

#include "authoring/import/file_limits.h"
#include "authoring/import/gltf/meshopt.h"
#include "authoring/import/gltf/place.h"
#include "authoring/text/text.h"
#include "base/ascii.h"
#include "base/message.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

namespace fs = std::filesystem;

/// A '%' without two hexadecimal digits stands for itself.
std::string percent_decoded(std::string_view uri) {
    std::string decoded;
    while (!uri.empty()) {
        unsigned code = 0;
        const bool escape = uri.size() >= 3 && uri.front() == '%' &&
                            std::from_chars(uri.data() + 1, uri.data() + 3, code, 16).ptr == uri.data() + 3;
        decoded += escape ? static_cast<char>(code) : uri.front();
        uri.remove_prefix(escape ? 3 : 1);
    }
    return decoded;
}

fs::path relative_path_of(std::string name) {
    std::ranges::replace(name, '\\', '/');
    if (name.find('\0') != std::string::npos) fail_input("{} is not a file name", excerpt(name));
    const bool has_scheme = name.find(':') < name.find('/');
    if (has_scheme || name.starts_with('/')) {
        fail_input("{} is remote or absolute; keep the buffer with the level and name it by a relative path",
                   excerpt(name));
    }
    return path_from_utf8(name).lexically_normal();
}

/// The root of the file system never counts as a project's folder, since that would allow every file.
bool lies_under(const fs::path& file, const fs::path& folder) {
    const fs::path relative = file.lexically_relative(folder);
    return folder.has_relative_path() && !relative.empty() && *relative.begin() != "..";
}

void refuse_escape(const fs::path& relative, const fs::path& folder, const fs::path& project) {
    if (*relative.begin() != "..") return;
    // Symbolic links are resolved first, as the system does before it follows a '..'.
    const fs::path start = real_path(folder);
    const fs::path target = normal_path(start / relative);
    if (lies_under(target, start.parent_path())) return;
    if (!project.empty() && lies_under(target, real_path(project))) return;
    fail_input("{} climbs out of the project; move the buffer nearer the level", excerpt(utf8_of(relative)));
}

Bytes decode_data_uri(std::string_view uri) {
    const std::size_t comma = uri.find(',');
    if (comma == std::string_view::npos) fail_input("its data URI has no comma before the data");
    const std::string_view stored = uri.substr(comma + 1);
    std::string data = stored.find('%') == std::string_view::npos ? std::string(stored) : percent_decoded(stored);
    const auto copy_of = [](ByteView bytes) { return Bytes(bytes.begin(), bytes.end()); };
    if (!lower_case(uri.substr(0, comma)).ends_with(";base64")) return copy_of(as_bytes(data));
    // tinygltf knows only a few media types. It stops at a bad character, which leaves the buffer too short.
    std::erase_if(data, is_blank);
    data.insert(0, "data:application/octet-stream;base64,");
    std::vector<unsigned char> bytes;
    std::string media_type;
    if (!tinygltf::DecodeDataURI(&bytes, media_type, data, 0, false)) fail_input("its data URI is empty or damaged");
    return copy_of(std::as_bytes(std::span(bytes)));
}

}  // namespace

ByteView GltfBuffers::view(int index) {
    return inside_element("bufferViews", index, [&] {
        const tinygltf::BufferView& described = document_.model.bufferViews[index];
        for (const char* name : {gltf_meshopt_khr, gltf_meshopt_ext}) {
            const auto meshopt = described.extensions.find(name);
            if (meshopt != described.extensions.end()) return decompress(index, meshopt->second);
        }
        return slice(described.buffer, described.byteOffset, described.byteLength);
    });
}

void GltfBuffers::reserve_decompressed(std::uint64_t bytes) {
    decompressed_bytes_ += bytes;
    if (decompressed_bytes_ > max_decompressed_bytes) {
        fail(ErrorCode::limit_exceeded, "the file decompresses to more than the limit of {} bytes; split the level",
             max_decompressed_bytes);
    }
    budget_.spend(bytes);
}

ByteView GltfBuffers::slice(int buffer_index, std::uint64_t offset, std::uint64_t size) {
    const ByteView bytes = buffer(buffer_index);
    if (offset + size > bytes.size()) {
        fail_input("it ends at byte {}, but buffers[{}] has {}", offset + size, buffer_index, bytes.size());
    }
    return bytes.subspan(offset, size);
}

ByteView GltfBuffers::decompress(int index, const tinygltf::Value& meshopt) {
    if (const auto known = decompressed_.find(index); known != decompressed_.end()) return known->second;
    const MeshoptLayout layout{
        .count = static_cast<std::size_t>(integer_member(meshopt, "count")),
        .stride = static_cast<std::size_t>(integer_member(meshopt, "byteStride")),
        .mode = meshopt.Get("mode").Get<std::string>(),
        .filter = meshopt.Has("filter") ? meshopt.Get("filter").Get<std::string>() : "NONE",
    };
    const ByteView packed = slice(integer_member(meshopt, "buffer"), integer_member(meshopt, "byteOffset", 0),
                                  integer_member(meshopt, "byteLength"));
    reserve_decompressed(layout.count * layout.stride);
    return decompressed_.emplace(index, decode_meshopt(packed, layout)).first->second;
}

ByteView GltfBuffers::buffer(int index) {
    return inside_element("buffers", index, [&] {
        const GltfBuffer& described = document_.buffers[index];
        const ByteView bytes = load(index);
        if (bytes.size() < described.size) {
            fail_input("{} has {} bytes, not {}; it may be cut off",
                       described.uri.empty() ? "the binary chunk" : excerpt(described.uri), bytes.size(),
                       described.size);
        }
        constexpr std::size_t most_padding = 15;
        if (!described.uri.empty() && bytes.size() > described.size + most_padding) {
            warnings_.insert(fmt::format("buffers[{}]: {} has {} bytes, not {}; it may be from another export", index,
                                         excerpt(described.uri), bytes.size(), described.size));
        }
        return bytes.first(described.size);
    });
}

ByteView GltfBuffers::load(int index) {
    const std::string_view uri = trimmed(document_.buffers[index].uri);
    if (uri.empty()) {
        if (index != 0 || !embedded_) fail_input("it has no 'uri', and no binary chunk is there for it");
        return *embedded_;
    }
    if (lower_case(uri.substr(0, 5)) != "data:") return load_file(uri);
    if (!data_uris_.contains(index)) data_uris_.emplace(index, decode_data_uri(uri));
    return data_uris_.at(index);
}

ByteView GltfBuffers::load_file(std::string_view uri) {
    const fs::path folder = file_.parent_path();
    const auto checked_path = [&](std::string name) {
        fs::path way = relative_path_of(std::move(name));
        refuse_escape(way, folder, project_);
        return way;
    };
    fs::path relative = checked_path(percent_decoded(uri));
    if (const auto known = files_.find(relative); known != files_.end()) return known->second;
    // Some exporters encode nothing, so a name such as "50%25.bin" may be meant as it stands.
    if (uri.find('%') != std::string_view::npos && path_kind(folder / relative) == PathKind::missing) {
        fs::path literal = checked_path(std::string(uri));
        if (const auto known = files_.find(literal); known != files_.end()) return known->second;
        if (path_kind(folder / literal) == PathKind::file) relative = std::move(literal);
    }
    const fs::path path = folder / relative;
    // Reading a pipe or a device might never end.
    if (is_special_file(path)) fail_input("{}: is not an ordinary file", utf8_of(path));
    Bytes bytes = read_file(path);
    refuse_lfs_pointer(as_text(bytes), utf8_of(path));
    budget_.add_input(bytes.size());
    companions_.push_back(relative);
    return files_.emplace(std::move(relative), std::move(bytes)).first->second;
}

}  // namespace nav::detail

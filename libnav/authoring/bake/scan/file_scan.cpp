#include "authoring/bake/scan/file_scan.h"

#include <cstring>
#include <type_traits>

#include "platform/paths.h"

namespace nav::detail {
namespace {

/// Raise this number whenever `transfer` changes.
constexpr std::uint64_t scan_layout = 3;

struct ScanWriter {
    Bytes bytes;

    void raw(const void* data, std::size_t size) {
        bytes.resize(bytes.size() + size);
        if (size > 0) std::memcpy(bytes.data() + bytes.size() - size, data, size);
    }
    void length(const auto& sequence) {
        const std::uint64_t size = sequence.size();
        raw(&size, sizeof size);
    }
    void path(const std::filesystem::path& value) {
        const std::string text = generic_utf8_of(value);
        length(text);
        raw(text.data(), text.size());
    }
};

struct ScanReader {
    ByteView rest;
    bool whole = true;

    void raw(void* data, std::size_t size) {
        whole = whole && size <= rest.size();
        if (!whole || size == 0) return;
        std::memcpy(data, rest.data(), size);
        rest = rest.subspan(size);
    }
    void length(auto& sequence) {
        std::uint64_t size = 0;
        raw(&size, sizeof size);
        whole = whole && size <= rest.size();
        sequence.resize(whole ? size : 0);
    }
    void path(std::filesystem::path& value) {
        std::string text;
        length(text);
        raw(text.data(), text.size());
        value = path_from_utf8(text);
    }
};

/// One function both writes and reads a scan, so that the two directions cannot disagree.
template <class Stream, class Value>
void transfer(Stream& stream, Value& value) {
    using Type = std::remove_const_t<Value>;
    const auto fields = [&](auto&... field) { (transfer(stream, field), ...); };
    if constexpr (std::is_same_v<Type, FileScan>) {
        fields(value.measures, value.companions, value.warnings, value.nodes, value.parts, value.resident_bytes);
    } else if constexpr (std::is_same_v<Type, ScannedNode>) {
        fields(value.name, value.parent, value.transform, value.extras, value.instanced, value.copies);
    } else if constexpr (std::is_same_v<Type, ScannedPart>) {
        fields(value.node, value.object, value.groups, value.material, value.bounds, value.digest, value.size);
    } else if constexpr (std::is_same_v<Type, std::filesystem::path>) {
        stream.path(value);
    } else if constexpr (std::is_trivially_copyable_v<Type>) {
        stream.raw(&value, sizeof value);
    } else {
        stream.length(value);
        for (auto& element : value) transfer(stream, element);
    }
}

bool refers_within_itself(const FileScan& scan) {
    const auto nodes = static_cast<std::int32_t>(scan.nodes.size());
    for (std::int32_t node = 0; node < nodes; ++node) {
        if (scan.nodes[node].parent < -1 || scan.nodes[node].parent >= node) return false;
    }
    return std::ranges::all_of(scan.parts,
                               [&](const ScannedPart& part) { return part.node >= -1 && part.node < nodes; });
}

}  // namespace

Bytes encode_scan(const FileScan& scan) {
    ScanWriter writer;
    transfer(writer, scan);
    const std::uint64_t checksum = hash_bytes(writer.bytes) + scan_layout;
    transfer(writer, checksum);
    return std::move(writer.bytes);
}

std::optional<FileScan> decode_scan(ByteView bytes) {
    std::uint64_t checksum = 0;
    if (bytes.size() < sizeof checksum) return std::nullopt;
    ScanReader reader{bytes.first(bytes.size() - sizeof checksum)};
    std::memcpy(&checksum, bytes.last(sizeof checksum).data(), sizeof checksum);
    if (checksum != hash_bytes(reader.rest) + scan_layout) return std::nullopt;
    FileScan scan;
    transfer(reader, scan);
    if (!reader.whole || !reader.rest.empty() || !refers_within_itself(scan)) return std::nullopt;
    return scan;
}

}  // namespace nav::detail

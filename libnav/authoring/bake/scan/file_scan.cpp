#include "authoring/bake/scan/file_scan.h"

#include <algorithm>

#include "authoring/bake/cache/cache_file.h"
#include "base/failure.h"

namespace nav::detail {
namespace {

/// Raise this number whenever the stored fields of a scan change.
constexpr std::uint64_t scan_layout = 3;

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
    return FieldWriter().add(scan).sealed(scan_layout);
}

std::optional<FileScan> decode_scan(ByteView bytes) try {
    FieldReader fields(bytes, scan_layout);
    FileScan scan;
    fields.read(scan);
    if (!fields.at_end() || !refers_within_itself(scan)) return std::nullopt;
    return scan;
} catch (const Failure&) {
    return std::nullopt;
}

}  // namespace nav::detail

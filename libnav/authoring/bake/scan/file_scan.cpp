#include "authoring/bake/scan/file_scan.h"

#include <algorithm>
#include <array>

#include "authoring/bake/cache/cache_file.h"
#include "base/failure.h"

namespace nav::detail {
namespace {

/// Raise this number whenever the stored fields of a scan change.
constexpr std::uint64_t scan_layout = 4;

bool refers_within_itself(const FileScan& scan) {
    const auto nodes = static_cast<std::int32_t>(scan.nodes.size());
    for (std::int32_t node = 0; node < nodes; ++node) {
        if (scan.nodes[node].parent < -1 || scan.nodes[node].parent >= node) return false;
    }
    return std::ranges::all_of(scan.parts,
                               [&](const ScannedPart& part) { return part.node >= -1 && part.node < nodes; });
}

/// Whether this is the name that Godot gives a body or a shape that its user has not named.
bool is_stock_name(std::string_view name) {
    constexpr std::array<std::string_view, 3> stock{"CollisionShape3D", "CollisionPolygon3D", "StaticBody3D"};
    name.remove_prefix(std::min(name.find_first_not_of("@_"), name.size()));
    return std::ranges::any_of(stock, [&](std::string_view start) { return name.starts_with(start); });
}

}  // namespace

std::vector<std::int32_t> holders_of(const FileScan& scan, const ScannedPart& part) {
    if (part.node < 0) return {};
    std::vector<std::int32_t> holders{part.node};
    if (!is_physics_shape(part.role)) return holders;
    const auto last = [&]() -> const ScannedNode& { return scan.nodes[holders.back()]; };
    while (!last().is_body && last().parent >= 0) holders.push_back(last().parent);
    if (!last().is_body) holders.resize(1);
    while (is_stock_name(last().name) && last().parent >= 0) holders.push_back(last().parent);
    return holders;
}

std::string source_name_of(const FileScan& scan, const ScannedPart& part) {
    if (part.node < 0) return part.object.empty() && !part.groups.empty() ? part.groups[0] : part.object;
    const std::vector<std::int32_t> holders = holders_of(scan, part);
    // A body says more than its shape, which is often called just "Shape".
    return scan.nodes[holders.back()].name;
}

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

#include <algorithm>

#include "authoring/import/estimate.h"
#include "authoring/import/obj/reader.h"
#include "authoring/text/text.h"
#include "base/ascii.h"
#include "platform/files.h"

// Estimates for the formats that are read by lines. The factors are the sizes of the readers' structures, with the
// allocator's overhead and the growth of vectors.

namespace nav::detail {
namespace {

struct LineCounts {
    double lines = 0;
    double vertices = 0;
    double faces = 0;
    double corners = 0;
    double names = 0;
    bool wide = false;  ///< The file is UTF-16 or UTF-32, so a converted copy is held beside it.
};

/// Reads in blocks, since the file may not fit in memory. Skipping zero bytes is all that UTF-16 and UTF-32 need here.
LineCounts count_lines(const std::filesystem::path& file) {
    LineCounts counts;
    char first = 0;
    int words = 0;
    bool in_word = false;
    bool in_comment = false;
    const auto take = [&](char c) {
        if (c == '\n' || c == '\r') {
            counts.lines += words > 0 ? 1 : 0;
            counts.vertices += first == 'v' ? 1 : 0;
            counts.faces += first == 'f' ? 1 : 0;
            counts.corners += first == 'f' ? std::max(words - 1, 3) : 0;
            counts.names += first == 'o' || first == 'g' || first == 'u' ? 1 : 0;
            first = 0;
            words = 0;
            in_comment = false;
        }
        in_comment = in_comment || c == '#';
        if (in_comment) return;
        const bool is_word = static_cast<unsigned char>(c) > ' ';
        if (is_word && words == 1 && in_word && first == 'v') first = ' ';
        if (is_word && !in_word && words++ == 0) first = static_cast<char>(c | 0x20);
        in_word = is_word;
    };
    read_blocks(file, estimate_block_bytes, [&](ByteView block) {
        for (const char c : as_text(block)) c == 0 ? void(counts.wide = true) : take(c);
    });
    take('\n');
    return counts;
}

}  // namespace

ImportEstimate estimate_obj(const EstimateRequest& request) {
    constexpr double most_per_byte = 24;
    if (request.size * most_per_byte <= request.negligible) return {request.size * most_per_byte};
    const LineCounts counts = count_lines(request.file);
    const double text = request.size * (counts.wide ? 1.5 : 1);
    const double parts = 3 * std::min<double>(request.size, obj_part_bytes * obj_parts_at_once);
    const double triangles = counts.corners - 2 * counts.faces;
    const double polygons = std::min(counts.faces, triangles - counts.faces);
    const double meshes = std::min(counts.names, counts.faces);
    const double scan = meshes * scan_bytes_per_name;
    return {text + parts + counts.vertices * 60 + triangles * 20 + polygons * 56 + meshes * 500 + scan, scan};
}

ImportEstimate estimate_voxel_map(const EstimateRequest& request) {
    const LineCounts counts = count_lines(request.file);
    return {request.size * (counts.wide ? 1.5 : 1) + counts.lines * 24};
}

}  // namespace nav::detail

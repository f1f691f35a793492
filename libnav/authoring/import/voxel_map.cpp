#include "authoring/import/voxel_map.h"

#include "authoring/import/file_limits.h"
#include "authoring/text/text.h"
#include "base/ascii.h"
#include "base/failure.h"
#include "base/message.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

/// Reads a line of exactly three whole numbers, each from `least` up to but not including its `end`.
Voxel read_map_triple(std::string_view rest, std::int32_t least, const Voxel& end, std::string_view source,
                      std::size_t line) {
    Voxel triple{};
    for (int axis = 0; axis < 3; ++axis) {
        const std::string_view word = take_word(rest);
        const std::optional<std::int64_t> value = parse_integer(word);
        if (word.empty()) fail_input("{}:{}: expected three whole numbers, but found {}", source, line, axis);
        if (!value) fail_input("{}:{}: {}", source, line, integer_problem(word));
        if (*value < least || *value >= end[axis]) {
            fail_input("{}:{}: {} is {}, but must be from {} to {}", source, line, "xyz"[axis], *value, least,
                       end[axis] - 1);
        }
        triple[axis] = static_cast<std::int32_t>(*value);
    }
    if (!trimmed(rest).empty()) fail_input("{}:{}: {} follows the three numbers", source, line, excerpt(trimmed(rest)));
    return triple;
}

}  // namespace

VoxelMap parse_voxel_map(std::string_view bytes, std::string_view source) {
    std::string storage;
    Lines lines(decode_text(bytes, source, storage), source);
    std::string_view row;
    const auto next_row = [&] {
        while (lines.next()) {
            row = trimmed(lines.text().substr(0, lines.text().find('#')));
            if (!row.empty()) return true;
        }
        return false;
    };

    if (!next_row()) fail_input("{}: the file is empty", source);
    const std::string kind = lower_case(take_word(row));
    if (kind != "voxel" && kind != "rev_voxel") {
        fail_input("{}:{}: a .3dmap starts with 'voxel X Y Z' or 'rev_voxel X Y Z', not {}", source, lines.number(),
                   excerpt(lines.text()));
    }
    const Voxel size = read_map_triple(row, 1, {voxel_limit, voxel_limit, voxel_limit}, source, lines.number());
    const bool reversed = kind == "rev_voxel";
    const double grid = VoxelBox{{}, size}.volume();
    if (reversed && grid > static_cast<double>(max_map_voxels)) {
        fail(ErrorCode::limit_exceeded, "{}:{}: the grid is over the limit of {} voxels for a 'rev_voxel' map", source,
             lines.number(), max_map_voxels);
    }
    std::vector<Voxel> listed;
    while (next_row()) {
        if (listed.size() == max_map_voxels) {
            fail(ErrorCode::limit_exceeded, "{}:{}: more than the limit of {} voxels are listed", source,
                 lines.number(), max_map_voxels);
        }
        listed.push_back(read_map_triple(row, 0, size, source, lines.number()));
    }
    return {size, std::move(listed), reversed};
}

VoxelMap import_voxel_map(const std::filesystem::path& file) {
    return parse_voxel_map(as_text(read_file(file)), utf8_of(file));
}

}  // namespace nav::detail

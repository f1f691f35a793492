#include <sstream>

#include "authoring/import/voxel_map.h"
#include "authoring/text/text.h"
#include "import/readers.h"
#include "platform/paths.h"
#include "support/files.h"

namespace nav::detail {
namespace {

std::vector<std::string> tab_separated(std::string_view line) {
    std::vector<std::string> cells;
    std::istringstream stream{std::string(line)};
    for (std::string cell; std::getline(stream, cell, '\t');) cells.push_back(cell);
    return cells;
}

TEST_CASE("real files measure as other readers found them") {
    const auto data = test::data_dir();
    if (!data) return;
    const std::string table = read_text(*data / "expected.tsv");
    Lines lines(table);
    REQUIRE(lines.next());
    while (lines.next()) {
        std::vector<std::string> row = tab_separated(lines.text());
        // The columns hold the rest shape, and the note the box that the specification gives.
        const bool is_posed = row.back().starts_with("box with skin");
        std::istringstream note(is_posed ? row.back().substr(row.back().find(':') + 1) : "");
        for (std::size_t column = 2; is_posed && column < 8; ++column) note >> row.at(column);
        CAPTURE(row.at(0));
        const SceneMeasures measured = measure(import_scene(file_in(*data, row.at(0))));
        CHECK(measured.triangles == std::stoull(row.at(1)));
        if (measured.triangles == 0) continue;
        const auto vector_at = [&](std::size_t i) {
            return Vec3{std::stod(row.at(i)), std::stod(row.at(i + 1)), std::stod(row.at(i + 2))};
        };
        const double tolerance = 1e-5 * std::max(length(vector_at(2)), length(vector_at(5)));
        CHECK(distance(measured.bounds.min, vector_at(2)) <= tolerance);
        CHECK(distance(measured.bounds.max, vector_at(5)) <= tolerance);
        if (is_posed || row.back().starts_with("area is not a usable reference")) continue;
        // The table takes faces as flat. This file's quad is folded by 20 degrees, which adds 1.4%.
        const double folding = row.at(0).ends_with("issue-330.obj") ? 1.01421 : 1;
        CHECK(measured.area == Approx(std::stod(row.at(8)) * folding).epsilon(1e-5));
    }
    CHECK(lines.number() > 100);
}

TEST_CASE("a real voxel map is read whole") {
    const auto data = test::data_dir();
    if (!data) return;
    const VoxelMap map = import_voxel_map(*data / "voxel" / "Complex.3dmap");
    CHECK(map.size == Voxel{246, 154, 205});
    CHECK(map.listed.size() == 46298);
}

}  // namespace
}  // namespace nav::detail

#include "navbake/inspect.h"

#include "common/console.h"
#include "common/files.h"
#include "common/format.h"

namespace nav::tools {
namespace {

LevelSummary sum_of_levels(std::span<const LevelSummary> levels) {
    LevelSummary sum;
    for (const LevelSummary& level : levels) {
        sum.triangles += level.triangles;
        sum.area += level.area;
        sum.bounds.add(level.bounds);
        sum.warnings.insert(sum.warnings.end(), level.warnings.begin(), level.warnings.end());
        if (level.blocked_voxels) sum.blocked_voxels = sum.blocked_voxels.value_or(0) + *level.blocked_voxels;
    }
    return sum;
}

Json level_json(const LevelSummary& level) {
    const Bounds& bounds = level.bounds;
    Json json = Json::Object{{"triangles", level.triangles},
                             {"area", level.area},
                             {"min", bounds.empty() ? Json() : Json(bounds.min)},
                             {"max", bounds.empty() ? Json() : Json(bounds.max)}};
    if (level.blocked_voxels) json.set("blocked_voxels", *level.blocked_voxels);
    return json;
}

void print_level(std::string_view title, const LevelSummary& level) {
    const Bounds& bounds = level.bounds;
    write_line(title);
    if (level.blocked_voxels) print_line("  blocked    {}", format_count(*level.blocked_voxels, "voxel"));
    if (!level.blocked_voxels || level.triangles > 0) {
        print_line("  triangles  {}", format_count(level.triangles));
        print_line("  area       {:.7g}", level.area);
    }
    if (bounds.empty()) return;
    const Vec3 size = bounds.max - bounds.min;
    print_line("  min        {:.7g},{:.7g},{:.7g}", bounds.min.x, bounds.min.y, bounds.min.z);
    print_line("  max        {:.7g},{:.7g},{:.7g}", bounds.max.x, bounds.max.y, bounds.max.z);
    print_line("  size       {:.7g} x {:.7g} x {:.7g}", size.x, size.y, size.z);
}

}  // namespace

void print_level_summaries(std::span<const std::filesystem::path> levels, std::span<const LevelSummary> summaries,
                           bool json) {
    const LevelSummary all = sum_of_levels(summaries);
    for (const std::string& warning : all.warnings) print_warning(warning);

    if (!json) {
        for (std::size_t i = 0; i < levels.size(); ++i) print_level(utf8_of(levels[i]), summaries[i]);
        if (levels.size() > 1) print_level("Together", all);
        return;
    }
    Json::Array files;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        files.emplace_back(level_json(summaries[i])).set("file", utf8_of(levels[i]));
    }
    Json reply = level_json(all);
    reply.set("files", files);
    reply.set("warnings", all.warnings);
    print_json(reply);
}

}  // namespace nav::tools

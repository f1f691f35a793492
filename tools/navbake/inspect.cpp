#include "navbake/inspect.h"

#include <algorithm>

#include "authoring/bake/level_store.h"
#include "base/workers.h"
#include "common/console.h"
#include "common/files.h"
#include "common/format.h"

namespace nav::tools {
namespace {

struct Inspection {
    detail::FileScan scan;
    /// Set where there is a voxel map.
    std::optional<std::uint64_t> blocked_voxels;

    void add(const Inspection& other) {
        scan.measures.triangles += other.scan.measures.triangles;
        scan.measures.area += other.scan.measures.area;
        scan.measures.bounds.add(other.scan.measures.bounds);
        scan.warnings.insert(scan.warnings.end(), other.scan.warnings.begin(), other.scan.warnings.end());
        if (other.blocked_voxels) blocked_voxels = blocked_voxels.value_or(0) + *other.blocked_voxels;
    }
};

std::uint64_t count_distinct(std::vector<detail::Voxel> voxels) {
    std::sort(voxels.begin(), voxels.end());
    return std::unique(voxels.begin(), voxels.end()) - voxels.begin();
}

Json inspection_json(const Inspection& inspection) {
    const auto& [triangles, area, bounds] = inspection.scan.measures;
    Json json = Json::Object{{"triangles", triangles},
                             {"area", area},
                             {"min", bounds.empty() ? Json() : Json(bounds.min)},
                             {"max", bounds.empty() ? Json() : Json(bounds.max)}};
    if (inspection.blocked_voxels) json.set("blocked_voxels", *inspection.blocked_voxels);
    return json;
}

void print_inspection(std::string_view title, const Inspection& inspection) {
    const auto& [triangles, area, bounds] = inspection.scan.measures;
    write_line(title);
    if (inspection.blocked_voxels) print_line("  blocked    {}", format_count(*inspection.blocked_voxels, "voxel"));
    if (!inspection.blocked_voxels || triangles > 0) {
        print_line("  triangles  {}", format_count(triangles));
        print_line("  area       {:.7g}", area);
    }
    if (bounds.empty()) return;
    const Vec3 size = bounds.max - bounds.min;
    print_line("  min        {:.7g},{:.7g},{:.7g}", bounds.min.x, bounds.min.y, bounds.min.z);
    print_line("  max        {:.7g},{:.7g},{:.7g}", bounds.max.x, bounds.max.y, bounds.max.z);
    print_line("  size       {:.7g} x {:.7g} x {:.7g}", size.x, size.y, size.z);
}

}  // namespace

void inspect_levels(std::span<const std::filesystem::path> levels, const detail::MemoryBudget& budget, bool json) {
    std::vector<Inspection> inspections(levels.size());
    detail::Workers workers(budget.threads());
    std::vector<double> costs(levels.size());
    if (budget.is_given() || levels.size() > 1) {
        std::ranges::transform(estimate_imports(levels, workers, budget), costs.begin(), &detail::ImportEstimate::peak);
    }
    budget.for_each(workers, costs, [&](std::size_t i) {
        const detail::LevelFile level(levels[i]);
        inspections[i].scan = {level.measures(), {}, level.scan().warnings};
        if (const auto& map = level.voxel_map()) inspections[i].blocked_voxels = count_distinct(map->blocked);
    });
    Inspection all;
    for (const Inspection& inspection : inspections) all.add(inspection);
    for (const std::string& warning : all.scan.warnings) print_warning(warning);

    if (!json) {
        for (std::size_t i = 0; i < levels.size(); ++i) print_inspection(utf8_of(levels[i]), inspections[i]);
        if (levels.size() > 1) print_inspection("Together", all);
        return;
    }
    Json::Array files;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        files.emplace_back(inspection_json(inspections[i])).set("file", utf8_of(levels[i]));
    }
    Json reply = inspection_json(all);
    reply.set("files", files);
    reply.set("warnings", all.scan.warnings);
    print_json(reply);
}

}  // namespace nav::tools

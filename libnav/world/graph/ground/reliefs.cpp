#include "world/graph/ground/reliefs.h"

namespace nav::detail {
namespace {

/// A part is not halved once it is this many voxels thick, or this many columns wide.
constexpr double thin_relief = 0.25;
constexpr int narrow_relief = 2;

double feet_in(const Band& band) {
    return std::clamp<double>(band.surface(), band.low, band.high);
}

}  // namespace

Reliefs::Reliefs(const FloorPlan& plan) : plan_(&plan) {
    for (const FloorPlan::Polygon& polygon : plan.polygons())
        reliefs_.push_back(fitted(polygon, {{0, polygon.first_row}, {tile_size, polygon.end_row}}));
    for (std::size_t number = 0; number < plan.polygons().size(); ++number) divide(plan.polygons()[number], number);
    reliefs_.shrink_to_fit();
}

Reliefs::Columns Reliefs::trimmed(const FloorPlan::Polygon& polygon, const Columns& columns) const {
    Columns held{{tile_size, tile_size}, {0, 0}};
    for (std::uint8_t row = columns.lo[1]; row < columns.hi[1]; ++row) {
        const StackBands::Run& run = plan_->run_of(polygon, row);
        const std::uint8_t from = std::max(run.from, columns.lo[0]);
        const std::uint8_t to = std::min(run.to, columns.hi[0]);
        if (from >= to) continue;
        held.lo = {std::min(held.lo[0], from), std::min(held.lo[1], row)};
        held.hi = {std::max(held.hi[0], to), static_cast<std::uint8_t>(row + 1)};
    }
    return held;
}

/// The polygon must have one of the columns. The planes get the mean slope between neighbours.
Reliefs::Relief Reliefs::fitted(const FloorPlan::Polygon& polygon, const Columns& columns) const {
    const StackBands& bands = plan_->bands();
    Relief relief{trimmed(polygon, columns)};
    const auto [lo, hi] = relief.columns;
    std::array<double, 2> rise{};
    std::array<double, 2> steps{};
    for (int row = lo[1]; row < hi[1]; ++row) {
        const StackBands::Run& run = plan_->run_of(polygon, row);
        const int first = std::max(run.from, lo[0]);
        const int last = std::min(run.to, hi[0]) - 1;
        if (first > last) continue;
        rise[0] += feet_in(bands.band(run, last)) - feet_in(bands.band(run, first));
        steps[0] += last - first;
        if (row + 1 == hi[1]) continue;
        const StackBands::Run& next = plan_->run_of(polygon, row + 1);
        for (int x = std::max<int>(first, next.from); x <= std::min(last, next.to - 1); ++x) {
            rise[1] += feet_in(bands.band(next, x)) - feet_in(bands.band(run, x));
            ++steps[1];
        }
    }
    for (const int axis : {0, 1}) relief.gain[axis] = static_cast<float>(rise[axis] / std::max(steps[axis], 1.0));

    double least = Bounds::infinity;
    double greatest = -Bounds::infinity;
    for (int row = lo[1]; row < hi[1]; ++row) {
        const StackBands::Run& run = plan_->run_of(polygon, row);
        for (int x = std::max(run.from, lo[0]); x < std::min(run.to, hi[0]); ++x) {
            const double height = feet_in(bands.band(run, x)) - relief.height_at(x + 0.5, row + 0.5);
            least = std::min(least, height);
            greatest = std::max(greatest, height);
        }
    }
    relief.height = (least + greatest) / 2;
    relief.half_thickness = static_cast<float>((greatest - least) / 2);
    return relief;
}

/// It cuts where `VoxelBox::halves` does, so a search that halves its parts finds their own reliefs.
void Reliefs::divide(const FloorPlan::Polygon& polygon, std::size_t number) {
    const Columns whole = reliefs_[number].columns;
    const int axis = whole.hi[0] - whole.lo[0] >= whole.hi[1] - whole.lo[1] ? 0 : 1;
    const int width = whole.hi[axis] - whole.lo[axis];
    if (2 * reliefs_[number].half_thickness <= thin_relief || width <= narrow_relief) return;
    std::array halves{whole, whole};
    halves[0].hi[axis] = halves[1].lo[axis] = static_cast<std::uint8_t>(whole.lo[axis] + width / 2);
    const std::size_t first = reliefs_.size();
    reliefs_[number].halves = static_cast<std::uint32_t>(first);
    for (const Columns& half : halves) reliefs_.push_back(fitted(polygon, half));
    divide(polygon, first);
    divide(polygon, first + 1);
}

Reliefs::Relief Reliefs::within(std::uint32_t polygon, const Columns& columns) const {
    const Relief* around = &reliefs_[polygon];
    while (around->halves != 0) {
        const Relief* const halves = &reliefs_[around->halves];
        const bool misses_first = halves[0].columns.clipped(columns).empty();
        if (!misses_first && !halves[1].columns.clipped(columns).empty()) break;
        around = misses_first ? halves + 1 : halves;
    }
    Relief relief = *around;
    if (const Columns common = relief.columns.clipped(columns); common != relief.columns)
        relief.columns = trimmed(plan_->polygons()[polygon], common);
    return relief;
}

}  // namespace nav::detail

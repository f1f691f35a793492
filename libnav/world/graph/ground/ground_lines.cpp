// The members of `Ground` that find how far a line can be walked.
#include "world/graph/ground/band_walk.h"
#include "world/graph/ground/ground.h"
#include "world/graph/ground/height_line.h"

namespace nav::detail {
namespace {

/// Returns how many borders between rows, up to `most`, the line surely crosses within the polygon that it is in.
int borders_within(const BandWalk& walk, const FloorPlan::Polygon& polygon, int most) {
    const PassedColumns& rows = walk.columns(1);
    const int way = rows.grows() ? 1 : 0;
    const FloorPlan::Width* const widths = &walk.here().plan->width_of(polygon, walk.row() + way);
    const double first_x = walk.columns(0).coordinate_at(rows.exit_of(walk.here().at[1]), walk.here().stack->corner[0]);
    const double gain = walk.columns(0).heading() * rows.spacing();
    int crossed = 0;
    while (crossed < most) {
        const FloorPlan::Width& width = widths[rows.grows() ? crossed : -crossed];
        const double low = width.from + touching;
        const double high = width.to - touching;
        const double x = first_x + gain * crossed;
        if (!(x > low && x < high)) break;
        const int stride = std::min<int>(width.repeats[way], most - crossed);
        const double room = gain > 0 ? high - x : x - low;
        if (std::abs(gain) * (stride - 1) > room) return crossed + 1 + static_cast<int>(room / std::abs(gain));
        crossed += stride;
    }
    return crossed;
}

/// Any line within a polygon can be walked, so this skips to the last column that the line surely has in it.
void cross_polygon(BandWalk& walk) {
    const BandWalk::Footing& here = walk.here();
    const FloorPlan::Polygon& polygon = here.plan->polygons()[here.plan->polygon_of(*here.run)];
    const PassedColumns& columns = walk.columns(0);
    const PassedColumns& rows = walk.columns(1);
    const int ahead = std::min(rows.grows() ? polygon.end_row - 1 - walk.row() : walk.row() - polygon.first_row,
                               rows.last() - here.at[1]);
    const int row = here.at[1] + (ahead > 0 ? borders_within(walk, polygon, ahead) : 0);
    const StackBands::Run& run = here.plan->run_of(polygon, rows.in_stack(row));
    const int end_of_run = here.at[0] + (columns.grows() ? run.to - 1 - walk.x() : walk.x() - run.from);
    walk.skip_within_stack({columns.column_before(rows.exit_of(row), here.at[0], end_of_run), row}, run);
}

}  // namespace

const GroundStack* Ground::stack_at(const Vec3& point) const {
    const std::array corner{floor_to_lattice(point.x) & -tile_size, floor_to_lattice(point[across_]) & -tile_size};
    if (stack_ != nullptr && stack_->corner[0] == corner[0] && stack_->corner[1] == corner[1]) return stack_;
    Voxel voxel = voxel_at(point);
    if (const GroundStack* stack = stacks_->of(cells_->find(voxel))) return stack;
    // The top of a band may be that of a cell.
    voxel[up_] = floor_to_lattice(point[up_] - 2 * touching);
    return stacks_->of(cells_->find(voxel));
}

Ground::Progress Ground::follow(const Vec3& from, const Vec3& to) const {
    BandWalk walk(*cells_, *stacks_, from, to, up_, level_distance(from, to));
    if (!walk.begin(stack_at(from), from[up_])) return {};
    do {
        cross_polygon(walk);
    } while (walk.step([](const Band&) {}));
    stack_ = walk.here().stack;
    return {walk.arrives_at(to[up_]), walk.exit(), static_cast<double>(walk.here().band.low),
            static_cast<double>(walk.here().band.high)};
}

Vec3 Ground::walk(const Vec3& from, const Vec3& to, std::vector<Vec3>* trail) const {
    Vec3 end = to;
    for (Progress progress = follow(from, end); !progress.arrives; progress = follow(from, end)) {
        if (progress.stopped <= inset) return from;
        if (progress.stopped == Bounds::infinity) {
            end[up_] = std::clamp(end[up_], progress.low + inset, progress.high - inset);
            break;
        }
        end = lerp(from, end, (progress.stopped - inset) / level_distance(from, end));
    }
    if (trail == nullptr || end == from) return end;
    std::vector<BandStretch> stretches;
    constexpr std::size_t usual_stretches = 16;
    stretches.reserve(usual_stretches);
    // A survey takes the same steps as the walk did, so it should never fail. If it does, to stay put is safe.
    if (!survey(from, end, stretches)) return from;
    HeightLine heights;
    for (const auto& [along, height] :
         heights.within_bands({stretches, from[up_], {level_distance(from, end), end[up_]}}))
        trail->push_back(point_along(from, end, along, height));
    trail->push_back(end);
    return end;
}

}  // namespace nav::detail

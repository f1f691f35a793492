#include "authoring/bake/ground/ground_band.h"

#include "geometry/distance.h"
#include "raster/rasteriser.h"

namespace nav::detail {
namespace {

/// The four sides come first, and then the diagonals.
constexpr std::array<std::pair<int, int>, 8> level_neighbours{
    {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};

/// The band reaches this many voxels below the floor, which keeps it joined over the highest step.
constexpr double band_depth = 2;
/// The feet may have to be this many voxels above a floor for no better reason than the size of the voxels.
constexpr double free_lift = 1.5;
/// Heights are rounded to whole voxels with this tolerance, for floors that lie on the lattice.
constexpr double lattice_tolerance = 1e-5;

std::int16_t in_units(double value, double unit) {
    return static_cast<std::int16_t>(std::clamp(floor_to_lattice(value / unit + 0.5), -32767, 32767));
}

class BandFinder {
public:
    BandFinder(const FloorSpans& floors, BodyVoxels& body, const AgentProfile& agent, const Voxel& corner)
        : floors_(floors),
          body_(body),
          corner_(corner),
          up_(up_axis_of(agent)),
          step_(agent.walk.value().step / agent.voxel_size),
          finds_ledges_(leap_reach_of(agent) > 0) {}

    GroundBand run(std::span<const VoxelBox> wanted) && {
        for (int row = 0; row < tile_size; ++row) {
            for (int x = 0; x < tile_size; ++x) {
                for (const FloorSpan& span : floors_.in(x, row)) {
                    Voxel column = corner_;
                    column[0] += x;
                    column[3 - up_] += row;
                    const auto reaches = [&](const VoxelBox& box) {
                        column[up_] = box.lo[up_];
                        return box.contains(column) && span.lowest - step_ < box.hi[up_] &&
                               span.highest + step_ > box.lo[up_];
                    };
                    if (!span.has_hole && std::ranges::any_of(wanted, reaches)) add_floor(span, x, row);
                }
            }
        }
        return std::move(band_);
    }

private:
    [[nodiscard]] Voxel in_tile(int x, int row, std::int32_t height) const {
        return up_ == 1 ? Voxel{x, height & 63, row} : Voxel{x, row, height & 63};
    }

    bool is_clear(int x, int row, std::int32_t height) {
        if (body_tile_ == nullptr || body_level_ != height >> tile_shift)
            body_tile_ = &body_.at_level(body_level_ = height >> tile_shift);
        return !body_tile_->test(in_tile(x, row, height));
    }

    void add_floor(const FloorSpan& span, int x, int row) {
        // A floor that goes on under a low platform does not count, so a lower one must also show in a column beside.
        double lowest = span.middle - (std::abs(span.slope_along) + std::abs(span.slope_across)) / 2;
        for (const auto& [along, across] : level_neighbours) {
            const FloorSpan* other = floors_.joined(span, x + along, row + across, along != 0 && across != 0);
            if (other == nullptr) return;
            lowest = std::min(lowest, other->highest);
        }
        lowest = std::max(lowest, span.beneath);
        const std::int32_t bottom =
            ceil_to_lattice(std::max(span.highest - step_, lowest - band_depth) - lattice_tolerance);
        std::int32_t top = floor_to_lattice(lowest + step_ + lattice_tolerance);

        std::int32_t low = bottom;
        while (low <= top && !is_clear(x, row, low)) ++low;
        // On steep stairs the next riser lifts the body, until there is hardly room within a step of the tread below.
        const bool is_cramped = (low > bottom && top - low < 3) ||
                                (top < span.lowest + 1 && highest_nearby(span, x, row) > span.highest + step_ / 2);
        if (is_cramped) top = std::max(top, floor_to_lattice(reach_of_edges(span, x, row)));
        std::int32_t high = low;
        while (high < top && is_clear(x, row, high)) ++high;
        if (low == high || (low > span.highest + free_lift && low > highest_nearby(span, x, row) + free_lift)) return;

        for (std::int32_t height = low; height < high; ++height) {
            if (level_ == nullptr || level_number_ != height >> tile_shift)
                level_ = &band_.levels[level_number_ = height >> tile_shift];
            level_->voxels.set(in_tile(x, row, height));
            if (height == low || (height & 63) == 0) add_to_runs(span, x, level_->rows[row]);
        }
        if (finds_ledges_) note_ledge(span, x, row, std::clamp(span.middle, low + 0.01, high - 0.01));
    }

    /// Returns the greatest height at which all of a column is within a step of its own floor's edge, or of one beside.
    [[nodiscard]] double reach_of_edges(const FloorSpan& span, int x, int row) const {
        const auto rise_at = [&](double squared) { return std::sqrt(std::max(0.0, step_ * step_ - squared)); };
        double highest = span.lowest + rise_at(2);
        for (const auto& [along, across] : std::span(level_neighbours).first(4)) {
            if (step_ * step_ > 5)
                highest = std::max(highest, floors_.joined(span, x + along, row + across, false)->lowest + rise_at(5));
        }
        return highest;
    }

    /// A walker lifts its feet for a slope or for stairs, but not to get its body over a low wall beside it.
    [[nodiscard]] double highest_nearby(const FloorSpan& span, int x, int row) const {
        double highest = span.highest;
        for (const auto& [along, across] : level_neighbours) {
            const FloorSpan* other = &span;
            for (int steps = 1; steps <= ground_halo && other != nullptr; ++steps) {
                other = floors_.joined(*other, x + steps * along, row + steps * across, along != 0 && across != 0);
                if (other != nullptr) highest = std::max(highest, other->highest);
            }
        }
        return highest;
    }

    void add_to_runs(const FloorSpan& span, int x, std::vector<GroundRun>& runs) const {
        constexpr double height_tolerance = 1.0 / 64;
        constexpr int slope_tolerance = 32;
        const double height = span.middle - static_cast<double>(level_number_) * tile_size;
        const GroundRun own{static_cast<std::uint8_t>(x), static_cast<std::uint8_t>(x + 1),
                            in_units(height, GroundRun::height_unit), in_units(span.slope_along, GroundRun::slope_unit),
                            in_units(span.slope_across, GroundRun::slope_unit)};
        // The runs of a few storeys may be open at once.
        for (GroundRun& run : std::span(runs).last(std::min<std::size_t>(runs.size(), 4))) {
            if (run.to != x || std::abs(run.slope_along - own.slope_along) > slope_tolerance ||
                std::abs(run.slope_across - own.slope_across) > slope_tolerance ||
                std::abs(run.height_at(x + 0.5, 0) - height) > height_tolerance)
                continue;
            ++run.to;
            return;
        }
        runs.push_back(own);
    }

    void note_ledge(const FloorSpan& span, int x, int row, double height) {
        Vec3 outward;
        for (const auto& [along, across] : level_neighbours) {
            const bool is_diagonal = along != 0 && across != 0;
            const FloorSpan& rim = *floors_.joined(span, x + along, row + across, is_diagonal);
            if (floors_.joined(rim, x + 2 * along, row + 2 * across, is_diagonal) != nullptr ||
                !floors_.is_open(x + 2 * along, row + 2 * across, rim.highest))
                continue;
            outward.x += along;
            outward[3 - up_] += across;
        }
        if (outward == Vec3{}) return;
        Vec3 feet = centre_of(corner_);
        feet.x += x;
        feet[3 - up_] += row;
        feet[up_] = height;
        band_.ledges.push_back({feet, direction_of(outward)});
    }

    const FloorSpans& floors_;
    BodyVoxels& body_;
    Voxel corner_;
    int up_;
    double step_;
    bool finds_ledges_;
    GroundBand band_;
    // These are the tiles that were used last.
    const TileBits* body_tile_ = nullptr;
    std::int32_t body_level_ = 0;
    GroundBand::Level* level_ = nullptr;
    std::int32_t level_number_ = 0;
};

}  // namespace

BodyVoxels::BodyVoxels(std::span<const Triangle> triangles, const AgentProfile& agent, const Voxel& corner)
    : set_{triangles, agent}, corner_(corner) {
    VoxelBox stack = VoxelBox::cube(corner, tile_size);
    stack.lo[up_axis_of(agent)] = -voxel_limit;
    stack.hi[up_axis_of(agent)] = voxel_limit;
    for (const Triangle& triangle : triangles) set_.measure_next(bounds_of(triangle), stack);
}

const TileBits& BodyVoxels::at_level(std::int32_t level) {
    const auto [tile, is_new] = tiles_.try_emplace(level);
    if (!is_new) return tile->second;
    Voxel origin = corner_;
    origin[up_axis_of(set_.agent)] = level * tile_size;
    std::vector<std::uint32_t> chosen;
    for (std::uint32_t i = 0; i < set_.near.size(); ++i) {
        if (set_.near[i].overlaps(VoxelBox::cube(origin, tile_size))) chosen.push_back(i);
    }
    rasterise(set_, chosen, origin, tile->second);
    return tile->second;
}

GroundBand find_ground_band(const FloorSpans& floors, BodyVoxels& body, const AgentProfile& agent, const Voxel& corner,
                            std::span<const VoxelBox> wanted) {
    return BandFinder(floors, body, agent, corner).run(wanted);
}

}  // namespace nav::detail

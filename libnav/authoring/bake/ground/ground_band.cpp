#include "authoring/bake/ground/ground_band.h"

#include <tuple>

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

/// Finds the tiles of a stack by level. It remembers the last few, since columns side by side have the same storeys.
template <class Level>
class LevelCache {
public:
    explicit LevelCache(std::map<std::int32_t, Level>& levels) : levels_(levels) {}

    /// Returns the tile that holds a height, and adds it if it is missing.
    Level& at(std::int32_t height) {
        const std::int32_t number = height >> tile_shift;
        Recent& recent = recent_[number & 15];
        if (recent.number != number) recent = {number, &levels_[number]};
        return *recent.level;
    }

private:
    struct Recent {
        std::int32_t number = voxel_limit;
        Level* level = nullptr;
    };

    std::map<std::int32_t, Level>& levels_;
    std::array<Recent, 16> recent_;
};

/// The voxels of a column that a floor may give to the band, if the body is clear in them.
struct BandLimits {
    std::int32_t bottom = 0;
    std::int32_t top = 0;
    /// The top rises to this where there is little room.
    std::int32_t cramped_top = 0;
    /// There is little room even if the body is clear at the bottom.
    bool is_cramped = false;

    friend bool operator==(const BandLimits&, const BandLimits&) = default;
};

/// The columns of a row whose floors have the same limits. They are worked on together, as the bits of a word.
struct ColumnGroup {
    BandLimits limits;
    int row = 0;
    std::uint64_t columns = 0;
    /// The columns in `alike` are clear from `low` until `high`, and those in `taken` wait to join the band there.
    std::int32_t low = 0;
    std::int32_t high = 0;
    std::uint64_t alike = 0;
    std::uint64_t taken = 0;
};

/// A floor in a column that is not at its rim.
struct Foothold {
    const FloorSpan* span = nullptr;
    int x = 0;
    std::uint32_t group = 0;
};

/// Lists the footholds first, so that the body is rasterised only within their limits.
class BandFinder {
public:
    BandFinder(const FloorSpans& floors, const AgentProfile& agent, const Voxel& corner)
        : floors_(floors),
          corner_(corner),
          up_(up_axis_of(agent)),
          step_(agent.walk.value().step / agent.voxel_size),
          finds_ledges_(leap_reach_of(agent) > 0) {}

    GroundBand run(const BodyVoxels& body, std::span<const VoxelBox> wanted) && {
        groups_.reserve(std::size_t{tile_size} * tile_size);
        footholds_.reserve(std::size_t{2} * tile_size * tile_size);
        for (int row = 0; row < tile_size; ++row) {
            for (int x = 0; x < tile_size; ++x) {
                for (const FloorSpan& span : floors_.in(x, row)) {
                    if (!span.has_hole && reaches_into(wanted, span, x, row)) add_foothold(span, x, row);
                }
            }
        }
        for (const ColumnGroup& group : groups_) {
            set_heights([&](std::int32_t height) -> TileBits& { return clear_tiles_.at(height); }, group.row,
                        group.columns, group.limits.bottom, group.limits.cramped_top);
        }
        for (auto& [level, feet] : clear_) body.keep_clear(level, feet);
        for (const Foothold& foothold : footholds_) add_to_band(*foothold.span, foothold.x, groups_[foothold.group]);
        for (ColumnGroup& group : groups_) set_taken(group);
        return std::move(band_);
    }

private:
    [[nodiscard]] bool reaches_into(std::span<const VoxelBox> boxes, const FloorSpan& span, int x, int row) const {
        const std::int32_t along = corner_[0] + x;
        const std::int32_t across = corner_[3 - up_] + row;
        for (const VoxelBox& box : boxes) {
            if (box.lo[0] <= along && along < box.hi[0] && box.lo[3 - up_] <= across && across < box.hi[3 - up_] &&
                span.lowest - step_ < box.hi[up_] && span.highest + step_ > box.lo[up_])
                return true;
        }
        return false;
    }

    [[nodiscard]] std::uint64_t& word_at(TileBits& bits, int row, std::int32_t height) const {
        return up_ == 1 ? bits.row(height & 63, row) : bits.row(row, height & 63);
    }

    /// Sets some columns of a row from one height until another, in the tiles that `tile_at` gives for heights.
    template <class TileAt>
    void set_heights(const TileAt& tile_at, int row, std::uint64_t columns, std::int32_t from, std::int32_t to) const {
        while (from < to) {
            TileBits& tile = tile_at(from);
            for (const std::int32_t end = std::min(to, (from | 63) + 1); from < end; ++from)
                word_at(tile, row, from) |= columns;
        }
    }

    void add_foothold(const FloorSpan& span, int x, int row) {
        // A floor that goes on under a low platform does not count, so a lower one must also show in a column beside.
        double lowest = span.middle - span.spread;
        double highest_edge = -Bounds::infinity;
        const auto joins = [&](int along, int across) {
            const bool is_diagonal = along != 0 && across != 0;
            const FloorSpan* other = floors_.joined(span, x + along, row + across, is_diagonal);
            if (other == nullptr) return false;
            lowest = std::min(lowest, other->highest);
            if (!is_diagonal) highest_edge = std::max(highest_edge, other->lowest);
            return true;
        };
        // Each neighbour has its own call, so that its offsets are constants.
        const auto join_all = [&](const auto&... offset) { return (joins(offset.first, offset.second) && ...); };
        if (!std::apply(join_all, level_neighbours)) return;
        lowest = std::max(lowest, span.beneath);
        const std::int32_t bottom =
            ceil_to_lattice(std::max(span.highest - step_, lowest - band_depth) - lattice_tolerance);
        const std::int32_t top = floor_to_lattice(lowest + step_ + lattice_tolerance);
        const double by_edges = std::max(span.lowest + rise_over_own_edge_, highest_edge + rise_over_next_edge_);
        const bool is_cramped = top < span.lowest + 1 && highest_nearby(span, x, row) > span.highest + step_ / 2;
        const std::uint32_t group =
            group_for({bottom, top, std::max(top, floor_to_lattice(by_edges)), is_cramped}, row);
        groups_[group].columns |= std::uint64_t{1} << x;
        footholds_.push_back({&span, x, group});
    }

    /// Only the last few groups are tried, since a second group with the same limits costs nothing but time.
    std::uint32_t group_for(const BandLimits& limits, int row) {
        const auto count = static_cast<std::uint32_t>(groups_.size());
        for (std::uint32_t i = count; i-- > count - std::min(count, 8U) && groups_[i].row == row;) {
            if (groups_[i].limits == limits) return i;
        }
        groups_.push_back({limits, row});
        return count;
    }

    /// Finds the heights at which the body is clear in column `x`, and the group's other columns that have the same.
    void find_clear_heights(ColumnGroup& group, int x) {
        const auto [bottom, top, cramped_top, is_always_cramped] = group.limits;
        std::uint64_t alike = group.columns;
        const auto is_clear = [&](std::int32_t height) {
            const std::uint64_t word = word_at(clear_tiles_.at(height), group.row, height);
            const bool is_set = (word >> x & 1) != 0;
            alike &= is_set ? word : ~word;
            return is_set;
        };
        std::int32_t low = bottom;
        while (low <= top && low < cramped_top && !is_clear(low)) ++low;
        // On steep stairs the next riser lifts the body, until there is hardly room within a step of the tread below.
        const std::int32_t end = is_always_cramped || (low > bottom && top - low < 3) ? cramped_top : top;
        std::int32_t high = low;
        while (high < end && is_clear(high)) ++high;
        group.low = low;
        group.high = high;
        group.alike = alike;
    }

    void set_taken(ColumnGroup& group) {
        if (group.taken == 0) return;
        set_heights([&](std::int32_t height) -> TileBits& { return band_tiles_.at(height).voxels; }, group.row,
                    group.taken, group.low, group.high);
        group.taken = 0;
    }

    void add_to_band(const FloorSpan& span, int x, ColumnGroup& group) {
        if ((group.alike >> x & 1) == 0) {
            set_taken(group);
            find_clear_heights(group, x);
        }
        const int row = group.row;
        const std::int32_t low = group.low;
        const std::int32_t high = group.high;
        if (low == high || (low > span.highest + free_lift && low > highest_nearby(span, x, row) + free_lift)) return;
        group.taken |= std::uint64_t{1} << x;
        for (std::int32_t tile_bottom = low & ~63; tile_bottom < high; tile_bottom += tile_size)
            add_to_runs(span, x, tile_bottom, band_tiles_.at(tile_bottom).rows[row]);
        if (finds_ledges_) note_ledge(span, x, row, std::clamp(span.middle, low + 0.01, high - 0.01));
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

    static void add_to_runs(const FloorSpan& span, int x, std::int32_t tile_bottom, std::vector<GroundRun>& runs) {
        constexpr double height_tolerance = 1.0 / 64;
        constexpr int slope_tolerance = 32;
        const double height = span.middle - tile_bottom;
        // The runs of a few storeys may be open at once.
        for (GroundRun& run : std::span(runs).last(std::min<std::size_t>(runs.size(), 4))) {
            if (run.to != x || std::abs(run.slope_along - span.slope_along) > slope_tolerance ||
                std::abs(run.slope_across - span.slope_across) > slope_tolerance ||
                std::abs(run.height_at(x + 0.5, 0) - height) > height_tolerance)
                continue;
            ++run.to;
            return;
        }
        if (runs.empty()) runs.reserve(tile_size / 2);
        runs.push_back({static_cast<std::uint8_t>(x), static_cast<std::uint8_t>(x + 1),
                        in_run_units(height, GroundRun::height_unit), span.slope_along, span.slope_across});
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
    Voxel corner_;
    int up_;
    double step_;
    /// Up to these heights above the edge of its own floor, or of one beside, all of a column is within a step of it.
    double rise_over_own_edge_ = std::sqrt(std::max(0.0, step_* step_ - 2));
    double rise_over_next_edge_ = step_ * step_ > 5 ? std::sqrt(step_* step_ - 5) : -Bounds::infinity;
    bool finds_ledges_;
    std::vector<Foothold> footholds_;
    std::vector<ColumnGroup> groups_;
    /// The voxels within the groups' limits, and later those of them in which the body is clear.
    std::map<std::int32_t, TileBits> clear_;
    LevelCache<TileBits> clear_tiles_{clear_};
    GroundBand band_;
    LevelCache<GroundBand::Level> band_tiles_{band_.levels};
};

}  // namespace

BodyVoxels::BodyVoxels(std::span<const Triangle> triangles, const AgentProfile& agent, const Voxel& corner)
    : set_{triangles, agent}, corner_(corner) {
    VoxelBox stack = VoxelBox::cube(corner, tile_size);
    stack.lo[up_axis_of(agent)] = -voxel_limit;
    stack.hi[up_axis_of(agent)] = voxel_limit;
    set_.near.reserve(triangles.size());
    for (const Triangle& triangle : triangles) set_.measure_next(bounds_of(triangle), stack);
}

void BodyVoxels::keep_clear(std::int32_t level, TileBits& feet) const {
    const int up = up_axis_of(set_.agent);
    Voxel origin = corner_;
    origin[up] = level * tile_size;
    std::vector<std::uint32_t> chosen;
    chosen.reserve(set_.near.size());
    for (std::uint32_t i = 0; i < set_.near.size(); ++i) {
        if (set_.near[i].lo[up] < origin[up] + tile_size && set_.near[i].hi[up] > origin[up]) chosen.push_back(i);
    }
    // The rasteriser skips the voxels that are blocked already.
    feet.flip(whole_tile);
    rasterise(set_, chosen, origin, feet);
    feet.flip(whole_tile);
}

GroundBand find_ground_band(const FloorSpans& floors, const BodyVoxels& body, const AgentProfile& agent,
                            const Voxel& corner, std::span<const VoxelBox> wanted) {
    return BandFinder(floors, agent, corner).run(body, wanted);
}

}  // namespace nav::detail

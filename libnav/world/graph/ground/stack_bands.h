#pragma once

#include <span>
#include <vector>

#include "world/graph/cell_map.h"

namespace nav::detail {

/// The voxels of one column in which the feet may be on one floor: from `low` up to, but not including, `high`.
struct Band {
    /// A floor's height is kept in 2^-`height_shift` voxels.
    static constexpr int height_shift = 6;

    std::int32_t low = 0;
    std::int32_t high = 0;
    /// How far the floor is above `low`, in the middle of the column.
    std::int32_t depth = 0;
    bool slopes = false;

    [[nodiscard]] double surface() const { return low + depth * (1.0 / (1 << height_shift)); }
    /// Whether a walker can step between the two, if their columns are neighbours.
    [[nodiscard]] bool joins(const Band& other) const { return low < other.high && other.low < high; }
    friend bool operator==(const Band&, const Band&) = default;
};

/// The bands of the 64 x 64 columns of a stack of tiles. `x` and `row` count from the stack's corner, and rows follow
/// the level axis that is not x. Heights are in lattice units.
class StackBands {
public:
    /// Neighbouring bands along x, each of which joins the next.
    struct Run {
        std::uint8_t from = 0;
        std::uint8_t to = 0;
        /// The first and the last column of its longest stretch of equal bands, of which only one is stored.
        std::uint8_t first_equal = 0;
        std::uint8_t last_equal = 0;
        std::int32_t base = 0;
        std::uint32_t first_band = 0;
    };
    struct Found {
        /// It is null if there is no such band.
        const Run* run = nullptr;
        Band band;
    };

    /// `stack` lists cells with ground, from the lowest up.
    StackBands(const CellMap& cells, std::span<const Slot> stack, int up);

    /// The runs are sorted by row, and a run's number is its position here.
    [[nodiscard]] std::span<const Run> runs() const { return runs_; }
    [[nodiscard]] std::span<const Run> runs_in(int row) const {
        return {runs_.data() + first_run_[row], runs_.data() + first_run_[row + 1]};
    }
    [[nodiscard]] std::uint32_t number_of(const Run& run) const {
        return static_cast<std::uint32_t>(&run - runs_.data());
    }
    [[nodiscard]] Band band(const Run& run, int x) const {
        const PackedBand packed = bands_[position_of(run, x)];
        const std::int32_t low = run.base + packed.low;
        return {low, low + (packed.thickness & most_thickness), packed.depth, packed.thickness > most_thickness};
    }
    /// Returns the first band of a column that joins `beside`.
    [[nodiscard]] Found find(int x, int row, const Band& beside) const {
        for (const Run& run : runs_in(row)) {
            if (x < run.from || x >= run.to) continue;
            if (const Band own = band(run, x); own.joins(beside)) return {&run, own};
        }
        return {};
    }

    /// Returns how many voxels the thickest band has.
    [[nodiscard]] int thickest() const { return thickest_; }

    [[nodiscard]] std::size_t heap_bytes() const { return detail::heap_bytes(runs_) + detail::heap_bytes(bands_); }

private:
    static constexpr int most_thickness = 127;

    struct PackedBand {
        std::int16_t depth = 0;
        /// This counts from the run's base.
        std::int8_t low = 0;
        /// Its top bit is set if the floor slopes.
        std::uint8_t thickness = 0;
    };

    static std::uint32_t position_of(const Run& run, int x) {
        return run.first_band + x - run.from - (std::clamp<int>(x, run.first_equal, run.last_equal) - run.first_equal);
    }
    void add_run(int from, std::span<const Band> bands);

    /// Each row's first entry in `runs_`, then the total.
    std::array<std::uint32_t, tile_size + 1> first_run_{};
    int thickest_ = 0;
    std::vector<Run> runs_;
    std::vector<PackedBand> bands_;
};

}  // namespace nav::detail

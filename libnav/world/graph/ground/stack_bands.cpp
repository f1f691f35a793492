#include "world/graph/ground/stack_bands.h"

#include <bit>

namespace nav::detail {
namespace {

/// A list of the bands of each column of a stack, from the lowest up.
class BandColumns {
public:
    struct Entry {
        Band band;
        /// How far the surface that the band has so far is from it.
        double misfit = Bounds::infinity;
        std::uint32_t above = 0;
        bool is_taken = false;
    };

    /// The cells must come from the lowest up.
    void add_voxels(const Cell& cell, int up) {
        TileBits blocked;
        cell.tile->octree.expand_into(blocked);
        if (cell.ground->voxels) {
            TileBits outside;
            cell.ground->voxels.value().expand_into(outside);
            outside.flip(whole_tile);
            blocked |= outside;
        }
        const VoxelBox extent = cell.tile->extent.at();
        const std::uint64_t within = bit_run(extent.lo[0], extent.hi[0]);
        std::array<std::int32_t, tile_size> low{};
        for (int row = extent.lo[3 - up]; row < extent.hi[3 - up]; ++row) {
            std::uint64_t below = 0;
            for (int level = extent.lo[up]; level <= extent.hi[up]; ++level) {
                std::uint64_t held = 0;
                if (level < extent.hi[up])
                    held = within & ~(up == 1 ? blocked.row(level, row) : blocked.row(row, level));
                const std::int32_t height = cell.origin[up] + level;
                for (std::uint64_t begun = held & ~below; begun != 0; begun &= begun - 1)
                    low[std::countr_zero(begun)] = height;
                for (std::uint64_t ended = below & ~held; ended != 0; ended &= ended - 1)
                    add(std::countr_zero(ended), row, low[std::countr_zero(ended)], height);
                below = held;
            }
        }
    }

    /// Gives each band the nearest of the cell's surfaces, unless it has a nearer one.
    void add_surfaces(const Cell& cell, int up) {
        const GroundTile& ground = *cell.ground;
        for (int row = 0; row < tile_size; ++row) {
            for (std::uint32_t i = ground.first_run[row]; i < ground.first_run[row + 1]; ++i) {
                const GroundRun& run = ground.runs[i];
                for (int x = run.from; x < run.to; ++x) {
                    const double height = cell.origin[up] + run.height_at(x + 0.5, 0);
                    for (Entry* entry = lowest(x, row); entry != nullptr; entry = above(*entry)) {
                        const double misfit = std::max({entry->band.low - height, height - entry->band.high, 0.0});
                        if (misfit >= entry->misfit) continue;
                        entry->misfit = misfit;
                        constexpr double most_depth = 500;
                        const double depth = std::clamp(height - entry->band.low, -most_depth, most_depth);
                        entry->band.depth = floor_to_lattice(depth * (1 << Band::height_shift) + 0.5);
                        entry->band.slopes = run.slope_along != 0 || run.slope_across != 0;
                    }
                }
            }
        }
    }

    /// These two return null if there is none.
    Entry* lowest(int x, int row) { return at(lowest_[row * tile_size + x]); }
    Entry* above(const Entry& entry) { return at(entry.above); }

    /// Returns the lowest band of a column that joins `beside` and is not taken yet, or null.
    Entry* joining(int x, int row, const Band& beside) {
        Entry* entry = x < tile_size ? lowest(x, row) : nullptr;
        while (entry != nullptr && (entry->is_taken || !entry->band.joins(beside))) entry = above(*entry);
        return entry;
    }

private:
    Entry* at(std::uint32_t number) { return number == 0 ? nullptr : &entries_[number - 1]; }

    void add(int x, int row, std::int32_t low, std::int32_t high) {
        const int column = row * tile_size + x;
        Entry* const last = at(highest_[column]);
        if (last != nullptr && last->band.high == low) {
            last->band.high = high;
            return;
        }
        highest_[column] = static_cast<std::uint32_t>(entries_.size() + 1);
        (last == nullptr ? lowest_[column] : last->above) = highest_[column];
        entries_.push_back({{low, high}});
    }

    /// Entries are numbered from 1, and 0 stands for none.
    std::vector<Entry> entries_;
    std::array<std::uint32_t, TileBits::row_count> lowest_{};
    std::array<std::uint32_t, TileBits::row_count> highest_{};
};

/// A run's heights must fit in a byte, so it ends before they differ by this many voxels.
constexpr int most_rise_in_a_run = 256;

}  // namespace

StackBands::StackBands(const CellMap& cells, std::span<const Slot> stack, int up) {
    BandColumns columns;
    for (const Slot slot : stack) columns.add_voxels(cells[slot], up);
    for (const Slot slot : stack) columns.add_surfaces(cells[slot], up);
    std::vector<Band> run;
    for (int row = 0; row < tile_size; ++row) {
        for (int from = 0; from < tile_size; ++from) {
            for (auto* first = columns.lowest(from, row); first != nullptr; first = columns.above(*first)) {
                if (first->is_taken) continue;
                run.clear();
                std::int32_t lowest = first->band.low;
                std::int32_t highest = lowest;
                for (auto* next = first; next != nullptr;
                     next = columns.joining(from + static_cast<int>(run.size()), row, next->band)) {
                    lowest = std::min(lowest, next->band.low);
                    highest = std::max(highest, next->band.low);
                    if (highest - lowest >= most_rise_in_a_run) break;
                    next->is_taken = true;
                    run.push_back(next->band);
                }
                add_run(from, run);
            }
        }
        first_run_[row + 1] = static_cast<std::uint32_t>(runs_.size());
    }
    runs_.shrink_to_fit();
    bands_.shrink_to_fit();
}

void StackBands::add_run(int from, std::span<const Band> bands) {
    std::size_t first_equal = 0;
    std::size_t last_equal = 0;
    for (std::size_t first = 0, i = 1; i < bands.size(); ++i) {
        if (bands[i] != bands[first]) first = i;
        if (i - first > last_equal - first_equal) std::tie(first_equal, last_equal) = std::pair(first, i);
    }
    const auto column = [&](std::size_t number) { return static_cast<std::uint8_t>(from + number); };
    const std::int32_t base = std::ranges::min(bands, {}, &Band::low).low + most_rise_in_a_run / 2;
    runs_.push_back({column(0), column(bands.size()), column(first_equal), column(last_equal), base,
                     static_cast<std::uint32_t>(bands_.size())});
    for (std::size_t i = 0; i < bands.size(); i = (i == first_equal ? last_equal : i) + 1) {
        const Band& band = bands[i];
        // A thicker band loses its top, which only a step of about that many voxels would need.
        const int thickness = std::min(band.high - band.low, most_thickness);
        thickest_ = std::max(thickest_, thickness);
        bands_.push_back({static_cast<std::int16_t>(band.depth), static_cast<std::int8_t>(band.low - base),
                          static_cast<std::uint8_t>(thickness + (band.slopes ? most_thickness + 1 : 0))});
    }
}

}  // namespace nav::detail

#pragma once

#include <bit>
#include <span>
#include <vector>

#include "agents/steering/agent.h"
#include "agents/steering/prefetch.h"
#include "geometry/lattice.h"

namespace nav::detail {

/// Finds the agents near one another, by their positions at the start of a tick. It is a spatial hash (Teschner et al.,
/// 2003) of blocks of eight grid cells.
class NeighbourGrid {
public:
    struct alignas(64) Entry {
        Vec3 position;
        Vec3 velocity;
        AgentId id = 0;
        /// The number, from 1, of the next entry in the same bucket, or 0.
        std::uint32_t next = 0;
    };

    /// The range is clamped so that it and its inverse are finite, which gives every point a grid cell.
    explicit NeighbourGrid(double range) : range_(std::clamp(range, 1e-100, 1e100)), cells_per_unit_(0.5 / range_) {}

    /// Empties the grid, and makes room for `count` agents.
    void reset(std::size_t count);
    void add(const Agent& agent);

    /// Calls `visit(entry)` for the other agents within range. In a dense crowd it visits only some, to bound its work.
    template <class Visit>
    void around(const Agent& agent, const Visit& visit) const {
        const Vec3& at = agent.view.position;
        // Grid cells are twice the range wide, so two along each axis cover the range.
        const Voxel low = cell_of(at - Vec3{range_, range_, range_});
        std::array<std::uint32_t, 8> keys{};
        unsigned occupied = 0;
        for (int which = 0; which < 8; ++which) {
            const std::uint32_t key = key_of({low[0] + (which & 1), low[1] + (which >> 1 & 1), low[2] + (which >> 2)});
            keys[which] = key;
            occupied |= (blocks_[key >> 3 & (blocks_.size() - 1)] >> (key & 7) & 1U) << which;
        }
        // All buckets are prefetched before any entry is read, so that their cache misses overlap.
        std::array<std::uint32_t, 8> firsts{};
        std::size_t lists = 0;
        for (; occupied != 0; occupied &= occupied - 1) {
            const std::uint32_t first = buckets_[keys[std::countr_zero(occupied)] & (buckets_.size() - 1)];
            firsts[lists++] = first;
            if (first != 0) prefetch_memory(&entries_[first - 1]);
        }
        for (std::uint32_t number : std::span(firsts).first(lists)) {
            for (int taken = 0; number != 0 && taken < most_in_a_cell; ++taken) {
                const Entry& entry = entries_[number - 1];
                const Vec3 apart = entry.position - at;
                if (entry.id != agent.id && dot(apart, apart) < range_ * range_) visit(entry);
                number = entry.next;
            }
        }
    }

private:
    static constexpr int most_in_a_cell = 24;

    [[nodiscard]] Voxel cell_of(const Vec3& point) const { return voxel_at(point * cells_per_unit_); }
    /// The key is a hash of the block, then three bits for the grid cell within it, so grid cells of one block never
    /// share a bucket.
    static std::uint32_t key_of(const Voxel& cell) {
        const auto part = [&](int axis, std::uint64_t factor) {
            return static_cast<std::uint64_t>(cell[axis] >> 1) * factor;
        };
        const std::uint64_t block =
            part(0, 0xd1b54a32d192ed03) + part(1, 0xabc98388fb8fac03) + part(2, 0x8cb92ba72f3d8dd7);
        const auto within = static_cast<std::uint32_t>((cell[0] & 1) | (cell[1] & 1) << 1 | (cell[2] & 1) << 2);
        return static_cast<std::uint32_t>(block >> 35) << 3 | within;
    }

    double range_;
    double cells_per_unit_;
    /// One bit for each grid cell that may hold an agent. Most are empty, and are skipped without a branch or a cache
    /// miss.
    std::vector<std::uint8_t> blocks_;
    /// The number, from 1, of each bucket's first entry. The sizes of both tables are powers of two.
    std::vector<std::uint32_t> buckets_;
    std::vector<Entry> entries_;
    /// The number of entries in use.
    std::uint32_t count_ = 0;
};

}  // namespace nav::detail

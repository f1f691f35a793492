#pragma once

#include <span>
#include <vector>

#include "core/lattice.h"
#include "steering/agent.h"

namespace nav::detail {

/// Who is near whom at the start of a tick: a hashed grid (Teschner et al., 2003), filled by a counting sort.
class Neighbours {
public:
    struct Entry {
        Vec3 position;
        Vec3 velocity;
        AgentId id = 0;
    };

    explicit Neighbours(double range) : range_(range) {}

    void rebuild(std::span<const Agent> agents);

    /// Calls `visit(entry)` for the others within range. In a throng it takes only some, so its work is bounded.
    template <class Visit>
    void around(const Agent& agent, const Visit& visit) const {
        const Vec3& at = agent.view.position;
        // Cells are twice the range wide, so two along each axis cover it.
        const Voxel low = cell_of(at - Vec3{range_, range_, range_});
        for (int which = 0; which < 8; ++which) {
            const std::size_t bucket =
                bucket_of({low[0] + (which & 1), low[1] + (which >> 1 & 1), low[2] + (which >> 2)});
            const std::uint32_t end = std::min(first_[bucket + 1], first_[bucket] + most_in_a_cell);
            for (std::uint32_t i = first_[bucket]; i < end; ++i) {
                const Vec3 apart = entries_[i].position - at;
                if (dot(apart, apart) < range_ * range_ && entries_[i].id != agent.id) visit(entries_[i]);
            }
        }
    }

private:
    static constexpr std::uint32_t most_in_a_cell = 24;

    [[nodiscard]] Voxel cell_of(const Vec3& point) const { return voxel_at(point * (0.5 / range_)); }
    /// The eight cells of a block of two by two by two never share a bucket, and are near in memory.
    [[nodiscard]] std::size_t bucket_of(const Voxel& cell) const {
        const auto half = [&](int axis) { return static_cast<std::uint32_t>(cell[axis] >> 1); };
        const std::uint32_t block =
            (half(0) * 73'856'093U ^ half(1) * 19'349'663U ^ half(2) * 83'492'791U) * 2'654'435'761U;
        const auto within = static_cast<std::uint32_t>((cell[0] & 1) | (cell[1] & 1) << 1 | (cell[2] & 1) << 2);
        return (block >> 8 << 3 | within) & (first_.size() - 3);
    }

    double range_;
    /// For each of a power of two of buckets, its first entry; then two more.
    std::vector<std::uint32_t> first_;
    std::vector<Entry> entries_;
    std::vector<Entry> unsorted_;
};

}  // namespace nav::detail

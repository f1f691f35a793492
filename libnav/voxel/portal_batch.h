#pragma once

#include "voxel/boxes.h"
#include "voxel/portal_point.h"

namespace nav::detail {

/// The box that a search is expanding: its bounds, the point and cost at which it was entered, and the point aimed at.
struct BoxVisit {
    LocalPoint lo;
    LocalPoint hi;
    LocalPoint entry;
    float cost;
    LocalPoint aim;
    /// A neighbour's estimate is its cost + `scale` * (its distance to `aim` + `remaining`).
    float remaining;
    float scale;
};

/// Some neighbours of one box, laid out in columns so that their entry points and costs are computed with SIMD.
class PortalBatch {
public:
    static constexpr std::size_t capacity = 64;

    [[nodiscard]] std::size_t size() const { return size_; }
    void clear() { size_ = 0; }
    /// The neighbours below `size` must have been `put`.
    void resize(std::size_t size) { size_ = size; }

    void add(const LocalPoint& lo, const LocalPoint& hi) { put(size_++, lo, hi); }
    void add(const TileBox& box, const LocalPoint& corner) { put(size_++, box, corner); }

    /// Sets neighbour number `i`, and leaves the size as it is. `corner` is the position of the box's tile.
    void put(std::size_t i, const TileBox& box, const LocalPoint& corner) {
        const auto placed = [&](const std::array<std::uint8_t, 3>& v) {
            return LocalPoint{corner[0] + static_cast<float>(v[0]), corner[1] + static_cast<float>(v[1]),
                              corner[2] + static_cast<float>(v[2])};
        };
        put(i, placed(box.lo), placed(box.hi));
    }

    /// `visit` is passed by value, so that the compiler can see that the loop's stores do not change it.
    void evaluate(const BoxVisit visit) {
        constexpr std::size_t lanes = 4;
        const std::size_t count = (size_ + lanes - 1) / lanes * lanes;
        for (std::size_t i = 0; i < count; ++i) {
            const auto lo = [&](int axis) { return lo_[axis][i] > visit.lo[axis] ? lo_[axis][i] : visit.lo[axis]; };
            const auto hi = [&](int axis) { return hi_[axis][i] < visit.hi[axis] ? hi_[axis][i] : visit.hi[axis]; };
            const LocalPoint entry = portal_point({lo(0), lo(1), lo(2)}, {hi(0), hi(1), hi(2)}, visit.entry, visit.aim);
            for (int axis = 0; axis < 3; ++axis) entry_[axis][i] = entry[axis];
            cost_[i] = visit.cost + span_of(visit.entry, entry);
            estimate_[i] = cost_[i] + visit.scale * (span_of(entry, visit.aim) + visit.remaining);
        }
    }

    [[nodiscard]] LocalPoint entry(std::size_t i) const { return {entry_[0][i], entry_[1][i], entry_[2][i]}; }
    [[nodiscard]] float cost(std::size_t i) const { return cost_[i]; }
    [[nodiscard]] float estimate(std::size_t i) const { return estimate_[i]; }

private:
    using Column = std::array<float, capacity>;

    void put(std::size_t i, const LocalPoint& lo, const LocalPoint& hi) {
        for (int axis = 0; axis < 3; ++axis) {
            lo_[axis][i] = lo[axis];
            hi_[axis][i] = hi[axis];
        }
    }

    std::array<Column, 3> lo_{};
    std::array<Column, 3> hi_{};
    std::array<Column, 3> entry_{};
    Column cost_{};
    Column estimate_{};
    std::size_t size_ = 0;
};

}  // namespace nav::detail

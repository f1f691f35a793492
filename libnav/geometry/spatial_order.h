#pragma once

#include <cstdint>
#include <vector>

#include "geometry/distance.h"
#include "geometry/morton.h"

namespace nav::detail {

/// Returns the numbers below `count`, sorted along a Morton curve through the centres of `bounds_at(number)`. Huge
/// boxes come last, so that they do not enlarge the bounds of runs of small ones.
template <class BoundsAt>
std::vector<std::uint32_t> spatial_order(std::size_t count, const BoundsAt& bounds_at) {
    constexpr int digit_bits = 11;
    constexpr double cells = 1023;
    Bounds centres;
    for (std::size_t i = 0; i < count; ++i) centres.add(centre_of(bounds_at(i)));
    const auto longest_side = [](const Bounds& box) {
        return std::max({box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z, 1e-30});
    };
    const double span = longest_side(centres);

    std::vector<std::uint64_t> keyed;
    keyed.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        const Bounds box = bounds_at(i);
        const std::uint64_t huge = longest_side(box) > span / 16 ? 1 : 0;
        keyed.push_back((huge << 30 | morton_code(voxel_at((centre_of(box) - centres.min) * (cells / span)))) << 32 |
                        i);
    }
    // This is a radix sort, since a comparison sort would cost more than compressing a collision file does.
    std::vector<std::uint64_t> sorted(keyed.size());
    for (int shift = 32; shift < 64; shift += digit_bits) {
        const auto digit = [&](std::uint64_t key) { return key >> shift & ((1U << digit_bits) - 1); };
        std::vector<std::uint32_t> next((1U << digit_bits) + 1);
        for (const std::uint64_t key : keyed) ++next[digit(key) + 1];
        for (std::size_t i = 1; i < next.size(); ++i) next[i] += next[i - 1];
        for (const std::uint64_t key : keyed) sorted[next[digit(key)]++] = key;
        keyed.swap(sorted);
    }
    std::vector<std::uint32_t> order(keyed.size());
    std::ranges::transform(keyed, order.begin(), [](std::uint64_t key) { return static_cast<std::uint32_t>(key); });
    return order;
}

}  // namespace nav::detail

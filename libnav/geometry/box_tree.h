#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "geometry/spatial_order.h"
#include "geometry/transform.h"

namespace nav::detail {

inline bool overlaps_any(const Bounds& box, std::span<const Bounds> reach_boxes) {
    return std::ranges::any_of(reach_boxes, [&](const Bounds& reach) { return reach.overlaps(box); });
}

/// Finds, among many fixed boxes, those near a place, without a look at them all.
class BoxTree {
public:
    BoxTree() = default;

    template <class BoundsAt>
    BoxTree(std::size_t count, const BoundsAt& bounds_at) : order_(spatial_order(count, bounds_at)) {
        const auto add_layer = [&](std::size_t below, const auto& bounds_below) {
            std::vector<Bounds> layer((below + fan_out - 1) / fan_out);
            for (std::size_t i = 0; i < below; ++i) layer[i / fan_out].add(bounds_below(i));
            layers_.push_back(std::move(layer));
        };
        add_layer(count, [&](std::size_t i) { return bounds_at(order_[i]); });
        while (layers_.back().size() > 1) {
            add_layer(layers_.back().size(), [&](std::size_t i) { return layers_.back()[i]; });
        }
    }

    /// Returns ascending box numbers that include every box that meets one of `reach_boxes` after `placement`.
    [[nodiscard]] std::vector<std::uint32_t> near(const Transform& placement,
                                                  std::span<const Bounds> reach_boxes) const {
        std::vector<std::uint32_t> found;
        find(placement, reach_boxes, [&](std::uint32_t number) {
            found.push_back(number);
            return false;
        });
        std::ranges::sort(found);
        return found;
    }

    /// Passes the same numbers to `visit`, in any order, until it returns true. Returns whether it did.
    template <class Visit>
    bool find(const Transform& placement, std::span<const Bounds> reach_boxes, const Visit& visit) const {
        return !order_.empty() && find_below(layers_.size() - 1, 0, placement, reach_boxes, visit);
    }

    [[nodiscard]] std::size_t heap_bytes() const {
        std::size_t bytes = detail::heap_bytes(order_) + detail::heap_bytes(layers_);
        for (const std::vector<Bounds>& layer : layers_) bytes += detail::heap_bytes(layer);
        return bytes;
    }

private:
    static constexpr std::size_t fan_out = 16;

    template <class Visit>
    bool find_below(std::size_t layer, std::size_t node, const Transform& placement,
                    std::span<const Bounds> reach_boxes, const Visit& visit) const {
        if (!overlaps_any(box_around(layers_[layer][node], placement), reach_boxes)) return false;
        const std::size_t end = std::min((node + 1) * fan_out, layer == 0 ? order_.size() : layers_[layer - 1].size());
        for (std::size_t child = node * fan_out; child < end; ++child) {
            if (layer == 0 ? visit(order_[child]) : find_below(layer - 1, child, placement, reach_boxes, visit))
                return true;
        }
        return false;
    }

    std::vector<std::uint32_t> order_;
    /// The lowest layer comes first. Each box encloses `fan_out` boxes of the layer below.
    std::vector<std::vector<Bounds>> layers_;
};

}  // namespace nav::detail

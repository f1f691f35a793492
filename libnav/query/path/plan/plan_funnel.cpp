#include "query/path/plan/plan_funnel.h"

#include "world/graph/place.h"

namespace nav::detail {

/// The portal is as a path towards higher rows sees it.
inline PlanFunnel::Portal PlanFunnel::portal_at(const Chord& chord, double across) {
    return {{chord.low_x + inset, across, chord.low_passage}, {chord.high_x - inset, across, chord.high_passage}};
}

inline void PlanFunnel::add_portal(const Portal& portal, int sense) {
    Portal& added = portals_.emplace_back();
    (sense > 0 ? added.left : added.right) = portal.left;
    (sense > 0 ? added.right : added.left) = portal.right;
}

/// The corridor changes rows only when a door or the goal makes it. So it never crosses a chord and then crosses back.
void PlanFunnel::pull(std::span<const Passage> corridor, const Vec3& from, const Vec3& to, int up,
                      std::vector<Vec3>& points) {
    const int across = 3 - up;
    corridor_ = corridor;
    portals_.clear();
    row_ = floor_to_lattice(from[across]);
    const auto last = static_cast<std::uint32_t>(corridor.size() - 1);
    for (std::uint32_t i = 0; i < last; ++i) {
        const Door& door = *corridor[i].exit;
        const auto [x, first_row] = corridor[i].stack->corner;
        const std::int32_t border = first_row + door.lo[1];
        if (!door.is_between_rows()) {
            cross_rows(i, std::clamp(row_, border, first_row + door.hi[1] - 1));
            continue;
        }
        const int sense = door.lo[1] == corridor[i].polygon.end_row ? 1 : -1;
        cross_rows(i, sense > 0 ? border - 1 : border);
        add_portal(portal_at({x + door.lo[0], x + door.hi[0], i, i}, border - sense * inset), sense);
        add_portal(portal_at({x + door.lo[0], x + door.hi[0], i + 1, i + 1}, border + sense * inset), sense);
        row_ += sense;
    }
    cross_rows(last, floor_to_lattice(to[across]));
    portals_.push_back({{to.x, to[across]}, {to.x, to[across]}});

    points.assign(1, from);
    thread({from.x, from[across]}, [&](const Corner& corner) {
        const Band band = corridor[corner.passage].band_at(floor_to_lattice(corner.x), floor_to_lattice(corner.across));
        Vec3& point = points.emplace_back();
        point.x = corner.x;
        point[across] = corner.across;
        point[up] = std::clamp(band.surface(), band.low + inset, band.high - inset);
    });
    points.push_back(to);
}

/// Adds portals just before the first chord on the way to a row and just after the last, and one wherever chords
/// differ.
void PlanFunnel::cross_rows(std::uint32_t passage, std::int32_t target) {
    if (row_ == target) return;
    const int sense = target > row_ ? 1 : -1;
    std::int32_t border = sense > 0 ? row_ + 1 : row_;
    const std::int32_t last = sense > 0 ? target : target + 1;
    row_ = target;
    Chord chord;
    for (bool is_first = true; border != last + sense;) {
        const Span span = span_at(passage, border, last);
        const auto width_in = [&](std::uint32_t number) {
            const Passage& one = corridor_[number];
            return std::pair(one.stack->corner[0], &one.plan->width_of(one.polygon, border - one.stack->corner[1]));
        };
        const auto [low_corner, low_widths] = width_in(span.low_passage);
        const auto [high_corner, high_widths] = width_in(span.high_passage);
        for (int offset = 0, stride = 0; border != span.last_border + sense; border += stride, offset += stride) {
            const FloorPlan::Width& low = low_widths[offset];
            const FloorPlan::Width& high = high_widths[offset];
            const int way = sense > 0 ? 1 : 0;
            stride =
                sense * std::min<int>({low.repeats[way], high.repeats[way], sense * (span.last_border - border) + 1});
            const Chord next{low_corner + low.from, high_corner + high.to, span.low_passage, span.high_passage};
            if (next.low_x == chord.low_x && next.high_x == chord.high_x) continue;
            const Portal after = portal_at(chord, border - sense * (1 - inset));
            const Portal before = portal_at(next, border - sense * inset);
            if (is_first || next.low_x >= chord.high_x || next.high_x <= chord.low_x) {
                // In a dogleg, the path goes along the row from one chord to the other.
                if (!is_first) add_portal(after, sense);
                add_portal(before, sense);
            } else {
                // On each side, only the chord that is narrower there has a corner that a path can bend round.
                add_portal({next.low_x > chord.low_x ? before.left : after.left,
                            next.high_x < chord.high_x ? before.right : after.right},
                           sense);
            }
            chord = next;
            is_first = false;
        }
    }
    add_portal(portal_at(chord, last + sense * inset), sense);
}

/// A chord reaches back through the doors on the sides of stacks, as long as those have both its rows. On the way to
/// the border `last`, it can only lose such doors.
inline PlanFunnel::Span PlanFunnel::span_at(std::uint32_t passage, std::int32_t border, std::int32_t last) const {
    std::uint32_t first = passage;
    for (; first > 0; --first) {
        const Passage& earlier = corridor_[first - 1];
        const std::int32_t lowest = earlier.stack->corner[1] + earlier.exit->lo[1] + 1;
        const std::int32_t highest = earlier.stack->corner[1] + earlier.exit->hi[1] - 1;
        if (border < lowest || border > highest) break;
        last = std::clamp(last, lowest, highest);
    }
    return corridor_[first].stack->corner[0] < corridor_[passage].stack->corner[0] ? Span{first, passage, last}
                                                                                   : Span{passage, first, last};
}

/// The funnel from the last bend narrows at each portal. Where one side would cross the other, the path bends at that
/// other's corner.
template <class Bend>
void PlanFunnel::thread(Corner apex, const Bend& bend) const {
    const auto is_left_of = [&](const Corner& point, const Corner& side) {
        return (side.x - apex.x) * (point.across - apex.across) > (side.across - apex.across) * (point.x - apex.x);
    };
    const Portal* left = portals_.data();
    const Portal* right = left;
    for (const Portal* portal = left + 1; portal <= &portals_.back(); ++portal) {
        const bool turns_left = is_left_of(portal->right, left->left);
        if (turns_left || is_left_of(right->right, portal->left)) {
            apex = turns_left ? left->left : right->right;
            bend(apex);
            portal = left = right = (turns_left ? left : right) + 1;
            continue;
        }
        left = is_left_of(portal->left, left->left) ? left : portal;
        right = is_left_of(right->right, portal->right) ? right : portal;
    }
}

}  // namespace nav::detail

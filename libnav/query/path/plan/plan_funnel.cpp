#include "query/path/plan/plan_funnel.h"

#include "world/graph/place.h"

namespace nav::detail {

static_assert(PlanFunnel::end_margin > inset);

/// The gate is as a path towards higher rows sees it.
inline PlanFunnel::Gate PlanFunnel::gate_at(const Chord& chord, double across) {
    return {{chord.low_x + inset, across, chord.low_passage}, {chord.high_x - inset, across, chord.high_passage}};
}

inline void PlanFunnel::add_gate(const Gate& gate, int sense) {
    Gate& added = gates_.emplace_back();
    (sense > 0 ? added.left : added.right) = gate.left;
    (sense > 0 ? added.right : added.left) = gate.right;
}

/// The corridor changes rows only when a door or the goal makes it. So it never crosses a chord and then crosses back.
void PlanFunnel::pull(std::span<const Passage> corridor, const Vec3& from, const Vec3& to, int up,
                      std::vector<Vec3>& points) {
    const int across = 3 - up;
    corridor_ = corridor;
    gates_.clear();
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
        add_gate(gate_at({x + door.lo[0], x + door.hi[0], i, i}, border - sense * inset), sense);
        add_gate(gate_at({x + door.lo[0], x + door.hi[0], i + 1, i + 1}, border + sense * inset), sense);
        row_ += sense;
    }
    cross_rows(last, floor_to_lattice(to[across]));
    gates_.push_back({{to.x, to[across]}, {to.x, to[across]}});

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

/// Adds gates just before the first chord on the way to a row and just after the last, and one wherever chords differ.
void PlanFunnel::cross_rows(std::uint32_t passage, std::int32_t target) {
    if (row_ == target) return;
    const int sense = target > row_ ? 1 : -1;
    std::int32_t border = sense > 0 ? row_ + 1 : row_;
    const std::int32_t last = sense > 0 ? target : target + 1;
    row_ = target;
    Chord chord = chord_at(passage, border);
    add_gate(gate_at(chord, border - sense * inset), sense);
    for (; border != last; border += sense) {
        const Chord next = chord_at(passage, border + sense);
        if (next == chord) continue;
        // On each side, only the chord that is narrower there has a corner that a path can bend round.
        const Gate after = gate_at(chord, border + sense * inset);
        const Gate before = gate_at(next, border + sense * (1 - inset));
        add_gate({next.low_x > chord.low_x ? before.left : after.left,
                  next.high_x < chord.high_x ? before.right : after.right},
                 sense);
        chord = next;
    }
    add_gate(gate_at(chord, last + sense * inset), sense);
}

/// A chord reaches back through the doors on the sides of stacks, as long as those have both its rows.
inline PlanFunnel::Chord PlanFunnel::chord_at(std::uint32_t passage, std::int32_t border) const {
    const auto within = [&](std::uint32_t number) {
        const Passage& one = corridor_[number];
        const StackBands::Run& before = one.run_in(border - 1);
        const StackBands::Run& after = one.run_in(border);
        const std::int32_t x = one.stack->corner[0];
        return Chord{x + std::max(before.from, after.from), x + std::min(before.to, after.to), number, number};
    };
    std::uint32_t first = passage;
    for (; first > 0; --first) {
        const Passage& earlier = corridor_[first - 1];
        const std::int32_t row = border - earlier.stack->corner[1];
        if (row <= earlier.exit->lo[1] || row >= earlier.exit->hi[1]) break;
    }
    const Chord own = within(passage);
    if (first == passage) return own;
    const Chord far = within(first);
    return far.low_x < own.low_x ? Chord{far.low_x, own.high_x, first, passage}
                                 : Chord{own.low_x, far.high_x, passage, first};
}

/// The funnel from the last bend narrows at each gate. Where one side would cross the other, the path bends at that
/// other's corner.
template <class Bend>
void PlanFunnel::thread(Corner apex, const Bend& bend) const {
    const auto is_left_of = [&](const Corner& point, const Corner& side) {
        return (side.x - apex.x) * (point.across - apex.across) > (side.across - apex.across) * (point.x - apex.x);
    };
    const Gate* left = gates_.data();
    const Gate* right = left;
    for (const Gate* gate = left + 1; gate <= &gates_.back(); ++gate) {
        const bool turns_left = is_left_of(gate->right, left->left);
        if (turns_left || is_left_of(right->right, gate->left)) {
            apex = turns_left ? left->left : right->right;
            bend(apex);
            gate = left = right = (turns_left ? left : right) + 1;
            continue;
        }
        left = is_left_of(gate->left, left->left) ? left : gate;
        right = is_left_of(right->right, gate->right) ? right : gate;
    }
}

}  // namespace nav::detail

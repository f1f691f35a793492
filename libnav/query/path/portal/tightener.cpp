#include "query/path/portal/tightener.h"

#include "query/graph/ends.h"
#include "query/path/portal/refraction.h"

namespace nav::detail {
namespace {

constexpr int most_rounds = 4;

/// The squared distance by which the segment misses the rectangle, measured where it is nearest to its plane.
inline double miss(const Bounds& opening, int across, const Vec3& a, const Vec3& b) {
    const double rise = b.*vec3_axes[across] - a.*vec3_axes[across];
    const Vec3 point = lerp(
        a, b, rise == 0 ? 0.5 : std::clamp((opening.min.*vec3_axes[across] - a.*vec3_axes[across]) / rise, 0.0, 1.0));
    const Vec3 gap = point - nearest_in(opening, point);
    return dot(gap, gap);
}

/// Far within the inset, so that a gate missed by this much is still passed in free space.
constexpr double allowed_miss = 1e-7 * 1e-7;

}  // namespace

void Tightener::pull(std::span<const VoxelBox> boxes, std::span<const Filling> fillings, const Vec3& from,
                     const Vec3& to, std::vector<Vec3>& points) {
    make_gates(boxes, fillings);
    bends_.assign(1, {from, 0});
    for (std::size_t i = 1; !fillings.empty() && i < gates_.size(); ++i) {
        const Gate& gate = gates_[i];
        if (gate.before != gate.after)
            bends_.push_back({best_point(gate.opening, gate.across, bends_.back().at, to), i});
    }
    // Points of refraction pull at each other, and settle slowly.
    const int rounds = bends_.size() > 1 ? 4 * most_rounds : most_rounds;
    bends_.push_back({to, gates_.size()});
    add_missed_gates();
    for (int round = 0; round < rounds; ++round) {
        const double moved = relax() + relax();
        if (!add_missed_gates() && moved < 0.01) break;
    }
    points.clear();
    for (const Bend& bend : bends_) points.push_back(bend.at);
}

void Tightener::medium_crossings(std::vector<Vec3>& points) const {
    points.clear();
    for (const Bend& bend : std::span(bends_).first(bends_.size() - 1)) {
        if (gates_[bend.gate].before.medium != gates_[bend.gate].after.medium) points.push_back(bend.at);
    }
}

void Tightener::make_gates(std::span<const VoxelBox> boxes, std::span<const Filling> fillings) {
    // Gate 0 stands for the start, and one past the last for the goal.
    gates_.assign(1, {Bounds{}, -1});
    for (std::size_t i = 1; i < boxes.size(); ++i) {
        const VoxelBox portal = boxes[i - 1].clipped(boxes[i]);
        const int across = flat_axis(portal);
        Gate gate{bounds_of(portal).grown(-inset), across};
        gate.opening.min[across] = gate.opening.max[across] = portal.lo[across];
        const Gate last = gates_.back();
        if (last.across == across && last.opening.min[across] == portal.lo[across]) {
            // In and out by the same side of a box. Two gates just inside keep the path from sliding along that side.
            const double inside = portal.lo[across] + (boxes[i - 1].lo[across] == portal.lo[across] ? inset : -inset);
            for (Gate inner : {last, gate}) {
                inner.opening.min[across] = inner.opening.max[across] = inside;
                gates_.push_back({inner.opening, across});
            }
        }
        if (!fillings.empty()) {
            gate.before = fillings[i - 1];
            gate.after = fillings[i];
        }
        gates_.push_back(gate);
    }
}

/// Bends each segment at the gate that it misses most, until it misses none. Returns whether it bent any.
bool Tightener::add_missed_gates() {
    const std::size_t before = bends_.size();
    pending_.assign(bends_.rbegin(), bends_.rend() - 1);
    bends_.resize(1);
    while (!pending_.empty()) {
        const Bend& a = bends_.back();
        const Bend b = pending_.back();
        double worst = allowed_miss;
        std::size_t missed = 0;
        for (std::size_t gate = a.gate + 1; gate < b.gate; ++gate) {
            const double gap = miss(gates_[gate].opening, gates_[gate].across, a.at, b.at);
            if (gap > worst) {
                worst = gap;
                missed = gate;
            }
        }
        if (missed != 0) {
            pending_.push_back({best_point(gates_[missed].opening, gates_[missed].across, a.at, b.at), missed});
        } else {
            bends_.push_back(b);
            pending_.pop_back();
        }
    }
    return bends_.size() > before;
}

/// Moves each bend to the best point between its neighbours, or drops it when they need no bend there. The path may
/// then miss gates. Returns how far the bends moved, squared and summed.
double Tightener::relax() {
    double moved = 0;
    std::size_t kept = 1;
    for (std::size_t i = 1; i + 1 < bends_.size(); ++i) {
        const Gate& gate = gates_[bends_[i].gate];
        const Vec3& a = bends_[kept - 1].at;
        const Vec3& b = bends_[i + 1].at;
        const bool border = gate.before != gate.after;
        if (!border && miss(gate.opening, gate.across, a, b) <= allowed_miss) continue;
        const Vec3 at = border ? refraction_point(gate.opening, gate.across, a, gate.before.rate, b, gate.after.rate)
                               : best_point(gate.opening, gate.across, a, b);
        moved += dot(at - bends_[i].at, at - bends_[i].at);
        bends_[kept++] = {at, bends_[i].gate};
    }
    bends_[kept++] = bends_.back();
    bends_.resize(kept);
    return moved;
}

}  // namespace nav::detail

#include "query/path/polyline/tightener.h"

#include "query/graph/ends.h"
#include "query/path/polyline/refraction.h"

namespace nav::detail {
namespace {

constexpr int most_rounds = 4;

/// Returns the squared distance by which the segment misses the rectangle, measured where it is nearest to its plane.
inline double miss(const Bounds& opening, int across, const Vec3& a, const Vec3& b) {
    const double rise = b.*vec3_axes[across] - a.*vec3_axes[across];
    const Vec3 point = lerp(
        a, b, rise == 0 ? 0.5 : std::clamp((opening.min.*vec3_axes[across] - a.*vec3_axes[across]) / rise, 0.0, 1.0));
    const Vec3 gap = point - nearest_in(opening, point);
    return dot(gap, gap);
}

/// This is far less than `inset`, so a portal that is missed by this much is still passed in free space.
constexpr double allowed_miss = 1e-7 * 1e-7;

}  // namespace

void Tightener::pull(std::span<const VoxelBox> boxes, std::span<const Filling> fillings, const Vec3& from,
                     const Vec3& to, std::vector<Vec3>& points) {
    make_portals(boxes, fillings);
    bends_.assign(1, {from, 0});
    for (std::size_t i = 1; !fillings.empty() && i < portals_.size(); ++i) {
        const Portal& portal = portals_[i];
        if (portal.before != portal.after)
            bends_.push_back({best_point(portal.opening, portal.across, bends_.back().at, to), i});
    }
    // Points of refraction depend on each other, and converge slowly.
    const int rounds = bends_.size() > 1 ? 4 * most_rounds : most_rounds;
    bends_.push_back({to, portals_.size()});
    add_missed_portals();
    for (int round = 0; round < rounds; ++round) {
        const double moved = relax() + relax();
        if (!add_missed_portals() && moved < 0.01) break;
    }
    points.clear();
    for (const Bend& bend : bends_) points.push_back(bend.at);
}

void Tightener::medium_crossings(std::vector<Vec3>& points) const {
    points.clear();
    for (const Bend& bend : std::span(bends_).first(bends_.size() - 1)) {
        if (portals_[bend.portal].before.medium != portals_[bend.portal].after.medium) points.push_back(bend.at);
    }
}

void Tightener::make_portals(std::span<const VoxelBox> boxes, std::span<const Filling> fillings) {
    // Portal 0 stands for the start, and the number after the last for the goal.
    portals_.assign(1, {Bounds{}, -1});
    for (std::size_t i = 1; i < boxes.size(); ++i) {
        const VoxelBox face = boxes[i - 1].clipped(boxes[i]);
        const int across = flat_axis(face);
        Portal portal{bounds_of(face).grown(-inset), across};
        portal.opening.min[across] = portal.opening.max[across] = face.lo[across];
        const Portal last = portals_.back();
        if (last.across == across && last.opening.min[across] == face.lo[across]) {
            // The corridor enters and leaves a box by one side. Two portals just inside keep the path off that side.
            const double inside = face.lo[across] + (boxes[i - 1].lo[across] == face.lo[across] ? inset : -inset);
            for (Portal inner : {last, portal}) {
                inner.opening.min[across] = inner.opening.max[across] = inside;
                portals_.push_back({inner.opening, across});
            }
        }
        if (!fillings.empty()) {
            portal.before = fillings[i - 1];
            portal.after = fillings[i];
        }
        portals_.push_back(portal);
    }
}

/// Bends each segment at the portal that it misses most, until it misses none. Returns whether it bent any.
bool Tightener::add_missed_portals() {
    const std::size_t before = bends_.size();
    pending_.assign(bends_.rbegin(), bends_.rend() - 1);
    bends_.resize(1);
    while (!pending_.empty()) {
        const Bend& a = bends_.back();
        const Bend b = pending_.back();
        double worst = allowed_miss;
        std::size_t missed = 0;
        for (std::size_t portal = a.portal + 1; portal < b.portal; ++portal) {
            const double gap = miss(portals_[portal].opening, portals_[portal].across, a.at, b.at);
            if (gap > worst) {
                worst = gap;
                missed = portal;
            }
        }
        if (missed != 0) {
            pending_.push_back({best_point(portals_[missed].opening, portals_[missed].across, a.at, b.at), missed});
        } else {
            bends_.push_back(b);
            pending_.pop_back();
        }
    }
    return bends_.size() > before;
}

/// Moves each bend to the best point between its neighbours, or drops it when they need no bend there. The path may
/// then miss portals. Returns the sum of the squared distances that the bends moved.
double Tightener::relax() {
    double moved = 0;
    std::size_t kept = 1;
    for (std::size_t i = 1; i + 1 < bends_.size(); ++i) {
        const Portal& portal = portals_[bends_[i].portal];
        const Vec3& a = bends_[kept - 1].at;
        const Vec3& b = bends_[i + 1].at;
        const bool border = portal.before != portal.after;
        if (!border && miss(portal.opening, portal.across, a, b) <= allowed_miss) continue;
        const Vec3 at = border ? refraction_point(portal.opening, portal.across, a, portal.before.multiplier, b,
                                                  portal.after.multiplier)
                               : best_point(portal.opening, portal.across, a, b);
        moved += dot(at - bends_[i].at, at - bends_[i].at);
        bends_[kept++] = {at, bends_[i].portal};
    }
    bends_[kept++] = bends_.back();
    bends_.resize(kept);
    return moved;
}

}  // namespace nav::detail

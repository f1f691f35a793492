#include "agents/steering/claims.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "agents/steering/sides.h"
#include "geometry/distance.h"

namespace nav::detail {
namespace {

/// Returns how far along each of two lines they come nearest, from 0 to 1 (Ericson, "Real-Time Collision Detection",
/// 2005).
std::pair<double, double> nearest_shares(const Claim& a, const Claim& b) {
    const Vec3 apart = a.from - b.from;
    const double aa = dot(a.reach, a.reach);
    const double bb = dot(b.reach, b.reach);
    const double ab = dot(a.reach, b.reach);
    const auto share = [](double part, double whole) { return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 0; };
    const double first = share(ab * dot(b.reach, apart) - bb * dot(a.reach, apart), aa * bb - ab * ab);
    const double second = share(ab * first + dot(b.reach, apart), bb);
    return {share(ab * second - dot(a.reach, apart), aa), second};
}

}  // namespace

Vec3 offset_between(const Claim& a, const Claim& b) {
    const Vec3 height = a.half_height + b.half_height;
    const Vec3 offset = b.from - a.from;
    return height == Vec3{} ? offset : offset - nearest_in({height * -1, height}, offset);
}

void ClaimNeighbours::find(std::span<const Claim> claims) {
    constexpr double most_cells = 64;
    boxes_.clear();
    double sides = 0;
    for (const Claim& claim : claims) {
        Bounds box{claim.from, claim.from};
        box.add(claim.from + claim.reach);
        box = {box.min - claim.half_height, box.max + claim.half_height};
        boxes_.push_back(box.grown(claim.radius + claim.range));
        const Vec3 size = boxes_.back().max - boxes_.back().min;
        sides += size.x + size.y + size.z;
    }
    // A cell is about twice as wide as a usual claim, so most claims lie in a few.
    const double per_unit = 1.5 * static_cast<double>(claims.size()) / std::max(sides, 1e-100);
    cells_.clear();
    visits_.clear();
    large_.clear();
    pairs_.clear();
    buckets_.assign(std::bit_ceil(8 * claims.size()), {});
    for (std::uint32_t number = 0; number < claims.size(); ++number) {
        const VoxelBox cells =
            cells_.emplace_back(VoxelBox::cube(voxel_at(boxes_[number].min * per_unit), 1)
                                    .joined(VoxelBox::cube(voxel_at(boxes_[number].max * per_unit), 1)));
        if (cells.volume() > most_cells) {
            large_.push_back(number);
            continue;
        }
        for (Voxel cell = cells.lo; cell[2] < cells.hi[2]; ++cell[2]) {
            for (cell[1] = cells.lo[1]; cell[1] < cells.hi[1]; ++cell[1]) {
                for (cell[0] = cells.lo[0]; cell[0] < cells.hi[0]; ++cell[0]) add_visit(number, cell);
            }
        }
    }
    // So far `end` has counted the visits. Each bucket now gets room for that many, and starts empty.
    std::uint32_t total = 0;
    for (Bucket& bucket : buckets_) bucket.first = bucket.end = total += bucket.end;
    entries_.resize(total);
    candidates_.resize(total);
    for (const Entry& visit : visits_) enter(claims, visit);
    for (const std::uint32_t large : large_) {
        for (std::uint32_t other = 0; other < claims.size(); ++other) {
            if ((other < large || cells_[other].volume() <= most_cells) && boxes_[large].overlaps(boxes_[other]))
                compare(claims, other, large);
        }
    }
    list_pairs(claims.size());
}

ClaimNeighbours::Bucket& ClaimNeighbours::bucket_of(std::uint64_t cell) {
    return buckets_[cell >> 32 & (buckets_.size() - 1)];
}

void ClaimNeighbours::add_visit(std::uint32_t number, const Voxel& cell) {
    const auto part = [&](int axis, std::uint64_t factor) { return static_cast<std::uint64_t>(cell[axis]) * factor; };
    Entry& visit = visits_.emplace_back();
    visit.cell = part(0, 0xd1b54a32d192ed03) + part(1, 0xabc98388fb8fac03) + part(2, 0x8cb92ba72f3d8dd7);
    visit.claim = number;
    for (int axis = 0; axis < 3; ++axis) visit.starts |= cells_[number].lo[axis] == cell[axis] ? 1U << axis : 0;
    ++bucket_of(visit.cell).end;
}

void ClaimNeighbours::enter(std::span<const Claim> claims, const Entry& visit) {
    Bucket& bucket = bucket_of(visit.cell);
    // These two passes have no branches, because the processor could not guess them.
    std::size_t count = 0;
    for (const Entry& entry : std::span(entries_).subspan(bucket.first, bucket.end - bucket.first)) {
        candidates_[count] = entry.claim;
        // A pair is compared in only the first of the cells that it shares.
        count += ((entry.cell ^ visit.cell) | ((entry.starts | visit.starts) ^ 0b111)) == 0 ? 1 : 0;
    }
    const Bounds own = boxes_[visit.claim];
    std::size_t overlapping = 0;
    for (const std::uint32_t other : std::span(candidates_).first(count)) {
        const Bounds& box = boxes_[other];
        candidates_[overlapping] = other;
        const Vec3 before = own.min - box.max;
        const Vec3 after = box.min - own.max;
        overlapping += std::max({before.x, before.y, before.z, after.x, after.y, after.z}) <= 0 ? 1 : 0;
    }
    for (const std::uint32_t other : std::span(candidates_).first(overlapping)) compare(claims, other, visit.claim);
    entries_[--bucket.first] = visit;
}

void ClaimNeighbours::compare(std::span<const Claim> claims, std::uint32_t first, std::uint32_t second) {
    Claim a = claims[first];
    Claim b = claims[second];
    // Upright bodies are compared by the nearest points of their axes, and in plan while those are level.
    const Vec3 height = a.half_height + b.half_height;
    if (height != Vec3{}) {
        b.from = a.from + offset_between(a, b);
        if (std::abs(dot(b.from - a.from, height)) <= 1e-9 * dot(height, height)) {
            a.reach = across(a.reach, direction_of(height));
            b.reach = across(b.reach, direction_of(height));
        }
    }
    // Most boxes that overlap do so only at their corners, which the plane between the claims' middles shows cheaply.
    const Vec3 middles = b.from - a.from + (b.reach - a.reach) * 0.5;
    const double squared = dot(middles, middles);
    const double clear = squared - 0.5 * (std::abs(dot(middles, a.reach)) + std::abs(dot(middles, b.reach)));
    const double most = a.radius + b.radius + a.range + b.range;
    if (clear > 0 && clear * clear > most * most * squared) return;
    const auto [along_a, along_b] = nearest_shares(a, b);

    const Vec3 between = b.from + b.reach * along_b - (a.from + a.reach * along_a);
    const double apart = length(between);
    const double gap = apart - a.radius - b.radius;
    if (gap > a.range + b.range || a.agent == b.agent) return;
    const Vec3 line =
        a.reach != Vec3{}
            ? a.reach
            : (b.reach != Vec3{} ? b.reach : Vec3{1, static_cast<double>(first % 3), static_cast<double>(second % 5)});
    const Vec3 towards = apart > 1e-9 * a.radius ? between / apart
                         : height != Vec3{}      ? side_of(line, height) * (a.agent < b.agent ? 1 : -1)
                                                 : separation_direction(a.agent, b.agent, line / length(line));
    // The whole of each line is behind these depths even where rounding has tilted the plane.
    const double depth = std::max(0.0, dot(towards, a.reach));
    const double other_depth = std::max(0.0, -dot(towards, b.reach));
    pairs_.push_back(
        {first,
         {second, towards, dot(towards, b.from - a.from) - depth - other_depth - a.radius - b.radius, depth},
         other_depth});
}

void ClaimNeighbours::list_pairs(std::size_t claims) {
    first_.assign(claims + 2, 0);
    for (const Pair& pair : pairs_) {
        ++first_[pair.claim + 2];
        ++first_[pair.nearness.other + 2];
    }
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    lists_.resize(2 * pairs_.size());
    for (const auto& [claim, nearness, other_depth] : pairs_) {
        lists_[first_[claim + 1]++] = nearness;
        lists_[first_[nearness.other + 1]++] = {claim, nearness.towards * -1, nearness.gap, other_depth};
    }
}

}  // namespace nav::detail

#include "authoring/bake/ground/leaps.h"

#include <numbers>

#include "geometry/box_tree.h"
#include "geometry/morton.h"
#include "geometry/trigonometry.h"

namespace nav::detail {
namespace {

/// A drop or a gap that is at its limit but for rounding is within it, by this many voxels.
constexpr double leap_tolerance = 0.02;

/// Looks for leaps from the ledges of one stack. Points and lengths are in lattice units.
class LeapFinder {
public:
    LeapFinder(const AgentProfile& agent, std::vector<Triangle> triangles, std::span<const ChunkGround> landings)
        : agent_(agent),
          triangles_(std::move(triangles)),
          tree_(triangles_.size(), [&](std::size_t i) { return bounds_of(triangles_[i]); }),
          landings_(landings) {}

    /// A walker steps out until its body is past the ledge, and then falls.
    [[nodiscard]] std::optional<Link> drop_from(const Ledge& ledge) const {
        const double deepest = walk_.drop / size_ + leap_tolerance;
        const double width = agent_.keep_out() / size_;
        for (int more = 0; more <= 2 * width + 3 && deepest > step_; ++more) {
            const std::optional<Vec3> landing =
                highest_ground(ledge.feet + ledge.outward * (width + 2 + more), -deepest, step_);
            if (!landing || ledge.feet[up_] - (*landing)[up_] <= step_) continue;
            if (auto leap = if_clear(false, ledge.feet, *landing)) return leap;
        }
        return std::nullopt;
    }

    /// A jump ends within a step of its own height or, from a ledge with no drop, as far down as a drop may.
    [[nodiscard]] std::optional<Link> jump_from(const Ledge& ledge, bool may_descend) const {
        if (walk_.jump == 0) return std::nullopt;
        std::optional<Link> leap = jump_within(ledge, step_);
        return leap || !may_descend || walk_.drop <= walk_.step ? leap : jump_within(ledge, walk_.drop / size_);
    }

private:
    /// The outward direction is only roughly known, so a fan of them is tried, the narrowest gap first.
    [[nodiscard]] std::optional<Link> jump_within(const Ledge& ledge, double deepest) const {
        const double widest = walk_.jump / size_;
        std::vector<std::tuple<double, int, Vec3>> tries;
        for (int turn = -8; turn <= 8; ++turn) {
            const auto [sine, cosine] = quick_sine_and_cosine(turn * std::numbers::pi / 32);
            Vec3 direction = ledge.outward * cosine;
            direction.x -= ledge.outward[3 - up_] * sine;
            direction[3 - up_] += ledge.outward.x * sine;
            bool has_left = false;
            for (int along = 1; along <= widest + 8; ++along) {
                const std::optional<Vec3> landing = highest_ground(ledge.feet + direction * along, -deepest, step_);
                if (!landing) has_left = true;
                if (!landing || (!has_left && along <= 2)) continue;
                if (has_left) tries.emplace_back(gap_between(ledge.feet, *landing), turn, *landing);
                break;
            }
        }
        std::ranges::sort(tries, {}, [](const auto& one) { return std::pair(std::get<0>(one), std::get<1>(one)); });
        for (const auto& [gap, turn, landing] : tries) {
            // The fan's directions miss the narrowest by a little.
            if (gap <= 0 || gap > widest * 1.002 + leap_tolerance) continue;
            if (auto leap = if_clear(true, ledge.feet, landing)) return leap;
        }
        return std::nullopt;
    }

    /// Returns where a walker stands highest in the point's column, between two offsets from the point's height.
    [[nodiscard]] std::optional<Vec3> highest_ground(Vec3 point, double from, double to) const {
        const double given = point[up_];
        const Voxel column = voxel_at(point);
        // A point near the side of its column could be rounded into the next.
        for (const int axis : {0, 3 - up_})
            point[axis] = std::clamp(point[axis], column[axis] + 0.05, column[axis] + 0.95);
        std::optional<Vec3> highest;
        const std::int32_t top = floor_to_lattice(given + to + step_) >> tile_shift;
        for (std::int32_t level = floor_to_lattice(given + from - step_) >> tile_shift; level <= top; ++level) {
            Voxel voxel = column;
            voxel[up_] = level * tile_size;
            const GroundTile* ground = ground_at(voxel);
            const int row = column[3 - up_] & 63;
            for (std::uint32_t i = ground != nullptr ? ground->first_run[row] : 0;
                 ground != nullptr && i < ground->first_run[row + 1]; ++i) {
                const GroundRun& run = ground->runs[i];
                if ((column[0] & 63) < run.from || (column[0] & 63) >= run.to) continue;
                point[up_] =
                    voxel[up_] + run.height_at(point.x - (column[0] & ~63), point[3 - up_] - column[3 - up_] - 0.5);
                if (point[up_] < given + from || point[up_] > given + to + leap_tolerance ||
                    (highest && point[up_] <= (*highest)[up_]))
                    continue;
                if (const std::optional<Vec3> standing = in_band(point)) highest = standing;
            }
        }
        return highest;
    }

    [[nodiscard]] const GroundTile* ground_at(const Voxel& voxel) const {
        if (!VoxelBox::cube(root_origin, 1 << root_shift).contains(voxel)) return nullptr;
        const auto found = std::ranges::lower_bound(landings_, tile_code(voxel), {}, &ChunkGround::code);
        return found != landings_.end() && found->code == tile_code(voxel) ? found->tile.get() : nullptr;
    }

    /// Moves a point of the surface into the nearest voxel of the band.
    [[nodiscard]] std::optional<Vec3> in_band(Vec3 point) const {
        for (const int levels : {0, 1, -1, 2}) {
            Voxel voxel = voxel_at(point);
            voxel[up_] += levels;
            const GroundTile* ground = ground_at(voxel);
            if (ground == nullptr || ground->voxels.value().free_node_shift(voxel[0] & 63, voxel[1] & 63,
                                                                            voxel[2] & 63) != TileOctree::blocked)
                continue;
            point[up_] = std::clamp(point[up_], voxel[up_] + 0.01, voxel[up_] + 0.99);
            return point;
        }
        return std::nullopt;
    }

    template <class Test>
    [[nodiscard]] bool any_triangle(const Bounds& near, const Test& test) const {
        return tree_.find(Transform(), std::span(&near, 1), [&](std::uint32_t i) {
            return near.overlaps(bounds_of(triangles_[i])) && test(triangles_[i]);
        });
    }

    /// Returns how far the triangles under a walker's feet go on towards another point, in plan.
    [[nodiscard]] double ground_ahead(const Vec3& feet, Vec3 towards) const {
        towards[up_] = feet[up_];
        const Vec3 direction = direction_of(towards - feet);
        Vec3 rise;
        rise[up_] = step_;
        const auto is_carried = [&](double along) {
            const Bounds line{(feet + direction * along - rise) * size_, (feet + direction * along + rise) * size_};
            return any_triangle(line,
                                [&](const Triangle& one) { return crossing(line.min, line.max, one).has_value(); });
        };
        const double whole = distance(feet, towards);
        double carried = 0;
        while (carried < whole && is_carried(carried + 1)) ++carried;
        for (int halvings = 1; halvings <= 7; ++halvings) {
            const double more = 1.0 / (1 << halvings);
            if (is_carried(carried + more)) carried += more;
        }
        return carried;
    }

    [[nodiscard]] double gap_between(const Vec3& from, Vec3 to) const {
        const double carried = ground_ahead(from, to) + ground_ahead(to, from);
        to[up_] = from[up_];
        return distance(from, to) - carried;
    }

    [[nodiscard]] std::optional<Link> if_clear(bool is_jump, const Vec3& from, const Vec3& to) const {
        Link leap = leap_link(is_jump, from * size_, to * size_, agent_);
        const std::vector<Vec3> arc = arc_of(leap, agent_);
        const BodyAxis body = body_axis_of(agent_);
        for (std::size_t i = 1; i < arc.size(); ++i) {
            Bounds swept;
            for (const Vec3& end : {arc[i - 1], arc[i]}) swept.add({end + body.low, end + body.high});
            const auto is_too_near = [&](const Triangle& triangle) {
                return closest_approach(arc[i - 1], arc[i], body.low, body.high, triangle).distance < agent_.keep_out();
            };
            if (any_triangle(swept.grown(agent_.keep_out()), is_too_near)) return std::nullopt;
        }
        return leap;
    }

    const AgentProfile& agent_;
    const Walking& walk_ = agent_.walk.value();
    double size_ = agent_.voxel_size;
    double step_ = walk_.step / size_;
    int up_ = up_axis_of(agent_);
    std::vector<Triangle> triangles_;
    BoxTree tree_;
    std::span<const ChunkGround> landings_;
};

/// Sorts the ledges in the chunk's volumes into stretches that face one way, each with the middle one first.
std::vector<std::vector<Ledge>> stretches_of(std::span<const Ledge> ledges, const Chunk& chunk) {
    const int up = up_axis_of(chunk.agent);
    const double width = chunk.agent.keep_out() / chunk.agent.voxel_size;
    const auto length =
        static_cast<double>(std::bit_ceil(static_cast<std::uint32_t>(std::clamp(4 * width, 4.0, 64.0))));
    const double height = chunk.agent.walk.value().height / chunk.agent.voxel_size;
    std::map<std::pair<Voxel, int>, std::vector<Ledge>> by_place;
    for (const Ledge& ledge : ledges) {
        const auto holds = [&](const VoxelBox& volume) { return volume.contains(voxel_at(ledge.feet)); };
        if (std::ranges::none_of(chunk.coverage, holds)) continue;
        Voxel place = voxel_at(ledge.feet / length);
        place[up] = floor_to_lattice(ledge.feet[up] / height + 0.5);
        const double along = ledge.outward.x;
        const double across = ledge.outward[3 - up];
        // The sides are turned a little, so that no usual direction lies between two.
        by_place[{place, (along + 0.8 * across > 0 ? 1 : 0) + (across - 0.8 * along > 0 ? 2 : 0)}].push_back(ledge);
    }
    std::vector<std::vector<Ledge>> stretches;
    for (auto& entry : by_place) {
        std::vector<Ledge>& stretch = stretches.emplace_back(std::move(entry.second));
        Vec3 middle;
        for (const Ledge& ledge : stretch) middle = middle + ledge.feet / static_cast<double>(stretch.size());
        std::ranges::stable_sort(stretch, {}, [&](const Ledge& ledge) { return distance(ledge.feet, middle); });
    }
    return stretches;
}

}  // namespace

std::vector<Link> find_leaps(const Chunk& chunk, const StackGeometry& geometry, const Voxel& corner,
                             std::span<const Ledge> ledges, std::span<const ChunkGround> landings) {
    const std::vector<std::vector<Ledge>> stretches = stretches_of(ledges, chunk);
    if (stretches.empty()) return {};
    const AgentProfile& agent = chunk.agent;
    const double level_reach = leap_reach_of(agent) - std::max(0.0, agent.walk.value().drop - agent.walk.value().jump);
    const LeapFinder finder(agent, geometry.around(corner, ceil_to_lattice(level_reach / agent.voxel_size)).all,
                            landings);
    std::vector<Link> leaps;
    for (const std::vector<Ledge>& stretch : stretches) {
        std::optional<Link> drop;
        std::optional<Link> jump;
        for (std::size_t i = 0; i < stretch.size() && !drop; ++i) drop = finder.drop_from(stretch[i]);
        // The fan of one ledge covers its neighbours too.
        for (std::size_t i = 0; i < stretch.size() && !jump; i += 3) jump = finder.jump_from(stretch[i], !drop);
        if (drop) leaps.push_back(*std::move(drop));
        if (jump) leaps.push_back(*std::move(jump));
    }
    return leaps;
}

}  // namespace nav::detail

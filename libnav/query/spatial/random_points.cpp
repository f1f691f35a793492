#include "base/failure.h"
#include "base/split_mix.h"
#include "nav/spatial.h"
#include "query/graph/endpoint.h"
#include "world/graph/ground/ground.h"

namespace nav::detail {
namespace {

/// Adaptive rejection sampling. It draws from an envelope of the wanted space, which starts as the octree's root, and
/// opens a node into its children or boxes only when a draw lands in it. Every point that it accepts is exactly
/// uniform, whatever the envelope is by then, and a few points from a huge world open little of it.
class SpaceSampler {
public:
    SpaceSampler(const WorldState& world, const RandomOptions& options, AreaMask open, const Reach* reach)
        : world_(world),
          centre_(options.from.value_or(Vec3{})),
          radius_(options.radius),
          open_(open),
          reach_(reach),
          random_(options.seed) {
        add_subtree(root_, world.cells.root());
    }

    /// Returns nothing when the wanted space has no volume.
    std::optional<Vec3> draw() {
        // A sixth or more of a box's envelope is in range, so only a sliver as thin as rounding misses this often.
        constexpr int most_misses = 1000;
        for (int misses = 0; misses < most_misses && root_.weight() > 0;) {
            const Piece* box = pick(root_, random_.next() * root_.weight());
            if (box == nullptr) continue;
            if (const auto point = point_in(*box)) return point;
            ++misses;
        }
        return std::nullopt;
    }

private:
    struct Piece {
        /// The subtree is null for a box, and once the piece is opened.
        const Subtree* unopened = nullptr;
        VoxelBox voxels;
        /// The volume of the piece's envelope, until the piece is opened.
        double own_weight = 0;
        std::vector<Piece> parts;
        /// The running total of the parts' weights.
        std::vector<double> ends;

        [[nodiscard]] double weight() const { return ends.empty() ? own_weight : ends.back(); }
    };

    /// Returns the least box around the part of `voxels` that is in range, in world units.
    [[nodiscard]] Bounds envelope(const VoxelBox& voxels) const {
        Bounds box{corner_of(voxels.lo) * world_.agent.voxel_size, corner_of(voxels.hi) * world_.agent.voxel_size};
        const Vec3 away = (nearest_in(box, centre_) - centre_) / radius_;
        if (!(dot(away, away) < 1)) return {};
        for (int axis = 0; axis < 3; ++axis) {
            const double half = radius_ * std::sqrt(1 - dot(away, away) + away[axis] * away[axis]);
            box.min[axis] = std::max(box.min[axis], centre_[axis] - half);
            box.max[axis] = std::min(box.max[axis], centre_[axis] + half);
        }
        return box;
    }

    void add(Piece& parent, const VoxelBox& voxels, const Subtree* unopened) const {
        const Bounds box = envelope(voxels);
        const Vec3 sides = box.max - box.min;
        const double volume = box.empty() ? 0 : sides.x * sides.y * sides.z;
        if (volume == 0) return;
        parent.parts.push_back({.unopened = unopened, .voxels = voxels, .own_weight = volume});
        parent.ends.push_back(parent.weight() + volume);
    }

    void add_subtree(Piece& parent, const Subtree& subtree) const {
        if (subtree.empty()) return;
        add(parent, subtree.node ? subtree.node->bounds() : world_.cells[subtree.slot].bounds(), &subtree);
    }

    void open(Piece& piece) const {
        const Subtree& subtree = *std::exchange(piece.unopened, nullptr);
        piece.own_weight = 0;
        if (subtree.node) {
            for (const Subtree& child : subtree.node->children) add_subtree(piece, child);
            return;
        }
        const Cell& cell = world_.cells[subtree.slot];
        const auto is_wanted = [&](std::uint32_t region) {
            return open_[cell.area_of_region(region)] != 0 &&
                   (reach_ == nullptr || reach_->contains(world_.components.of(subtree.slot, region)));
        };
        for (std::uint32_t box = 0; box < cell.box_count(); ++box) {
            if (is_wanted(cell.region_of(box))) add(piece, cell.box(box), nullptr);
        }
    }

    /// Returns the box at `offset` into a piece's weight, or null when opening the piece showed that nothing is there.
    const Piece* pick(Piece& piece, double offset) const {
        if (piece.unopened != nullptr) open(piece);
        if (piece.parts.empty()) return piece.own_weight > 0 ? &piece : nullptr;
        const auto index = static_cast<std::size_t>(std::ranges::upper_bound(piece.ends, offset) - piece.ends.begin());
        if (index == piece.parts.size()) return nullptr;
        const double before = piece.parts[index].weight();
        double total = index == 0 ? 0 : piece.ends[index - 1];
        const Piece* box = pick(piece.parts[index], offset - total);
        if (piece.parts[index].weight() != before) {
            for (std::size_t i = index; i < piece.parts.size(); ++i) piece.ends[i] = total += piece.parts[i].weight();
        }
        return box;
    }

    [[nodiscard]] bool in_range(const Vec3& point) const { return distance(point, centre_) <= radius_; }

    std::optional<Vec3> point_in(const Piece& piece) {
        const double voxel_size = world_.agent.voxel_size;
        const Bounds box = envelope(piece.voxels);
        Vec3 point;
        for (int axis = 0; axis < 3; ++axis) {
            point[axis] = box.min[axis] + random_.next() * (box.max[axis] - box.min[axis]);
        }
        if (!in_range(point)) return std::nullopt;
        const Vec3 at = point / voxel_size;
        const Vec3 inner = well_within(piece.voxels, at);
        if (inner == at || !borders_blocked_space(at)) return point;
        if (in_range(inner * voxel_size)) return inner * voxel_size;
        return piece.voxels.contains(voxel_at(at)) ? std::optional(point) : std::nullopt;
    }

    /// Whether rounding to floats could take the point out of free space.
    [[nodiscard]] bool borders_blocked_space(const Vec3& at) const {
        for (int which = 0; which < 8; ++which) {
            const auto side = [&](int bit) { return (which & bit) != 0 ? inset : -inset; };
            const Voxel voxel = voxel_at(at + Vec3{side(1), side(2), side(4)});
            if (!world_.cells.is_free(voxel) || open_[area_at(world_, voxel)] == 0) return true;
        }
        return false;
    }

    const WorldState& world_;
    Vec3 centre_;
    double radius_;
    AreaMask open_;
    /// Null when the points need not be reachable.
    const Reach* reach_;
    SplitMix random_;
    Piece root_;
};

RandomPoints draw_points(const WorldState& world, const RandomOptions& options) {
    if (!(options.radius >= 0)) fail_argument("the radius must be 0 or more");
    if (!options.from && options.radius != Bounds::infinity) fail_argument("a radius needs a point to measure it from");
    if (options.from && !is_finite(*options.from)) fail_argument("the start must be finite");
    Travel travel;
    Reach reach;
    const bool reachable = options.from && options.reachable;
    if (reachable) {
        PathOptions settings{.snap = options.snap, .traveller = options.traveller};
        begin_query(world, *options.from, settings, travel);
        Snapper snapper;
        Endpoint start(world, *options.from);
        if (!start.settle(world, snapper, settings.snap, travel.start_areas()))
            return {status_without_place(start.where)};
        reach.flood(travel, start.place->box);
    } else {
        travel.begin(world, options.traveller);
    }

    SpaceSampler sampler(world, options, travel.open_areas(), reachable ? &reach : nullptr);
    const std::optional<Place> centre = options.from ? locate(world, *options.from) : std::nullopt;
    RandomPoints drawn;
    const auto on_ground = [&](const Vec3& point) {
        const Endpoint end(world, point);
        const bool is_alike =
            end.place && world.area_of(end.place->box) == area_at(world, voxel_at(point / world.agent.voxel_size));
        return is_alike && (!options.from || distance(end.point, *options.from) <= options.radius) ? end.point : point;
    };
    drawn.points.reserve(options.count);
    while (drawn.points.size() < options.count) {
        if (const std::optional<Vec3> point = sampler.draw()) {
            drawn.points.push_back(world.agent.walk ? on_ground(*point) : *point);
        } else if (centre && travel.start_areas()[world.area_of(centre->box)] != 0) {
            // The radius is 0, or lost in rounding.
            drawn.points.resize(options.count, *options.from);
        } else {
            return {PathStatus::unreachable};
        }
    }
    return drawn;
}

}  // namespace
}  // namespace nav::detail

namespace nav {

Result<RandomPoints> random_points(const Snapshot& world, const RandomOptions& options) {
    return detail::guarded([&] { return detail::draw_points(detail::Access::state(world), options); });
}

}  // namespace nav

#include "query/graph/sight.h"

#include "base/failure.h"
#include "base/message.h"
#include "query/graph/travel.h"
#include "world/graph/ray.h"

namespace nav::detail {

void SightTest::begin(const WorldState& world, Sight sight, PathStats& stats) {
    world_ = &world;
    travel_ = nullptr;
    // Casts at triangles know nothing of a walker's body or of its ground.
    sight_ = world.agent.walk ? Sight::octree : sight;
    stats_ = &stats;
    ground_.reset();
    if (keeps_to_ground(world.agent)) ground_.emplace(world);
    if (sight_ == Sight::octree) return;
    for (const auto& loaded : world.chunks) {
        if (loaded->collision) continue;
        fail(ErrorCode::needs_collision, "sight by ray or sphere needs collision triangles, and sublevel {} has none",
             excerpt(loaded->chunk.sublevel));
    }
}

void SightTest::keep_to(const Travel& travel, std::uint32_t medium) {
    travel_ = world_->areas->plain() ? nullptr : &travel;
    medium_ = medium;
    if (!is_afoot(*world_, medium)) return ground_.reset();
    if (!ground_) ground_.emplace(*world_);
}

double SightTest::flight_cost(const Vec3& a, const Vec3& b) const {
    return weighs() ? travel_->leg_cost(a, b, medium_) : distance(a, b);
}

bool SightTest::operator()(const Vec3& a, const Vec3& b) {
    ++stats_->sight_tests;
    if (weighs() && flight_cost(a, b) == Travel::forbidden) return false;
    if (ground_) return ground_->joins(a, b);
    // A line through free voxels is clear of the triangles too, and far quicker to prove.
    if (!first_obstruction(world_->cells, a, b)) return true;
    return sight_ != Sight::octree && cast_at_triangles(a, b);
}

bool SightTest::cast_at_triangles(const Vec3& from, const Vec3& to, double slack) {
    const double voxel_size = world_->agent.voxel_size;
    const Vec3 a = from * voxel_size;
    const Vec3 b = to * voxel_size;
    const double radius = sight_ == Sight::sphere ? std::max(0.0, world_->agent.keep_out() - slack * voxel_size) : 0;
    const double reach = radius + 1e-6 * voxel_size;
    const auto stops = [&](const Triangle& triangle) {
        if (sight_ == Sight::ray) return crossing(a, b, triangle).has_value();
        return clip_segment(a, b, bounds_of(triangle).grown(reach)) &&
               closest_approach(a, b, triangle).distance < radius;
    };
    if (first_contact(*world_->obstacles, from, to, radius / voxel_size)) return false;
    covered_.clear();
    for (const auto& loaded : world_->chunks) {
        const std::size_t before = covered_.size();
        for (const VoxelBox& volume : loaded->chunk.coverage) {
            if (const auto inside = clip_segment(from, to, bounds_of(volume).grown(slack))) covered_.push_back(*inside);
        }
        if (covered_.size() > before && loaded->collision->find_along(*world_->absent_pieces, a, b, reach, stops))
            return false;
    }
    return !first_gap(covered_);
}

void cut_short(std::vector<Vec3>& points, SightTest& sees, bool (*may_go)(const Vec3&)) {
    std::size_t kept = 1;
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        const Vec3& from = points[kept - 1];
        const bool must_stay = may_go != nullptr && !may_go(points[i]);
        if (must_stay || !sees.no_costlier(from, points[i], points[i + 1]) || !sees(from, points[i + 1]))
            points[kept++] = points[i];
    }
    points[kept++] = points.back();
    points.resize(kept);
}

}  // namespace nav::detail

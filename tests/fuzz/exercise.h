#pragma once

#include <stdexcept>

#include "base/failure.h"
#include "base/split_mix.h"
#include "geometry/distance.h"
#include "inspect/explain/blockage.h"
#include "inspect/verify/verify.h"
#include "nav/entities.h"
#include "nav/flow_field.h"
#include "nav/spatial.h"

namespace nav::fuzz {

/// Asks every kind of question of a world whose contents may be wrong. Any answer will do that is well formed: on one
/// that is not, it throws `std::logic_error`. A `Failure` is an error that the library returned.
class Exercise {
public:
    explicit Exercise(std::uint64_t seed) : random_(seed) {}

    std::size_t below(std::size_t count) {
        return static_cast<std::size_t>(random_.next() * static_cast<double>(count));
    }

    /// In a box of free space, at its corner, or near it and perhaps blocked.
    Vec3 point_in(const Snapshot& world) {
        const detail::CellMap& cells = detail::Access::state(world).cells;
        const detail::Cell* cell = cells.find_slot(static_cast<detail::Slot>(below(cells.slot_limit())));
        if (cell == nullptr || cell->box_count() == 0) return {};
        Bounds box = detail::bounds_of(cell->box(static_cast<std::uint32_t>(below(cell->box_count()))));
        const std::size_t kind = below(6);
        if (kind == 0) box.max = box.min;
        if (kind == 1) box = box.grown(2);
        Vec3 point;
        for (int axis = 0; axis < 3; ++axis) point[axis] = std::lerp(box.min[axis], box.max[axis], random_.next());
        return point * world.agent().voxel_size;
    }

    PathOptions options_for(const Snapshot& world) {
        return {.snap = 3 * world.agent().voxel_size,
                .algorithm = static_cast<Algorithm>(below(2) == 0 ? 0 : below(4)),
                .hierarchy = static_cast<Hierarchy>(below(3)),
                .straight_line = below(2) == 0,
                .shortcut = below(2) == 0,
                .smooth = static_cast<std::uint32_t>(2 * below(2)),
                .budget = below(4) == 0 ? 1 + below(20) : 0,
                .partial = below(2) == 0,
                .traveller = {.abilities = {"swim", "small"}}};
    }

    Path path(const Snapshot& world, const Vec3& from, const Vec3& to, PathOptions options) {
        // The octree finders take long where all is well, and a budget cannot hide a loop within one of their steps.
        if (options.algorithm != Algorithm::portal && (options.budget == 0 || options.budget > 300))
            options.budget = 300;
        Path found = detail::unwrap(query_.find_path(world, from, to, options));
        const bool leads = found.status == PathStatus::found || found.status == PathStatus::partial;
        expect(leads ? found.points.size() >= 2 : found.points.empty(), "a path has points exactly when it leads on");
        expect(std::ranges::all_of(found.points, detail::is_finite) && std::isfinite(found.length), "a path is finite");
        // Where an octree is free and no box is, a path may cross a forbidden area, and its cost is then infinite.
        expect(found.cost >= 0, "a path has a cost");
        for (const PathTransition& step : found.transitions)
            expect(step.point + 1 < found.points.size(), "a transition joins two points");
        return found;
    }

    /// The queries that read collision triangles.
    void triangles(const Snapshot& world, const Vec3& from, const Vec3& to) {
        for (const Sight sight : {Sight::ray, Sight::sphere}) {
            expect(detail::is_finite(detail::unwrap(raycast(world, from, to, sight)).point), "a cast ends somewhere");
        }
        expect(detail::is_finite(detail::unwrap(project(world, from, 4 * world.agent().voxel_size)).point),
               "a projection is finite");
        const std::vector<detail::Voxel> voxels{detail::voxel_at(from / world.agent().voxel_size)};
        detail::find_blockage(detail::Access::state(world), voxels, from);
        detail::verify_path(world, path(world, from, to, {.sight = static_cast<Sight>(below(3))}));
    }

    void queries(const Snapshot& world) {
        const Vec3 from = point_in(world);
        const Vec3 to = point_in(world);
        const PathOptions options = options_for(world);
        path(world, from, to, options);
        path(world, to, point_in(world), options_for(world));
        expect(detail::is_finite(detail::unwrap(raycast(world, from, to)).point), "a ray ends somewhere");
        detail::unwrap(locate(world, to));
        switch (below(5)) {
            case 0:
                return abstract_path(world, from, to, options);
            case 1:
                return flow(world, from, to, options);
            case 2:
                return spatial(world, from, to, options);
            case 3:
                return explain(world, from, to, options);
            default:
                return nearest(world, from, options);
        }
    }

    /// Queries it, adds entities and at times an obstacle, and queries it again.
    void all(World& world) {
        const Snapshot before = world.snapshot();
        queries(before);
        const Vec3 at = point_in(before);
        const bool blocks = below(4) == 0;
        const ObstacleId obstacle = detail::unwrap(world.edit([&](Edit& edit) {
            for (int i = 0; i < 3; ++i) edit.add_entity({.at = point_in(before)});
            return blocks ? edit.block(Obstacle::sphere(at, 2 * before.agent().voxel_size)) : 0;
        }));
        queries(world.snapshot());
        expect(report_memory(world.snapshot()).total.resident_bytes > 0, "a world takes memory");
        if (blocks) detail::unwrap(world.edit([&](Edit& edit) { edit.unblock(obstacle); }));
    }

private:
    static void expect(bool holds, const char* what) {
        if (!holds) throw std::logic_error(what);
    }

    void abstract_path(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options) {
        const AbstractPath route = detail::unwrap(query_.find_abstract_path(world, from, to, options));
        if (route.legs() > 0) detail::unwrap(query_.refine_leg(world, route, below(route.legs()), {.budget = 1000}));
    }

    static void flow(const Snapshot& world, Vec3 from, const Vec3& to, const PathOptions& options) {
        FlowField field = detail::unwrap(FlowField::create(world, to, {options.snap, options.traveller}));
        field.grow(0, std::array{from});
        for (int step = 0; step < 8; ++step) {
            const FlowSample sample = field.sample(from);
            if (sample.status != PathStatus::found) return;
            expect(detail::is_finite(sample.waypoint) && detail::is_finite(sample.heading), "a flow leads somewhere");
            from = sample.target == FlowTarget::transition ? sample.transition_to : sample.waypoint;
        }
    }

    void spatial(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options) {
        const double radius = below(2) == 0 ? Bounds::infinity : 10 * world.agent().voxel_size;
        const RandomPoints drawn = detail::unwrap(random_points(
            world, {.count = 4, .seed = below(100), .from = from, .radius = radius, .snap = options.snap}));
        expect(drawn.points.size() == (drawn.status == PathStatus::found ? 4 : 0), "all points are drawn, or none");
        detail::unwrap(reachable(world, to, drawn.points, options.snap));
        detail::unwrap(project(world, to, *options.snap));
    }

    static void explain(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options) {
        detail::unwrap(explain_path(world, from, to, {.snap = options.snap}));
    }

    void nearest(const Snapshot& world, const Vec3& from, const PathOptions& options) {
        const NearestOptions wanted{
            .count = 2,
            .order = static_cast<NearestOrder>(below(2)),
            .with_paths = below(2) == 0,
            .path = {.snap = options.snap, .smooth = options.smooth, .traveller = options.traveller}};
        expect(detail::unwrap(entities_.nearest(world, from, wanted)).entities.size() <= 2, "no more than were asked");
    }

    detail::SplitMix random_;
    Query query_;
    EntityQuery entities_;
};

}  // namespace nav::fuzz

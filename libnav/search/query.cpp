#include "nav/query.h"

#include "core/failure.h"
#include "search/portal_search.h"
#include "search/tightener.h"
#include "world/ray.h"

namespace nav {

using namespace detail;

std::string_view to_string(PathStatus status) {
    constexpr std::array<std::string_view, 8> names{"found",        "partial", "unreachable", "start_blocked",
                                                    "goal_blocked", "outside", "not_loaded",  "over_budget"};
    return names.at(static_cast<std::size_t>(status));
}

struct Query::Impl {
    Snapper snapper;
    PortalSearch search;
    Tightener tightener;
    std::vector<VoxelBox> corridor;
    std::vector<Vec3> points;

    Path find_path(const WorldState& world, Vec3 from, Vec3 to, const PathOptions& options) {
        if (!is_finite(from) || !is_finite(to)) fail("the ends of a path must be finite");
        if (options.snap && !(*options.snap >= 0)) fail("the snap distance must be 0 or more, not {}", *options.snap);
        Path path;
        std::optional<Place> start = locate(world, from);
        std::optional<Place> goal = locate(world, to);
        const Whereabouts where = std::max(start ? Whereabouts::loaded : whereabouts(world, from),
                                           goal ? Whereabouts::loaded : whereabouts(world, to));
        if (where != Whereabouts::loaded) {
            path.status = where == Whereabouts::outside ? PathStatus::outside : PathStatus::not_loaded;
            return path;
        }
        const auto settle = [&](std::optional<Place>& place, Vec3& point, double& moved) {
            const auto snap = place ? std::nullopt : snapper.snap(world, point, options.snap);
            if (!snap) return;
            place = snap->place;
            moved = distance(point, place->at * world.agent.voxel_size);
            point = place->at * world.agent.voxel_size;
            path.snap_unchecked = path.snap_unchecked || snap->unchecked;
        };
        settle(start, from, path.start_moved);
        if (start) settle(goal, to, path.goal_moved);
        if (!start || !goal) {
            path.status = start ? PathStatus::goal_blocked : PathStatus::start_blocked;
            return path;
        }
        if (world.component_of(start->box) != world.component_of(goal->box)) return path;

        const auto sees = [&](const Vec3& a, const Vec3& b) {
            ++path.stats.sight_tests;
            return !first_obstruction(world.cells, a, b);
        };
        points.assign({start->at, goal->at});
        if (start->box != goal->box && !sees(start->at, goal->at)) {
            if (!search.run(world.cells, *start, *goal, path.stats)) return path;
            search.corridor(corridor);
            tightener.pull(corridor, start->at, goal->at, points);
            std::size_t kept = 1;
            for (std::size_t i = 1; i + 1 < points.size(); ++i) {
                if (!sees(points[kept - 1], points[i + 1])) points[kept++] = points[i];
            }
            points[kept++] = points.back();
            points.resize(kept);
        }
        path.status = PathStatus::found;
        path.points = points;
        for (Vec3& point : path.points) point = point * world.agent.voxel_size;
        path.points.front() = from;
        path.points.back() = to;
        for (std::size_t i = 1; i < path.points.size(); ++i)
            path.length += distance(path.points[i - 1], path.points[i]);
        return path;
    }
};

Query::Query() : impl_(std::make_unique<Impl>()) {}
Query::Query(Query&& other) noexcept = default;
Query& Query::operator=(Query&& other) noexcept = default;
Query::~Query() = default;

Result<Path> Query::find_path(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options) {
    return guarded([&] { return impl_->find_path(Access::state(world), from, to, options); });
}

}  // namespace nav

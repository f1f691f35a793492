#include "base/failure.h"
#include "nav/cells.h"
#include "world/graph/world_state.h"

namespace nav {

Result<> for_each_triangle(const Snapshot& world, const Bounds& within,
                           const std::function<void(const CollisionTriangle&)>& visit) {
    return detail::guarded([&] {
        std::uint32_t sublevel = 0;
        for (const auto& loaded : detail::Access::state(world).chunks) {
            if (loaded->collision) {
                loaded->collision->for_each_sourced(within, [&](const Triangle& triangle, const auto& source) {
                    visit({triangle, sublevel, source.file, source.part});
                });
            }
            ++sublevel;
        }
    });
}

std::vector<ListedObstacle> list_obstacles(const Snapshot& world) {
    std::vector<ListedObstacle> listed;
    for (const detail::PlacedObstacle& placed : *detail::Access::state(world).obstacles) {
        const auto [carried, id] = placed.key();
        listed.push_back({placed.given(), carried ? 0 : id, carried ? id : 0});
    }
    return listed;
}

}  // namespace nav

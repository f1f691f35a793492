#include "base/failure.h"
#include "nav/cells.h"
#include "query/graph/travel.h"

namespace nav {

Result<> for_each_triangle(const Snapshot& world, const Bounds& within,
                           const std::function<void(const CollisionTriangle&)>& visit) {
    return detail::guarded([&] {
        std::uint32_t sublevel = 0;
        for (const auto& loaded : detail::Access::state(world).chunks) {
            if (loaded->collision) {
                loaded->collision->for_each_sourced(
                    *detail::Access::state(world).absent_pieces, within,
                    [&](const Triangle& triangle, const auto& source) {
                        visit({triangle, sublevel, source.file, source.part, source.piece});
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

std::vector<ListedModifier> list_modifiers(const Snapshot& world) {
    const detail::LiveAnnotations& all = *detail::Access::state(world).annotations;
    std::vector<ListedModifier> listed;
    listed.reserve(all.modifiers.size());
    for (std::size_t i = 0; i < all.modifiers.size(); ++i) listed.push_back({all.modifiers[i], all.modifier_ids[i]});
    return listed;
}

std::vector<Transition> list_leaps(const Snapshot& world) {
    const detail::WorldState& state = detail::Access::state(world);
    detail::Travel travel;
    travel.begin(state, {});
    std::vector<Transition> listed;
    for (const detail::LinkEdge& edge : state.link_edges.all()) {
        if (edge.leap != nullptr) listed.push_back(travel.describe(edge));
    }
    return listed;
}

std::vector<ListedPiece> list_pieces(const Snapshot& world) {
    const detail::WorldState& state = detail::Access::state(world);
    std::vector<ListedPiece> listed;
    listed.reserve(state.index->pieces.size());
    for (const auto& [name, bounds] : state.index->pieces)
        listed.push_back({name, bounds, !state.absent_pieces->contains(name)});
    return listed;
}

}  // namespace nav

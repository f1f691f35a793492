#include "world/graph/world_state.h"

namespace nav::detail {

const Components& WorldState::numbering() const {
    return components.is_fresh() ? components : facts->numbering.get([&] { return Components(cells, *areas); });
}

const DeadEnds& WorldState::dead_ends() const {
    return facts->dead_ends.get([&] {
        // Disabled links count too, so that enabling one changes nothing here.
        std::vector<BoxRef> exits;
        const auto add = [&](const Link& link) {
            for (const Vec3& end : {link.from, link.to}) {
                if (const auto place = place_at(cells, end / agent.voxel_size)) exits.push_back(place->box);
            }
        };
        std::ranges::for_each(annotations->links, add);
        for (const auto& loaded : chunks) std::ranges::for_each(loaded->chunk.leaps, add);
        return DeadEnds(cells, components, exits);
    });
}

}  // namespace nav::detail

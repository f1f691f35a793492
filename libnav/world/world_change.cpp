#include "world/world_change.h"

#include "core/failure.h"
#include "core/text.h"
#include "world/cell_rebuild.h"

namespace nav::detail {
namespace {

/// A chunk from memory may be new to the index, or have other volumes than it says.
void remember_volumes(std::shared_ptr<const Index>& index, const Chunk& chunk) {
    const auto known = std::ranges::find(index->sublevels, chunk.sublevel, &IndexedSublevel::name);
    if (known != index->sublevels.end() && known->volumes == chunk.volumes) return;
    const auto position = static_cast<std::size_t>(known - index->sublevels.begin());
    auto updated = std::make_shared<Index>(*index);
    if (position == updated->sublevels.size()) updated->sublevels.push_back({.name = chunk.sublevel});
    updated->sublevels[position].volumes = chunk.volumes;
    index = std::move(updated);
}

/// A path through one would ignore the other's geometry.
void refuse_incompatible(const WorldState& world) {
    for (const IndexedSublevel& sublevel : world.index->sublevels) {
        for (const std::uint32_t position : sublevel.incompatible) {
            const std::string& other = world.index->sublevels[position].name;
            if (world.loaded(sublevel.name) == nullptr || world.loaded(other) == nullptr) continue;
            refuse_together(sublevel.name, other);
        }
    }
}

}  // namespace

void refuse_together(std::string_view baked, std::string_view left_out) {
    fail(
        "sublevels {0} and {1} cannot be loaded together, since {0} was baked without the geometry of {1}; "
        "load one of them, or a load set",
        excerpt(baked), excerpt(left_out));
}

std::shared_ptr<const WorldState> apply_change(const WorldState& before, const WorldChange& change) {
    auto after = std::make_shared<WorldState>(WorldState{before.agent, before.index, before.chunks});
    std::vector<VoxelBox> changed;
    const auto mark = [&](const Chunk& chunk) {
        changed.insert(changed.end(), chunk.coverage.begin(), chunk.coverage.end());
    };
    const auto take_out = [&](std::string_view name) {
        const auto place = std::ranges::lower_bound(after->chunks, name, {}, WorldState::name_of);
        if (place == after->chunks.end() || WorldState::name_of(*place) != name) return place;
        mark((*place)->chunk);
        return after->chunks.erase(place);
    };
    for (const std::string& name : change.unload) take_out(name);
    for (const auto& loaded : change.load) {
        after->chunks.insert(take_out(loaded->chunk.sublevel), loaded);
        mark(loaded->chunk);
        remember_volumes(after->index, loaded->chunk);
    }
    refuse_incompatible(*after);

    std::vector<const Chunk*> chunks;
    chunks.reserve(after->chunks.size());
    for (const auto& loaded : after->chunks) chunks.push_back(&loaded->chunk);
    after->cells = rebuild_cells(before.cells, chunks, changed);
    after->components = Components(after->cells);
    return after;
}

}  // namespace nav::detail

#include "inspect/explain/separation.h"

#include "base/failure.h"
#include "nav/spatial.h"
#include "world/edit/entity_edits.h"
#include "world/stream/chunk_loading.h"

namespace nav::detail {
namespace {

struct Unloaded {
    const IndexedChunk* entry = nullptr;
    /// The least sum of the distances from the two ends to one of the sublevel's volumes.
    double detour = Bounds::infinity;
    std::shared_ptr<const LoadedChunk> chunk;  ///< The chunk is null until a trial needs it.
};

using Choice = std::vector<Unloaded*>;

/// Returns whether two sublevels of the index may not be loaded together.
bool are_variants(const Index& index, std::uint32_t a, std::uint32_t b) {
    return std::ranges::count(index.sublevels[a].incompatible, b) > 0 ||
           std::ranges::count(index.sublevels[b].incompatible, a) > 0;
}

/// Returns the chunks that could be loaded beside those that are, with the nearest to the ends first.
std::vector<Unloaded> loadable_chunks(const WorldState& world, const Ends& ends) {
    const Index& index = *world.index;
    std::vector<std::uint32_t> loaded;
    for (std::uint32_t i = 0; i < index.sublevels.size(); ++i) {
        if (world.loaded(index.sublevels[i].name) != nullptr) loaded.push_back(i);
    }
    std::vector<Unloaded> chunks;
    for (const IndexedChunk& entry : index.chunks) {
        const auto excludes = [&](std::uint32_t i) {
            return i == entry.sublevel || are_variants(index, i, entry.sublevel);
        };
        if (index.agents[entry.agent].name != world.agent.name || std::ranges::any_of(loaded, excludes)) continue;
        Unloaded chunk{&entry};
        for (const Bounds& volume : index.sublevels[entry.sublevel].volumes) {
            const auto away = [&](const Vec3& point) { return distance(point, nearest_in(volume, point)); };
            chunk.detour = std::min(chunk.detour, away(ends.from) + away(ends.to));
        }
        chunks.push_back(chunk);
    }
    std::ranges::stable_sort(chunks, {}, &Unloaded::detour);
    return chunks;
}

/// Adds to `choices` the subsets of `all` that hold no two variants of one place. The variants nearest to the ends
/// change fastest, so that the limit cuts off the least likely subsets.
void add_choices(const Index& index, const Choice& all, std::vector<Choice>& choices) {
    constexpr std::size_t most_choices = 64;
    if (choices.size() == most_choices) return;
    for (auto far = all.rbegin(); far != all.rend(); ++far) {
        const auto conflicts = [&](const Unloaded* other) {
            return other != *far && are_variants(index, (*far)->entry->sublevel, other->entry->sublevel);
        };
        if (std::ranges::none_of(all, conflicts)) continue;
        Choice without = all;
        std::erase(without, *far);
        add_choices(index, without, choices);
        Choice with = all;
        std::erase_if(with, conflicts);
        add_choices(index, with, choices);
        return;
    }
    choices.push_back(all);
}

// These trials load and unload entities too, because a sublevel's collidable entity may block the space that it adds.

std::shared_ptr<const WorldState> with_sublevels(const WorldState& world, const Choice& choice) {
    LastIds ids;
    Draft draft(world, ids);
    std::vector<std::string> names;
    for (const Unloaded* chosen : choice) {
        draft.load(chosen->chunk);
        names.push_back(chosen->chunk->chunk.sublevel);
    }
    std::ranges::sort(names);
    bring_entities(draft, names);
    return draft.finish().front();
}

std::shared_ptr<const WorldState> without_sublevel(const WorldState& world, const std::string& name) {
    LastIds ids;
    Draft draft(world, ids);
    draft.unload(name);
    drop_entities(draft, name);
    return draft.finish().front();
}

/// Unloads from `joined`, farthest first, each sublevel of `choice` that the ends do not need, and returns the rest.
std::vector<std::string> needed_of(const Choice& choice, std::shared_ptr<const WorldState> joined, const Ends& ends) {
    std::vector<std::string> needed;
    for (std::size_t far = choice.size(); far-- > 0;) {
        const std::string& name = choice[far]->chunk->chunk.sublevel;
        if (auto fewer = without_sublevel(*joined, name); joins(Access::snapshot(fewer), ends)) {
            joined = std::move(fewer);
        } else {
            needed.push_back(name);
        }
    }
    std::ranges::sort(needed);
    return needed;
}

}  // namespace

bool joins(const Snapshot& world, const Ends& ends) {
    return unwrap(reachable(world, ends.from, {&ends.to, 1}, ends.snap, ends.traveller)).front() == PathStatus::found;
}

std::vector<std::string> find_missing_sublevels(const WorldState& world, const Ends& ends) {
    if (!world.source) return {};
    std::vector<Unloaded> chunks = loadable_chunks(world, ends);
    for (Choice nearest; nearest.size() < chunks.size();) {
        const std::size_t count = std::min(2 * nearest.size() + 2, chunks.size());
        while (nearest.size() < count) {
            Unloaded& next = *nearest.emplace_back(&chunks[nearest.size()]);
            next.chunk = load_indexed_chunk(world, *next.entry);
        }
        std::vector<Choice> choices;
        add_choices(*world.index, nearest, choices);
        for (const Choice& choice : choices) {
            if (const auto trial = with_sublevels(world, choice); joins(Access::snapshot(trial), ends))
                return needed_of(choice, trial, ends);
        }
    }
    return {};
}

}  // namespace nav::detail

#include "nav/diff.h"

#include <algorithm>
#include <map>

#include "base/message.h"
#include "format/steady_reading.h"
#include "inspect/diff/closures.h"
#include "inspect/diff/index_changes.h"
#include "voxel/profile.h"
#include "world/edit/entity_edits.h"
#include "world/stream/chunk_loading.h"

namespace nav::detail {
namespace {

using SublevelNames = std::set<std::string>;

struct ComparedBake {
    std::shared_ptr<const FileSource> source;
    std::shared_ptr<const Index> index;
};
using BothBakes = std::array<ComparedBake, 2>;

SublevelNames sublevels_to_compare(const BothBakes& bakes, const std::string& load_set) {
    SublevelNames names;
    const auto has_set = [&](const ComparedBake& bake) {
        return std::ranges::count(bake.index->load_sets, load_set, &LoadSet::name) > 0;
    };
    if (has_set(bakes[0]) != has_set(bakes[1]))
        fail(ErrorCode::incompatible, "only the {} bake has the load set {}", has_set(bakes[0]) ? "old" : "new",
             excerpt(load_set));
    for (const ComparedBake& bake : bakes) {
        if (!load_set.empty())

            std::ranges::copy(load_set_members(*bake.index, load_set), std::inserter(names, names.end()));
        for (const IndexedSublevel& sublevel : bake.index->sublevels) {
            if (load_set.empty()) names.insert(sublevel.name);
        }
    }
    return names;
}

/// Returns sets of sublevels that can be loaded together, such that every sublevel is in at least one.
std::vector<SublevelNames> loadable_sets(const BothBakes& bakes, const SublevelNames& all) {
    std::map<std::string, SublevelNames> conflicts;
    for (const ComparedBake& bake : bakes) {
        for (const IndexedSublevel& sublevel : bake.index->sublevels) {
            for (const std::uint32_t other : sublevel.incompatible) {
                conflicts[sublevel.name].insert(bake.index->sublevels[other].name);
                conflicts[bake.index->sublevels[other].name].insert(sublevel.name);
            }
        }
    }
    std::vector<SublevelNames> sets;
    for (SublevelNames waiting = all; !waiting.empty();) {
        SublevelNames& set = sets.emplace_back();
        const auto try_adding = [&](const std::string& name) {
            if (std::ranges::none_of(conflicts[name], [&](const std::string& other) { return set.contains(other); }))
                set.insert(name);
        };
        std::ranges::for_each(waiting, try_adding);
        std::ranges::for_each(all, try_adding);
        std::erase_if(waiting, [&](const std::string& name) { return set.contains(name); });
    }
    return sets;
}

/// Appends those of `found` that no earlier set of sublevels has shown.
template <class Change, class Same>
void add_new(std::vector<Change> found, std::vector<Change>& all, std::size_t first, const Same& same) {
    const std::span earlier = std::span(all).subspan(first);
    std::erase_if(found, [&](const Change& one) {
        return std::ranges::any_of(earlier, [&](const Change& other) { return same(one, other); });
    });
    std::ranges::move(found, std::back_inserter(all));
}

std::vector<std::pair<Vec3, Vec3>> leap_ends(const WorldState& world) {
    std::vector<std::pair<Vec3, Vec3>> ends;
    for (const LinkEdge& edge : world.link_edges.all()) {
        if (edge.leap != nullptr) ends.emplace_back(edge.leap->from, edge.leap->to);
    }
    return ends;
}

/// Compares the space of one agent.
class AgentDiff {
public:
    AgentDiff(const BothBakes& bakes, const AgentProfile& agent, BakeDiff& diff)
        : diff_(diff), firsts_{diff.closed.size(), diff.opened.size(), diff.lost.size(), diff.gained.size()} {
        for (int side = 0; side < 2; ++side) {
            empty_[side] =
                empty_world(bakes[side].index->agents[find_agent(*bakes[side].index, agent.name)], bakes[side].index);
            empty_[side].source = bakes[side].source;
        }
        note_changed_volumes();
        const Annotations& before = empty_[0].index->annotations;
        const Annotations& after = empty_[1].index->annotations;
        const auto has_medium = [](const Modifier& modifier) { return !modifier.medium.empty(); };
        const bool has_mediums =
            std::ranges::any_of(before.modifiers, has_medium) || std::ranges::any_of(after.modifiers, has_medium);
        transitions_changed_ =
            !diff.links.empty() || before.rules != after.rules || (has_mediums && before.modifiers != after.modifiers);
    }

    /// What stays joined within the sublevels around the changes stays joined in the whole world, so those come first.
    void compare(const SublevelNames& loadable) {
        const SublevelNames near = transitions_changed_ ? loadable : near_changes(loadable);
        Findings found = compare_loaded(near, loadable);
        if (found.may_change_connections && near != loadable) found = compare_loaded(loadable, loadable);

        const auto same_space = [](const SpaceChange& a, const SpaceChange& b) {
            return a.bounds == b.bounds && a.voxels == b.voxels;
        };
        const auto same_ends = [](const ConnectionChange& a, const ConnectionChange& b) {
            return a.from == b.from && a.to == b.to;
        };
        add_new(std::move(found.closed[0]), diff_.closed, firsts_[0], same_space);
        add_new(std::move(found.closed[1]), diff_.opened, firsts_[1], same_space);
        add_new(std::move(found.lost[0]), diff_.lost, firsts_[2], same_ends);
        add_new(std::move(found.lost[1]), diff_.gained, firsts_[3], same_ends);
    }

private:
    /// The second entry of each array is that for the change from the new bake back to the old.
    struct Findings {
        std::array<std::vector<SpaceChange>, 2> closed;
        std::array<std::vector<ConnectionChange>, 2> lost;
        bool may_change_connections = false;
    };

    /// Returns null if the bake has no such sublevel, or no chunk for it.
    [[nodiscard]] const IndexedChunk* entry_of(int side, const std::string& name) const {
        const WorldState& world = empty_[side];
        const std::optional<std::uint32_t> sublevel = world.sublevels->find(*world.index, name);
        return sublevel ? world.sublevels->chunk_of(*world.index, *sublevel, find_agent(*world.index, world.agent.name))
                        : nullptr;
    }

    void note_changed_volumes() {
        for (const auto& [before, after] : diff_.sublevels) {
            const std::string name = before.value_or(after.value_or(SublevelFiles())).name;
            const std::array entries{entry_of(0, name), entry_of(1, name)};
            if (entries[0] != nullptr && entries[1] != nullptr && entries[0]->chunk.hash == entries[1]->chunk.hash)
                continue;
            for (int side = 0; side < 2; ++side) {
                if (entries[side] != nullptr)
                    std::ranges::copy(empty_[side].index->sublevels[entries[side]->sublevel].volumes,
                                      std::back_inserter(changed_));
            }
        }
        for (const Changed<Entity>& change : diff_.entities) {
            for (const std::optional<Entity>& entity : {change.before, change.after}) {
                if (!entity || !entity->obstacle) continue;
                const Bounds box =
                    Solid(*entity->obstacle).bounds().grown(entity->obstacle->radius + empty_[0].agent.keep_out());
                const BodyAxis body = body_axis_of(empty_[1].agent);
                changed_.push_back({box.min + entity->at - body.high, box.max + entity->at - body.low});
            }
        }
    }

    [[nodiscard]] SublevelNames near_changes(const SublevelNames& loadable) const {
        SublevelNames names;
        for (const WorldState& world : empty_) {
            for (const Bounds& volume : changed_) {
                const Bounds around = volume.grown(2 * world.agent.voxel_size + leap_reach_of(world.agent));
                for (const std::uint32_t position : world.sublevels->around(around)) {
                    const IndexedSublevel& sublevel = world.index->sublevels[position];
                    const bool touches = std::ranges::any_of(
                        sublevel.volumes, [&](const Bounds& other) { return other.overlaps(around); });
                    if (touches && loadable.contains(sublevel.name)) names.insert(sublevel.name);
                }
            }
        }
        return names;
    }

    /// A chunk that both bakes have is read once.
    std::shared_ptr<const WorldState> loaded(int side, const SublevelNames& names, const SublevelNames& with_entities) {
        LastIds ids;
        Draft draft(empty_[side], ids);
        for (const std::string& name : names) {
            const IndexedChunk* entry = entry_of(side, name);
            if (entry == nullptr) continue;
            std::shared_ptr<const LoadedChunk>& chunk = chunks_[{entry->chunk.hash, entry->collision.hash}];
            if (!chunk) chunk = load_indexed_chunk(empty_[side], *entry);
            draft.load(chunk);
        }
        bring_entities(draft, {with_entities.begin(), with_entities.end()});
        return draft.finish().front();
    }

    Findings compare_loaded(const SublevelNames& names, const SublevelNames& with_entities) {
        Findings found;
        if (names.empty()) return found;
        const std::array worlds{loaded(0, names, with_entities), loaded(1, names, with_entities)};
        const SpaceComparison space = compare_space(*worlds[0], *worlds[1]);
        constexpr std::string_view leaps = "drops and jumps";
        if (leap_ends(*worlds[0]) != leap_ends(*worlds[1]) && std::ranges::count(diff_.others, leaps) == 0)
            diff_.others.emplace_back(leaps);
        for (int side = 0; side < 2; ++side) {
            const WorldState& open = *worlds[side];
            const WorldState& closed = *worlds[1 - side];
            std::vector<Closure> closures = find_closures(open, closed, space.only_in[side]);
            if (!closures.empty() && (lacks_collision(open) || lacks_collision(closed))) diff_.lacks_collision = true;
            found.lost[side] = find_lost_connections(open, closed, space, closures);
            for (Closure& closure : closures) found.closed[side].push_back(std::move(closure.described));

            // The other end of a link may be in a sublevel that is not loaded.
            const auto is_buried = [&](const Vec3& end) {
                return place_at(open.cells, end / open.agent.voxel_size) &&
                       !place_at(closed.cells, end / open.agent.voxel_size);
            };
            const bool cuts_link = std::ranges::any_of(open.index->annotations.links, [&](const Link& link) {
                return is_buried(link.from) || is_buried(link.to);
            });
            found.may_change_connections = found.may_change_connections || cuts_link || !found.lost[side].empty();
        }
        return found;
    }

    BakeDiff& diff_;
    /// Where this agent's entries start in the lists of closed and opened space, and of lost and gained connections.
    std::array<std::size_t, 4> firsts_;
    std::array<WorldState, 2> empty_;
    std::vector<Bounds> changed_;
    bool transitions_changed_ = false;
    std::map<std::array<std::uint64_t, 2>, std::shared_ptr<const LoadedChunk>> chunks_;
};

BakeDiff diff_of(const BothBakes& bakes, const DiffOptions& options) {
    const std::vector<AgentProfile> agents = agents_to_compare(*bakes[0].index, *bakes[1].index, options.agent);
    const SublevelNames sublevels = sublevels_to_compare(bakes, options.load_set);
    BakeDiff diff;
    compare_indexes(*bakes[0].index, *bakes[1].index, agents, sublevels, diff);
    if (diff.same()) return diff;

    const std::vector<SublevelNames> sets = loadable_sets(bakes, sublevels);
    for (const AgentProfile& agent : agents) {
        AgentDiff of_agent(bakes, agent, diff);
        for (const SublevelNames& set : sets) of_agent.compare(set);
    }
    std::ranges::stable_sort(diff.closed, std::greater(), &SpaceChange::voxels);
    std::ranges::stable_sort(diff.opened, std::greater(), &SpaceChange::voxels);
    return diff;
}

}  // namespace
}  // namespace nav::detail

nav::Result<nav::BakeDiff> nav::diff_bakes(const std::shared_ptr<const FileSource>& before,
                                           const std::shared_ptr<const FileSource>& after, const DiffOptions& options) {
    using namespace detail;
    return guarded([&] {
        if (!before || !after) fail_argument("a file source is null");
        const ComparedBake old_bake{before, std::make_shared<Index>(read_index(*before))};
        return read_steadily(*after, [&](Index index) {
            return diff_of({old_bake, ComparedBake{after, std::make_shared<Index>(std::move(index))}}, options);
        });
    });
}

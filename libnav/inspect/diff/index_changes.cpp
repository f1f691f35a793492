#include "inspect/diff/index_changes.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/failure.h"
#include "base/message.h"

namespace nav::detail {
namespace {

/// Pairs the things that have one key. Those that are equal in both lists are left out first.
template <class Thing, class KeyOf>
std::vector<Changed<Thing>> changes_between(const std::vector<Thing>& before, const std::vector<Thing>& after,
                                            const KeyOf& key_of) {
    std::map<std::invoke_result_t<KeyOf, const Thing&>, std::array<std::vector<const Thing*>, 2>> by_key;
    for (const Thing& thing : before) by_key[key_of(thing)][0].push_back(&thing);
    for (const Thing& thing : after) by_key[key_of(thing)][1].push_back(&thing);
    std::vector<Changed<Thing>> changes;
    for (auto& entry : by_key) {
        auto& [old_ones, new_ones] = entry.second;
        // Most lists are in the same order, so the search starts at the ends, where removing is quick.
        for (std::size_t i = old_ones.size(); i-- > 0;) {
            const Thing& wanted = *old_ones[i];
            const auto twin =
                std::find_if(new_ones.rbegin(), new_ones.rend(), [&](const Thing* other) { return *other == wanted; });
            if (twin == new_ones.rend()) continue;
            new_ones.erase(std::next(twin).base());
            old_ones.erase(old_ones.begin() + static_cast<std::ptrdiff_t>(i));
        }
        for (std::size_t i = 0; i < std::max(old_ones.size(), new_ones.size()); ++i) {
            Changed<Thing>& change = changes.emplace_back();
            if (i < old_ones.size()) change.before = *old_ones[i];
            if (i < new_ones.size()) change.after = *new_ones[i];
        }
    }
    return changes;
}

struct HashedSublevel {
    SublevelFiles files;
    std::vector<Bounds> volumes;
    std::map<std::string, std::array<std::uint64_t, 2>> hashes;

    bool operator==(const HashedSublevel& other) const { return volumes == other.volumes && hashes == other.hashes; }
};

std::vector<HashedSublevel> hashed_sublevels(const Index& index, std::span<const AgentProfile> agents,
                                             const std::set<std::string>& wanted) {
    std::vector<HashedSublevel> all;
    all.reserve(index.sublevels.size());
    for (const IndexedSublevel& sublevel : index.sublevels) all.push_back({{sublevel.name}, sublevel.volumes});
    for (const IndexedChunk& entry : index.chunks) {
        if (std::ranges::count(agents, index.agents[entry.agent].name, &AgentProfile::name) == 0) continue;
        HashedSublevel& sublevel = all[entry.sublevel];
        sublevel.files.chunk_bytes += entry.chunk.bytes;
        sublevel.files.collision_bytes += entry.collision.bytes;
        sublevel.hashes[index.agents[entry.agent].name] = {entry.chunk.hash, entry.collision.hash};
    }
    std::erase_if(all, [&](const HashedSublevel& sublevel) { return !wanted.contains(sublevel.files.name); });
    return all;
}

/// An id is only a position in the index, so it changes when an earlier entity comes or goes.
std::vector<Entity> entities_without_ids(const Index& index, const std::set<std::string>& sublevels) {
    std::vector<Entity> entities;
    for (const Entity& entity : index.entities) {
        if (sublevels.contains(entity.sublevel)) entities.emplace_back(entity).id = 0;
    }
    return entities;
}

std::pair<std::string, PropertyValue> entity_key(const Entity& entity) {
    const auto name = entity.properties.find("name");
    return {entity.sublevel, name == entity.properties.end() ? PropertyValue() : name->second};
}

bool same_filters(const Index& a, const Index& b) {
    const auto same_volume = [&](const FilterVolume& x, const FilterVolume& y) {
        return x.bounds == y.bounds && x.filter == y.filter &&
               a.sublevels[x.sublevel].name == b.sublevels[y.sublevel].name;
    };
    return encode_index({.filters = a.filters}) == encode_index({.filters = b.filters}) &&
           std::ranges::equal(a.filter_volumes, b.filter_volumes, same_volume);
}

std::vector<std::string> other_changes(const Index& a, const Index& b) {
    const auto fields = [](const LevelCheck& c) {
        return std::tie(c.name, c.from, c.to, c.connect, c.max_length, c.agents, c.load_set, c.filter, c.pieces_off);
    };
    const auto same_set = [&](const LoadSet& x, const LoadSet& y) {
        return x.name == y.name && load_set_members(a, x.name) == load_set_members(b, y.name);
    };
    std::vector<std::string> names;
    if (a.annotations.modifiers != b.annotations.modifiers) names.emplace_back("modifiers");
    if (a.annotations.rules != b.annotations.rules) names.emplace_back("medium rules");
    if (!same_filters(a, b)) names.emplace_back("filters");
    if (!std::ranges::equal(a.checks, b.checks, {}, fields, fields)) names.emplace_back("checks");
    if (!std::ranges::equal(a.load_sets, b.load_sets, same_set)) names.emplace_back("load sets");
    if (!std::ranges::equal(a.pieces, b.pieces, {}, &IndexedPiece::name, &IndexedPiece::name))
        names.emplace_back("pieces");
    if (a.frame != b.frame) names.emplace_back("frame");
    return names;
}

std::string way_of_moving(const AgentProfile& agent) {
    if (!agent.walk) return "flies";
    return fmt::format("walks{}{} with {} up", agent.walk->flies ? " and flies" : "",
                       agent.walk->swims ? " and swims" : "", agent.walk->z_up ? 'z' : 'y');
}

std::string agent_names(const Index& index) {
    std::vector<std::string> names;
    names.reserve(index.agents.size());
    for (const AgentProfile& agent : index.agents) names.push_back(excerpt(agent.name));
    std::ranges::sort(names);
    return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

std::vector<AgentProfile> agents_to_compare(const Index& before, const Index& after, const std::string& only) {
    const auto has = [](const Index& index, const std::string& name) {
        return std::ranges::count(index.agents, name, &AgentProfile::name) > 0;
    };
    if (only.empty() ? agent_names(before) != agent_names(after) : has(before, only) != has(after, only)) {
        fail(ErrorCode::incompatible,
             "the bakes have different agents: the old one has {}, and the new one {}; choose with --agent one that "
             "both have",
             agent_names(before), agent_names(after));
    }
    std::vector<AgentProfile> agents = only.empty() ? after.agents : std::vector{after.agents[find_agent(after, only)]};
    for (const AgentProfile& now : agents) {
        const AgentProfile& was = before.agents[find_agent(before, now.name)];
        if (way_of_moving(was) != way_of_moving(now)) {
            fail(ErrorCode::incompatible, "agent {} {} in the old bake, but {} in the new; the two cannot be compared",
                 excerpt(now.name), way_of_moving(was), way_of_moving(now));
        }
        if (was.radius == now.radius && was.clearance == now.clearance && was.voxel_size == now.voxel_size) continue;
        fail(ErrorCode::incompatible,
             "agent {} has radius {}, clearance {} and voxel size {} in the old bake, but {}, {} and {} in the new; "
             "bake both with the same sizes to compare them{}",
             excerpt(now.name), was.radius, was.clearance, was.voxel_size, now.radius, now.clearance, now.voxel_size,
             was.walk == now.walk ? "" : ". A walker's default voxel size follows its step and slope, so set it");
    }
    return agents;
}

void compare_indexes(const Index& before, const Index& after, std::span<const AgentProfile> agents,
                     const std::set<std::string>& sublevels, BakeDiff& diff) {
    const auto name_of = [](const HashedSublevel& sublevel) { return sublevel.files.name; };
    for (const auto& change : changes_between(hashed_sublevels(before, agents, sublevels),
                                              hashed_sublevels(after, agents, sublevels), name_of)) {
        Changed<SublevelFiles>& listed = diff.sublevels.emplace_back();
        if (change.before) listed.before = change.before->files;
        if (change.after) listed.after = change.after->files;
    }
    diff.entities =
        changes_between(entities_without_ids(before, sublevels), entities_without_ids(after, sublevels), entity_key);
    diff.links =
        changes_between(before.annotations.links, after.annotations.links, [](const Link& link) { return link.name; });
    diff.others = other_changes(before, after);
    const auto has_new_limits = [&](const AgentProfile& now) {
        return before.agents[find_agent(before, now.name)].walk != now.walk;
    };
    if (std::ranges::any_of(agents, has_new_limits)) diff.others.emplace_back("walking limits");
}

}  // namespace nav::detail

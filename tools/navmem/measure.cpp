#include "navmem/measure.h"

#include <map>
#include <set>

#include "common/failure.h"
#include "common/world/world_contents.h"

namespace nav::tools {
namespace {

using SublevelGroups = std::vector<std::vector<std::string>>;

/// Returns groups of sublevels that can be loaded together. Each is as large as it can be, and every sublevel that
/// takes memory is in at least one.
SublevelGroups loadable_groups(const WorldContents& contents, const std::vector<FileEntity>& entities) {
    using Sublevel = WorldContents::Sublevel;
    std::set<std::string_view> with_entities;
    for (const Entity& entity : contents.entities) with_entities.insert(entity.sublevel);
    for (const FileEntity& each : entities) with_entities.insert(each.entity.sublevel);
    std::vector<Sublevel> order = contents.sublevels;
    std::erase_if(order,
                  [&](const Sublevel& each) { return each.volumes.empty() && !with_entities.contains(each.name); });
    std::set<std::string> seen;
    SublevelGroups groups;
    do {
        std::vector<std::string>& group = groups.emplace_back();
        for (const Sublevel& sublevel : order) {
            if (std::ranges::find_first_of(sublevel.conflicts, group) != sublevel.conflicts.end()) continue;
            group.push_back(sublevel.name);
            seen.insert(sublevel.name);
        }
        // The next group starts with the sublevels that no group has yet.
        std::ranges::stable_partition(order, [&](const Sublevel& each) { return !seen.contains(each.name); });
    } while (!order.empty() && !seen.contains(order.front().name));
    return groups;
}

MemoryReport measure_groups(const WorldSource& source, const std::string& agent, const SublevelGroups& groups,
                            const std::vector<FileEntity>& entities) {
    MemoryReport merged;
    std::map<std::string, MemoryUse> chunks;
    for (const std::vector<std::string>& group : groups) {
        const OpenOptions options{.agent = agent, .sublevels = group, .collision = source.options.collision};
        World world = unwrap(World::open(source.folder, options));
        unwrap(ExtraEntities::add(world, options, entities));
        const auto report = report_memory(world.snapshot());
        for (const auto& [sublevel, use] : report.chunks) chunks.try_emplace(sublevel, use);
        if (report.shared.resident_bytes > merged.shared.resident_bytes) merged.shared = report.shared;
    }
    for (const auto& [sublevel, use] : chunks) {
        merged.chunks.push_back({sublevel, use});
        merged.total += use;
    }
    merged.total += merged.shared;
    return merged;
}

}  // namespace

WorldMemory measure_memory(const WorldSource& source, const std::vector<FileEntity>& entities) {
    const WorldContents contents = unwrap(read_contents(*folder_source(source.folder)));
    const OpenOptions& options = source.options;
    std::vector<AgentProfile> chosen = contents.agents;
    if (!options.agent.empty()) chosen.assign(1, {.name = options.agent});
    const auto measure = [&](const SublevelGroups& groups) {
        std::vector<AgentMemory> agents;
        agents.reserve(chosen.size());
        for (const AgentProfile& agent : chosen) {
            agents.push_back({agent.name, measure_groups(source, agent.name, groups, entities)});
        }
        return agents;
    };
    const auto selected = selected_sublevels(contents, options);
    const SublevelGroups groups = selected ? SublevelGroups{*selected} : loadable_groups(contents, entities);
    WorldMemory memory{.selection = options, .agents = measure(groups), .has_variants = groups.size() > 1};
    if (!options.load_set.empty()) memory.sets.push_back({options.load_set, total_memory(memory.agents)});
    if (selected) return memory;
    for (const WorldContents::LoadSet& set : contents.load_sets) {
        memory.sets.push_back({set.name, total_memory(measure({set.sublevels}))});
    }
    return memory;
}

MemoryUse total_memory(const std::vector<AgentMemory>& agents) {
    MemoryUse total;
    for (const AgentMemory& agent : agents) total += agent.report.total;
    return total;
}

}  // namespace nav::tools

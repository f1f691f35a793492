#include "navmem/measure.h"

#include <map>
#include <set>

#include "common/failure.h"
#include "inspect/missing_sublevels.h"

namespace nav::tools {
namespace {

using SublevelGroups = std::vector<std::vector<std::string>>;

void add_memory(detail::MemoryUse& total, const detail::MemoryUse& use) {
    total.file_bytes += use.file_bytes;
    total.resident_bytes += use.resident_bytes;
    total.collision_triangles += use.collision_triangles;
    total.collision_file_bytes += use.collision_file_bytes;
    total.collision_resident_bytes += use.collision_resident_bytes;
    total.structures.resize(use.structures.size());
    for (std::size_t i = 0; i < use.structures.size(); ++i) {
        total.structures[i].name = use.structures[i].name;
        total.structures[i].count += use.structures[i].count;
        total.structures[i].bytes += use.structures[i].bytes;
    }
}

/// Groups that can each be loaded, are as large as they can be, and between them hold every sublevel.
SublevelGroups loadable_groups(const detail::Index& index, const std::vector<FileEntity>& entities) {
    std::set<std::string_view> with_entities;
    for (const Entity& entity : index.entities) with_entities.insert(entity.sublevel);
    for (const FileEntity& each : entities) with_entities.insert(each.entity.sublevel);
    std::vector<std::uint32_t> order;
    for (std::uint32_t i = 0; i < index.sublevels.size(); ++i) {
        if (!index.sublevels[i].volumes.empty() || with_entities.contains(index.sublevels[i].name)) order.push_back(i);
    }
    std::vector<bool> seen(index.sublevels.size());
    SublevelGroups groups;
    do {
        std::vector<std::uint32_t> members;
        std::vector<std::string>& names = groups.emplace_back();
        for (const std::uint32_t i : order) {
            if (std::ranges::any_of(members, [&](std::uint32_t m) { return detail::are_variants(index, i, m); }))
                continue;
            members.push_back(i);
            names.push_back(index.sublevels[i].name);
            seen[i] = true;
        }
        std::ranges::stable_partition(order, [&](std::uint32_t i) { return !seen[i]; });
    } while (!order.empty() && !seen[order.front()]);
    return groups;
}

detail::MemoryReport measure_groups(const WorldSource& source, const std::string& agent, const SublevelGroups& groups,
                                    const std::vector<FileEntity>& entities) {
    detail::MemoryReport merged;
    std::map<std::string, detail::MemoryUse> chunks;
    for (const std::vector<std::string>& group : groups) {
        const OpenOptions options{.agent = agent, .sublevels = group, .collision = source.options.collision};
        World world = unwrap(World::open(source.folder, options));
        add_file_entities(world, options, entities);
        const auto report = detail::report_memory(world.snapshot());
        for (const auto& [sublevel, use] : report.chunks) chunks.try_emplace(sublevel, use);
        if (report.shared.resident_bytes > merged.shared.resident_bytes) merged.shared = report.shared;
    }
    for (const auto& [sublevel, use] : chunks) {
        merged.chunks.push_back({sublevel, use});
        add_memory(merged.total, use);
    }
    add_memory(merged.total, merged.shared);
    return merged;
}

}  // namespace

WorldMemory measure_memory(const WorldSource& source, const std::vector<FileEntity>& entities) {
    const detail::Index index = detail::read_index(source.folder);
    const OpenOptions& options = source.options;
    const auto measure = [&](const SublevelGroups& groups) {
        std::vector<AgentMemory> agents;
        for (const AgentProfile& agent : index.agents) {
            if (!options.agent.empty() && agent.name != options.agent) continue;
            agents.push_back({agent.name, measure_groups(source, agent.name, groups, entities)});
        }
        return agents;
    };
    if (!options.agent.empty()) detail::find_agent(index, options.agent);
    const auto selected = selected_sublevels(index, options);
    const SublevelGroups groups = selected ? SublevelGroups{*selected} : loadable_groups(index, entities);
    WorldMemory memory{.selection = options, .agents = measure(groups), .has_variants = groups.size() > 1};
    if (!options.load_set.empty()) memory.sets.push_back({options.load_set, total_memory(memory.agents)});
    if (selected) return memory;
    for (const detail::LoadSet& set : index.load_sets) {
        memory.sets.push_back({set.name, total_memory(measure({detail::load_set_members(index, set.name)}))});
    }
    return memory;
}

detail::MemoryUse total_memory(const std::vector<AgentMemory>& agents) {
    detail::MemoryUse total;
    for (const AgentMemory& agent : agents) add_memory(total, agent.report.total);
    return total;
}

}  // namespace nav::tools

#include "navmem/report.h"

#include <algorithm>

#include "common/console.h"
#include "common/format.h"

namespace nav::tools {
namespace {

using detail::MemoryUse;
using detail::StructureBytes;

void add_structures(const std::vector<StructureBytes>& structures, std::vector<StructureBytes>& sums) {
    // An agent with finer voxels may have more octree layers. Those go in beside their neighbours.
    auto next = sums.begin();
    for (const StructureBytes& structure : structures) {
        auto sum = std::find_if(sums.begin(), sums.end(), [&](const auto& s) { return s.name == structure.name; });
        if (sum == sums.end()) sum = sums.insert(next, {.name = structure.name});
        sum->count += structure.count;
        sum->bytes += structure.bytes;
        next = sum + 1;
    }
}

/// `members`, followed by the figures.
Json use_json(Json::Object members, const MemoryUse& use) {
    Json::Array structures;
    for (const StructureBytes& s : use.structures) {
        structures.emplace_back(Json::Object{{"name", s.name}, {"count", s.count}, {"resident_bytes", s.bytes}});
    }
    Json json = std::move(members);
    json.set("file_bytes", use.file_bytes);
    json.set("resident_bytes", use.resident_bytes);
    json.set("structures", std::move(structures));
    json.set("collision", Json::Object{{"triangles", use.collision_triangles},
                                       {"file_bytes", use.collision_file_bytes},
                                       {"resident_bytes", use.collision_resident_bytes}});
    return json;
}

std::vector<std::string> use_row(std::string name, std::string agent, const MemoryUse& use) {
    const auto cell = [](std::uint64_t bytes) { return bytes > 0 ? format_bytes(bytes) : "-"; };
    return {std::move(name),
            std::move(agent),
            cell(use.file_bytes),
            cell(use.resident_bytes),
            cell(use.collision_file_bytes),
            cell(use.collision_resident_bytes)};
}

}  // namespace

MemoryUse total_memory(const std::vector<AgentMemory>& agents) {
    MemoryUse total;
    for (const AgentMemory& agent : agents) {
        const MemoryUse& use = agent.report.total;
        total.file_bytes += use.file_bytes;
        total.resident_bytes += use.resident_bytes;
        total.collision_triangles += use.collision_triangles;
        total.collision_file_bytes += use.collision_file_bytes;
        total.collision_resident_bytes += use.collision_resident_bytes;
        add_structures(use.structures, total.structures);
    }
    return total;
}

Json memory_json(const std::vector<AgentMemory>& agents) {
    Json::Array chunks;
    Json::Array shared;
    for (const auto& [agent, report] : agents) {
        for (const detail::ChunkMemory& chunk : report.chunks) {
            chunks.push_back(use_json({{"sublevel", chunk.sublevel}, {"agent", agent}}, chunk.use));
        }
        shared.push_back(use_json({{"agent", agent}}, report.shared));
    }
    return Json::Object{{"total", use_json({}, total_memory(agents))}, {"chunks", chunks}, {"shared", shared}};
}

void print_memory(const std::vector<AgentMemory>& agents) {
    const MemoryUse total = total_memory(agents);
    Table chunks({"sublevel", "agent", "file", "resident", "collision file", "collision resident"}, 2);
    for (const auto& [agent, report] : agents) {
        for (const detail::ChunkMemory& chunk : report.chunks)
            chunks.add_row(use_row(chunk.sublevel, agent, chunk.use));
        chunks.add_row(use_row("(shared)", agent, report.shared));
    }
    chunks.add_row(use_row("total", "", total));
    chunks.print();
    write_line();

    Table structures({"structure", "count", "resident", "share"});
    for (const StructureBytes& structure : total.structures) {
        if (structure.bytes == 0) continue;
        const double share = static_cast<double>(structure.bytes) / static_cast<double>(total.resident_bytes);
        structures.add_row({structure.name, format_count(structure.count), format_bytes(structure.bytes),
                            fmt::format("{:.1f}%", 100 * share)});
    }
    structures.print();
    if (total.collision_triangles > 0) {
        write_line();
        print_line("Not in the resident figures: {}, read on demand.",
                   format_count(total.collision_triangles, "collision triangle"));
    }
}

}  // namespace nav::tools

#include "navmem/report.h"

#include <algorithm>

#include "common/output/console.h"
#include "common/output/format.h"

namespace nav::tools {
namespace {

/// Returns an object with `members`, followed by the figures of `use`.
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

Json memory_json(const WorldMemory& memory) {
    Json::Array chunks;
    Json::Array shared;
    for (const auto& [agent, report] : memory.agents) {
        for (const ChunkMemory& chunk : report.chunks) {
            chunks.push_back(use_json({{"sublevel", chunk.sublevel}, {"agent", agent}}, chunk.use));
        }
        shared.push_back(use_json({{"agent", agent}}, report.shared));
    }
    Json::Array sets;
    for (const auto& [name, use] : memory.sets) sets.push_back(use_json({{"name", name}}, use));
    OpenOptions selection = memory.selection;
    if (selection.sublevels) std::ranges::sort(*selection.sublevels);
    const auto named = [](const std::string& name) { return name.empty() ? Json() : Json(name); };
    return Json::Object{{"total", use_json({}, total_memory(memory.agents))},
                        {"chunks", chunks},
                        {"shared", shared},
                        {"load_sets", sets},
                        {"has_variants", memory.has_variants},
                        {"selection", Json::Object{{"agent", named(selection.agent)},
                                                   {"sublevels", selection.sublevels},
                                                   {"set", named(selection.load_set)}}}};
}

void print_memory(const WorldMemory& memory) {
    const MemoryUse total = total_memory(memory.agents);
    Table chunks({"sublevel", "agent", "file", "resident", "collision file", "collision resident"}, 2);
    for (const auto& [agent, report] : memory.agents) {
        for (const ChunkMemory& chunk : report.chunks) chunks.add_row(use_row(chunk.sublevel, agent, chunk.use));
        chunks.add_row(use_row("(shared)", agent, report.shared));
    }
    chunks.add_row(use_row("total", "", total));
    for (const auto& [name, use] : memory.sets) chunks.add_row(use_row("load set " + name, "", use));
    chunks.print();
    if (memory.has_variants) write_line("The total counts every variant, though they cannot all be loaded together.");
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

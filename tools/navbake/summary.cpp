#include "navbake/summary.h"

#include <algorithm>

#include "common/console.h"
#include "common/files.h"
#include "common/format.h"

namespace nav::tools {
namespace {

Json agent_json(const AgentProfile& agent) {
    const detail::OpenGap gap = detail::open_gap(agent);
    return Json::Object{{"name", agent.name},           {"radius", agent.radius},
                        {"clearance", agent.clearance}, {"voxel_size", agent.voxel_size},
                        {"open_gap", gap.any_angle},    {"open_gap_axis_aligned", gap.axis_aligned}};
}

Json sublevel_json(const detail::IndexedSublevel& sublevel) {
    Json::Array volumes;
    for (const Bounds& volume : sublevel.volumes) {
        volumes.emplace_back(Json::Object{{"min", volume.min}, {"max", volume.max}});
    }
    return Json::Object{{"name", sublevel.name}, {"volumes", volumes}};
}

Json reason_json(const detail::ChunkReport& report) {
    return report.reason.empty() ? Json() : Json(report.reason);
}

Json chunk_json(const detail::ChunkReport& report) {
    const detail::ChunkRecord& chunk = report.record;
    return Json::Object{{"sublevel", chunk.sublevel},
                        {"agent", chunk.agent},
                        {"file", chunk.chunk.name},
                        {"rebuilt", report.rebuilt},
                        {"reason", reason_json(report)},
                        {"triangles", chunk.triangles},
                        {"blocked_voxels", chunk.blocked_voxels},
                        {"dropped_voxels", chunk.dropped_voxels},
                        {"bytes", chunk.chunk.bytes},
                        {"collision_file", chunk.collision.name.empty() ? Json() : Json(chunk.collision.name)},
                        {"collision_bytes", chunk.collision.bytes},
                        {"layers", chunk.stats.layers},
                        {"tiles", chunk.stats.tiles},
                        {"leaves", chunk.stats.leaves},
                        {"boxes", chunk.stats.boxes},
                        {"regions", chunk.stats.regions}};
}

void print_agent(const detail::WorldReport& report, std::uint32_t position) {
    const AgentProfile& agent = report.index.agents[position];
    const detail::OpenGap gap = detail::open_gap(agent);
    if (agent.radius == 0) {
        print_line("Agent {}: voxel size {:g}, with the voxels taken as they are", agent.name, agent.voxel_size);
    } else {
        print_line("Agent {}: radius {:g}, clearance {:g}, voxel size {:g}", agent.name, agent.radius, agent.clearance,
                   agent.voxel_size);
        print_line("Narrowest gap sure to be open: {:g} at any angle, {:g} along the axes", gap.any_angle,
                   gap.axis_aligned);
    }
    write_line();

    std::uint64_t dropped = 0;
    Table table({"sublevel", "triangles", "blocked voxels", "layers", "boxes", "regions", "chunk", "collision"});
    for (std::size_t i = 0; i < report.chunks.size(); ++i) {
        const detail::IndexedChunk& files = report.index.chunks[i];
        const detail::ChunkRecord& chunk = report.chunks[i].record;
        if (files.agent != position) continue;
        dropped += chunk.dropped_voxels;
        table.add_row({report.index.sublevels[files.sublevel].name, format_count(chunk.triangles),
                       format_count(chunk.blocked_voxels), format_count(chunk.stats.layers),
                       format_count(chunk.stats.boxes), format_count(chunk.stats.regions),
                       format_bytes(files.chunk.bytes),
                       files.collision.name.empty() ? "-" : format_bytes(files.collision.bytes)});
    }
    table.print();
    write_line("Boxes and regions are those of the tiles that hold geometry.");
    if (dropped > 0) print_line("Dropped {} that no seed reaches.", format_count(dropped, "free voxel"));
    write_line();
}

void print_reasons(const detail::WorldReport& report, std::string_view verdict) {
    for (const detail::ChunkReport& chunk : report.chunks) {
        if (chunk.reason.empty()) continue;
        print_line("{} {} for {}: {}", verdict, chunk.record.sublevel, chunk.record.agent, chunk.reason);
    }
}

std::size_t count_with_reason(const detail::WorldReport& report) {
    return std::ranges::count_if(report.chunks, [](const detail::ChunkReport& chunk) { return !chunk.reason.empty(); });
}

void print_annotations(const detail::Index& index) {
    const auto& [modifiers, links, rules] = index.annotations;
    if (index.entities.empty() && modifiers.empty() && links.empty() && rules.empty()) return;
    print_line("Holds   {} {}, {}, {} and {}", format_count(index.entities.size()),
               index.entities.size() == 1 ? "entity" : "entities", format_count(modifiers.size(), "modifier"),
               format_count(links.size(), "link"), format_count(rules.size(), "medium rule"));
}

void print_totals(const detail::WorldReport& report, const std::filesystem::path& folder) {
    std::uint64_t chunk_bytes = 0;
    std::uint64_t collision_bytes = 0;
    for (const detail::IndexedChunk& files : report.index.chunks) {
        chunk_bytes += files.chunk.bytes;
        collision_bytes += files.collision.bytes;
    }
    Bounds world;
    for (const detail::IndexedSublevel& sublevel : report.index.sublevels) {
        for (const Bounds& volume : sublevel.volumes) world.add(volume);
    }
    const detail::StageSeconds& seconds = report.seconds;
    print_line("Bounds  {:.7g},{:.7g},{:.7g} to {:.7g},{:.7g},{:.7g}", world.min.x, world.min.y, world.min.z,
               world.max.x, world.max.y, world.max.z);
    print_line("Time    {} (import {}, voxelise {}, build {}, write {})", format_seconds(seconds.total),
               format_seconds(seconds.import), format_seconds(seconds.voxelise), format_seconds(seconds.build),
               format_seconds(seconds.write));
    print_line(
        "Output  {}: {} of {}{}", utf8_of(folder), format_count(report.chunks.size(), "chunk"),
        format_bytes(chunk_bytes),
        collision_bytes == 0 ? "" : fmt::format(", and {} of collision triangles", format_bytes(collision_bytes)));
}

}  // namespace

Json bake_json(const detail::WorldReport& report, const std::vector<std::string>& warnings) {
    Json::Array agents;
    Json::Array sublevels;
    Json::Array chunks;
    for (const AgentProfile& agent : report.index.agents) agents.push_back(agent_json(agent));
    for (const auto& sublevel : report.index.sublevels) sublevels.push_back(sublevel_json(sublevel));
    for (const detail::ChunkReport& chunk : report.chunks) chunks.push_back(chunk_json(chunk));
    const detail::StageSeconds& seconds = report.seconds;
    return Json::Object{{"agents", agents},
                        {"sublevels", sublevels},
                        {"chunks", chunks},
                        {"triangles", report.triangles},
                        {"entities", report.index.entities.size()},
                        {"modifiers", report.index.annotations.modifiers.size()},
                        {"links", report.index.annotations.links.size()},
                        {"medium_rules", report.index.annotations.rules.size()},
                        {"seconds", Json::Object{{"import", seconds.import},
                                                 {"voxelise", seconds.voxelise},
                                                 {"build", seconds.build},
                                                 {"write", seconds.write},
                                                 {"total", seconds.total}}},
                        {"warnings", warnings}};
}

Json status_json(const detail::WorldReport& report, const std::vector<std::string>& warnings) {
    Json::Array chunks;
    for (const detail::ChunkReport& chunk : report.chunks) {
        chunks.emplace_back(Json::Object{{"sublevel", chunk.record.sublevel},
                                         {"agent", chunk.record.agent},
                                         {"up_to_date", chunk.reason.empty()},
                                         {"reason", reason_json(chunk)}});
    }
    return Json::Object{{"up_to_date", report.was_up_to_date}, {"chunks", chunks}, {"warnings", warnings}};
}

void print_bake_summary(const detail::WorldReport& report, const std::filesystem::path& folder) {
    if (!report.was_up_to_date || count_with_reason(report) > 0) {
        for (std::uint32_t agent = 0; agent < report.index.agents.size(); ++agent) print_agent(report, agent);
    }
    print_reasons(report, "Baked  ");
    const std::size_t baked = count_with_reason(report);
    print_line("Chunks  {} baked, {} up to date", format_count(baked), format_count(report.chunks.size() - baked));
    print_annotations(report.index);
    print_totals(report, folder);
}

void print_brief_summary(const detail::WorldReport& report, const std::filesystem::path& folder, bool published) {
    print_reasons(report, "Baked");
    print_line("{}: baked {} of {} in {}{}", utf8_of(folder), format_count(count_with_reason(report)),
               format_count(report.chunks.size(), "chunk"), format_seconds(report.seconds.total),
               published ? ", and published" : "; --link publishes them");
}

void print_status(const detail::WorldReport& report, const std::filesystem::path& folder) {
    print_reasons(report, "To bake");
    const std::string all = format_count(report.chunks.size(), "chunk");
    if (report.was_up_to_date) {
        print_line("{}: up to date, with {}", utf8_of(folder), all);
    } else if (const std::size_t due = count_with_reason(report); due > 0) {
        print_line("{}: out of date: {} of {} to bake", utf8_of(folder), format_count(due), all);
    } else {
        print_line("{}: out of date: every chunk is baked, but the index is not this world's", utf8_of(folder));
    }
}

}  // namespace nav::tools

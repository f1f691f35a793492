#include "navbake/summary.h"

#include "common/console.h"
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

Json chunk_json(const detail::Index& index, const detail::IndexedChunk& files, const detail::ChunkReport& chunk) {
    return Json::Object{{"sublevel", index.sublevels[files.sublevel].name},
                        {"agent", index.agents[files.agent].name},
                        {"file", files.chunk.name},
                        {"rebuilt", chunk.rebuilt},
                        {"triangles", chunk.triangles},
                        {"blocked_voxels", chunk.blocked_voxels},
                        {"bytes", files.chunk.bytes},
                        {"collision_file", files.collision.name.empty() ? Json() : Json(files.collision.name)},
                        {"collision_bytes", files.collision.bytes},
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

    Table table({"sublevel", "triangles", "blocked voxels", "layers", "boxes", "regions", "chunk", "collision"});
    for (std::size_t i = 0; i < report.chunks.size(); ++i) {
        const detail::IndexedChunk& files = report.index.chunks[i];
        const detail::ChunkReport& chunk = report.chunks[i];
        if (files.agent != position) continue;
        table.add_row({report.index.sublevels[files.sublevel].name, format_count(chunk.triangles),
                       format_count(chunk.blocked_voxels), format_count(chunk.stats.layers),
                       format_count(chunk.stats.boxes), format_count(chunk.stats.regions),
                       format_bytes(files.chunk.bytes),
                       files.collision.name.empty() ? "-" : format_bytes(files.collision.bytes)});
    }
    table.print();
    write_line();
}

}  // namespace

Json bake_json(const detail::WorldReport& report, const std::vector<std::string>& warnings) {
    Json::Array agents;
    Json::Array sublevels;
    Json::Array chunks;
    for (const AgentProfile& agent : report.index.agents) agents.push_back(agent_json(agent));
    for (const auto& sublevel : report.index.sublevels) sublevels.push_back(sublevel_json(sublevel));
    for (std::size_t i = 0; i < report.chunks.size(); ++i) {
        chunks.push_back(chunk_json(report.index, report.index.chunks[i], report.chunks[i]));
    }
    const detail::StageSeconds& seconds = report.seconds;
    return Json::Object{{"agents", agents},
                        {"sublevels", sublevels},
                        {"chunks", chunks},
                        {"triangles", report.triangles},
                        {"seconds", Json::Object{{"import", seconds.import},
                                                 {"voxelise", seconds.voxelise},
                                                 {"build", seconds.build},
                                                 {"write", seconds.write},
                                                 {"total", seconds.total}}},
                        {"warnings", warnings}};
}

void print_bake_summary(const detail::WorldReport& report, const std::filesystem::path& folder) {
    for (std::uint32_t agent = 0; agent < report.index.agents.size(); ++agent) print_agent(report, agent);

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
        "Output  {}: {} of {}{}", folder.string(), format_count(report.chunks.size(), "chunk"),
        format_bytes(chunk_bytes),
        collision_bytes == 0 ? "" : fmt::format(", and {} of collision triangles", format_bytes(collision_bytes)));
}

}  // namespace nav::tools

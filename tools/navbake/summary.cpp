#include "navbake/summary.h"

#include <algorithm>

#include "common/output/console.h"
#include "common/output/format.h"
#include "common/platform/files.h"
#include "common/world/walking_json.h"

namespace nav::tools {
namespace {

Json agent_json(const AgentProfile& agent) {
    const OpenGap gap = open_gap(agent);
    Json json = Json::Object{{"name", agent.name},           {"radius", agent.radius},
                             {"clearance", agent.clearance}, {"voxel_size", agent.voxel_size},
                             {"open_gap", gap.any_angle},    {"open_gap_axis_aligned", gap.axis_aligned}};
    add_walking_json(agent, json);
    return json;
}

Json sublevel_json(const BakeReport::Sublevel& sublevel) {
    Json::Array volumes;
    for (const Bounds& volume : sublevel.volumes) {
        volumes.emplace_back(Json::Object{{"min", volume.min}, {"max", volume.max}});
    }
    return Json::Object{{"name", sublevel.name}, {"volumes", volumes}};
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json chunk_json(const BakeReport::Chunk& chunk) {
    return Json::Object{{"sublevel", chunk.sublevel},
                        {"agent", chunk.agent},
                        {"file", chunk.file},
                        {"rebuilt", chunk.rebuilt},
                        {"reason", text_or_null(chunk.reason)},
                        {"triangles", chunk.triangles},
                        {"blocked_voxels", chunk.blocked_voxels},
                        {"dropped_voxels", chunk.dropped_voxels},
                        {"bytes", chunk.bytes},
                        {"collision_file", text_or_null(chunk.collision_file)},
                        {"collision_bytes", chunk.collision_bytes},
                        {"layers", chunk.layers},
                        {"tiles", chunk.tiles},
                        {"leaves", chunk.leaves},
                        {"boxes", chunk.boxes},
                        {"regions", chunk.regions}};
}

void print_agent(const BakeReport& report, const AgentProfile& agent) {
    const OpenGap gap = open_gap(agent);
    if (agent.radius == 0) {
        print_line("Agent {}: voxel size {:g}, with the voxels taken as they are", agent.name, agent.voxel_size);
    } else {
        print_line("Agent {}: radius {:g}, clearance {:g}, voxel size {:g}", agent.name, agent.radius, agent.clearance,
                   agent.voxel_size);
        if (const auto& walk = agent.walk) {
            print_line("It walks{}{}: height {:g}, step {:g}, slope {:g}, drop {:g}, jump {:g}",
                       walk->flies ? " and flies" : "", walk->swims ? " and swims" : "", walk->height, walk->step,
                       walk->slope, walk->drop, walk->jump);
        }
        print_line("Narrowest gap sure to be open: {:g} at any angle, {:g} along the axes", gap.any_angle,
                   gap.axis_aligned);
    }
    write_line();

    std::uint64_t dropped = 0;
    Table table({"sublevel", "triangles", "blocked voxels", "layers", "boxes", "regions", "chunk", "collision"});
    for (const BakeReport::Chunk& chunk : report.chunks) {
        if (chunk.agent != agent.name) continue;
        dropped += chunk.dropped_voxels;
        table.add_row({chunk.sublevel, format_count(chunk.triangles), format_count(chunk.blocked_voxels),
                       format_count(chunk.layers), format_count(chunk.boxes), format_count(chunk.regions),
                       format_bytes(chunk.bytes),
                       chunk.collision_file.empty() ? "-" : format_bytes(chunk.collision_bytes)});
    }
    table.print();
    write_line("Boxes and regions are those of the tiles that hold geometry.");
    if (dropped > 0) print_line("Dropped {} that no seed reaches.", format_count(dropped, "free voxel"));
    write_line();
}

void print_reasons(const BakeReport& report, std::string_view verdict) {
    for (const BakeReport::Chunk& chunk : report.chunks) {
        if (chunk.reason.empty()) continue;
        print_line("{} {} for {}: {}", verdict, chunk.sublevel, chunk.agent, chunk.reason);
    }
}

std::size_t count_out_of_date(const BakeReport& report) {
    return std::ranges::count_if(report.chunks, [](const BakeReport::Chunk& chunk) { return !chunk.reason.empty(); });
}

void print_annotations(const BakeReport& report) {
    if (report.entities + report.modifiers + report.links + report.medium_rules == 0) return;
    print_line("Holds   {} {}, {}, {} and {}", format_count(report.entities),
               report.entities == 1 ? "entity" : "entities", format_count(report.modifiers, "modifier"),
               format_count(report.links, "link"), format_count(report.medium_rules, "medium rule"));
}

void print_totals(const BakeReport& report, const std::filesystem::path& folder) {
    std::uint64_t chunk_bytes = 0;
    std::uint64_t collision_bytes = 0;
    for (const BakeReport::Chunk& chunk : report.chunks) {
        chunk_bytes += chunk.bytes;
        collision_bytes += chunk.collision_bytes;
    }
    Bounds world;
    for (const BakeReport::Sublevel& sublevel : report.sublevels) {
        for (const Bounds& volume : sublevel.volumes) world.add(volume);
    }
    const BakeSeconds& seconds = report.seconds;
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

LevelSummary sum_of_levels(std::span<const LevelSummary> levels) {
    LevelSummary sum;
    for (const LevelSummary& level : levels) {
        sum.triangles += level.triangles;
        sum.area += level.area;
        sum.bounds.add(level.bounds);
        sum.warnings.insert(sum.warnings.end(), level.warnings.begin(), level.warnings.end());
        if (level.blocked_voxels) sum.blocked_voxels = sum.blocked_voxels.value_or(0) + *level.blocked_voxels;
    }
    return sum;
}

Json level_json(const LevelSummary& level) {
    const Bounds& bounds = level.bounds;
    Json json = Json::Object{{"triangles", level.triangles},
                             {"area", level.area},
                             {"min", bounds.empty() ? Json() : Json(bounds.min)},
                             {"max", bounds.empty() ? Json() : Json(bounds.max)}};
    if (level.blocked_voxels) json.set("blocked_voxels", *level.blocked_voxels);
    return json;
}

void print_level(std::string_view title, const LevelSummary& level) {
    const Bounds& bounds = level.bounds;
    write_line(title);
    if (level.blocked_voxels) print_line("  blocked    {}", format_count(*level.blocked_voxels, "voxel"));
    if (!level.blocked_voxels || level.triangles > 0) {
        print_line("  triangles  {}", format_count(level.triangles));
        print_line("  area       {:.7g}", level.area);
    }
    if (bounds.empty()) return;
    const Vec3 size = bounds.max - bounds.min;
    print_line("  min        {:.7g},{:.7g},{:.7g}", bounds.min.x, bounds.min.y, bounds.min.z);
    print_line("  max        {:.7g},{:.7g},{:.7g}", bounds.max.x, bounds.max.y, bounds.max.z);
    print_line("  size       {:.7g} x {:.7g} x {:.7g}", size.x, size.y, size.z);
}

}  // namespace

Json bake_json(const BakeReport& report) {
    Json::Array agents;
    Json::Array sublevels;
    Json::Array chunks;
    for (const AgentProfile& agent : report.agents) agents.push_back(agent_json(agent));
    for (const auto& sublevel : report.sublevels) sublevels.push_back(sublevel_json(sublevel));
    for (const BakeReport::Chunk& chunk : report.chunks) chunks.push_back(chunk_json(chunk));
    const BakeSeconds& seconds = report.seconds;
    return Json::Object{{"agents", agents},
                        {"sublevels", sublevels},
                        {"chunks", chunks},
                        {"triangles", report.triangles},
                        {"entities", report.entities},
                        {"modifiers", report.modifiers},
                        {"links", report.links},
                        {"medium_rules", report.medium_rules},
                        {"seconds", Json::Object{{"import", seconds.import},
                                                 {"voxelise", seconds.voxelise},
                                                 {"build", seconds.build},
                                                 {"write", seconds.write},
                                                 {"total", seconds.total}}},
                        {"warnings", report.warnings}};
}

Json status_json(const BakeReport& report) {
    Json::Array chunks;
    for (const BakeReport::Chunk& chunk : report.chunks) {
        chunks.emplace_back(Json::Object{{"sublevel", chunk.sublevel},
                                         {"agent", chunk.agent},
                                         {"up_to_date", chunk.reason.empty()},
                                         {"reason", text_or_null(chunk.reason)}});
    }
    return Json::Object{{"up_to_date", report.was_up_to_date}, {"chunks", chunks}, {"warnings", report.warnings}};
}

void print_bake_summary(const BakeReport& report, const std::filesystem::path& folder) {
    if (!report.was_up_to_date || count_out_of_date(report) > 0) {
        for (const AgentProfile& agent : report.agents) print_agent(report, agent);
    }
    print_reasons(report, "Baked  ");
    const std::size_t baked = count_out_of_date(report);
    print_line("Chunks  {} baked, {} up to date", format_count(baked), format_count(report.chunks.size() - baked));
    print_annotations(report);
    print_totals(report, folder);
}

void print_brief_summary(const BakeReport& report, const std::filesystem::path& folder, bool published) {
    print_reasons(report, "Baked");
    print_line("{}: baked {} of {} in {}{}", utf8_of(folder), format_count(count_out_of_date(report)),
               format_count(report.chunks.size(), "chunk"), format_seconds(report.seconds.total),
               published ? ", and published" : "; --link publishes them");
}

void print_status(const BakeReport& report, const std::filesystem::path& folder) {
    print_reasons(report, "To bake");
    const std::string all = format_count(report.chunks.size(), "chunk");
    if (report.was_up_to_date) {
        print_line("{}: up to date, with {}", utf8_of(folder), all);
    } else if (const std::size_t due = count_out_of_date(report); due > 0) {
        print_line("{}: out of date: {} of {} to bake", utf8_of(folder), format_count(due), all);
    } else {
        print_line("{}: out of date: every chunk is baked, but the index is not this world's", utf8_of(folder));
    }
}

void print_level_summaries(std::span<const std::filesystem::path> levels, std::span<const LevelSummary> summaries,
                           bool json) {
    const LevelSummary all = sum_of_levels(summaries);
    for (const std::string& warning : all.warnings) print_warning(warning);

    if (!json) {
        for (std::size_t i = 0; i < levels.size(); ++i) print_level(utf8_of(levels[i]), summaries[i]);
        if (levels.size() > 1) print_level("Together", all);
        return;
    }
    Json::Array files;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        files.emplace_back(level_json(summaries[i])).set("file", utf8_of(levels[i]));
    }
    Json reply = level_json(all);
    reply.set("files", files);
    reply.set("warnings", all.warnings);
    print_json(reply);
}

}  // namespace nav::tools

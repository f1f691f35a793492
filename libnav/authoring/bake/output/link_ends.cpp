#include "authoring/bake/output/link_ends.h"

#include <array>
#include <map>

#include "authoring/bake/plan/plan_steps.h"
#include "base/failure.h"
#include "base/message.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "query/graph/ends.h"
#include "world/edit/world_change.h"

namespace nav::detail {
namespace {

using FreeEnds = std::map<std::array<double, 3>, bool>;

/// Returns one character for each end: '1' when the end is free in the chunk, or else '0'.
std::string test_ends_in_chunk(const std::filesystem::path& file, std::span<const Vec3> ends) {
    const auto loaded = std::make_shared<LoadedChunk>(LoadedChunk{decode_chunk(read_file(file), utf8_of(file))});
    const auto world = apply_change(empty_world(loaded->chunk.agent, std::make_shared<Index>()), {.load = {loaded}});
    std::string verdicts;
    for (const Vec3& end : ends) verdicts += locate(*world, end) ? '1' : '0';
    return verdicts;
}

CacheFile note_free_ends(const IndexedFile& chunk, std::span<const Vec3> ends, const std::filesystem::path& folder,
                         bool force, FreeEnds& free) {
    const std::uint64_t key =
        FieldWriter().text(baker_identity()).number(chunk.hash).text(as_text(std::as_bytes(ends))).hash();
    std::string name = cache_file_name(key, ends_extension);
    const auto cached = guarded(
        [&] { return std::string(as_text(FieldReader(read_file(file_in(cache_folder(folder), name))).bytes())); });
    const bool known = !force && cached && cached->size() == ends.size();
    const std::string verdicts = known ? *cached : test_ends_in_chunk(file_in(folder, chunk.name), ends);
    for (std::size_t i = 0; i < ends.size(); ++i) free[{ends[i].x, ends[i].y, ends[i].z}] |= verdicts[i] == '1';
    return {std::move(name), FieldWriter().text(verdicts).sealed()};
}

}  // namespace

std::vector<CacheFile> warn_of_link_ends(std::span<const LinkSpec> links, const Index& index,
                                         const std::filesystem::path& folder, bool force,
                                         const BakeListener& listener) {
    std::vector<CacheFile> entries;
    FreeEnds free;
    for (const IndexedChunk& chunk : index.chunks) {
        const std::vector<Vec3> ends = link_ends_near(index.annotations.links, index.sublevels[chunk.sublevel].volumes,
                                                      index.agents[chunk.agent].voxel_size);
        if (!ends.empty()) entries.push_back(note_free_ends(chunk.chunk, ends, folder, force, free));
    }
    const bool has_walker =
        std::ranges::any_of(index.agents, [](const AgentProfile& one) { return one.walk.has_value(); });
    const char* advice =
        has_walker ? "blocked for every agent; for a walker, put it on the ground and further from walls and edges"
                   : "blocked for every agent; move it further from surfaces";
    for (std::size_t i = 0; i < links.size(); ++i) {
        const Link& link = index.annotations.links[i];
        for (const auto& [key, end] : {std::pair{"from", link.from}, {"to", link.to}}) {
            const auto found = free.find({end.x, end.y, end.z});
            if (found != free.end() && found->second) continue;
            listener.warning(fmt::format("{}: link {} cannot be used: its '{}' at {:.7g},{:.7g},{:.7g} is {}",
                                         links[i].origin, excerpt(link.name), key, end.x, end.y, end.z,
                                         found == free.end() ? "outside every volume" : advice));
        }
    }
    return entries;
}

}  // namespace nav::detail

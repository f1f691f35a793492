#include "world/chunk_loading.h"

#include "core/failure.h"
#include "core/paths.h"

namespace nav::detail {
namespace {

std::shared_ptr<LoadedChunk> decode_for(const AgentProfile& agent, ByteView file, std::string_view name) {
    auto loaded = std::make_shared<LoadedChunk>(LoadedChunk{decode_chunk(file, name), file.size()});
    const AgentProfile& baked = loaded->chunk.agent;
    if (baked.radius != agent.radius || baked.clearance != agent.clearance || baked.voxel_size != agent.voxel_size) {
        fail("{}: baked for radius {}, clearance {} and voxel size {}, but the world has {}, {} and {}", name,
             baked.radius, baked.clearance, baked.voxel_size, agent.radius, agent.clearance, agent.voxel_size);
    }
    return loaded;
}

}  // namespace

std::shared_ptr<const LoadedChunk> load_indexed_chunk(const std::filesystem::path& folder, const Index& index,
                                                      const IndexedChunk& entry, bool with_collision) {
    const std::filesystem::path path = file_in(folder, entry.chunk.name);
    const Bytes file = read_file(path);
    const auto loaded = decode_for(index.agents[entry.agent], file, utf8_of(path));
    const IndexedSublevel& sublevel = index.sublevels[entry.sublevel];
    if (hash_bytes(file) != entry.chunk.hash || loaded->chunk.sublevel != sublevel.name ||
        loaded->chunk.volumes != sublevel.volumes) {
        fail("{}: is not the chunk that {} names; bake again", utf8_of(path), index_file_name);
    }
    const std::filesystem::path collision = file_in(folder, entry.collision.name);
    if (with_collision && !entry.collision.name.empty() && path_kind(collision) != PathKind::missing) {
        loaded->collision = std::make_unique<Collision>(map_file(collision), entry.chunk.hash, utf8_of(collision));
    }
    return loaded;
}

std::shared_ptr<const LoadedChunk> load_chunk_bytes(ByteView chunk, ByteView collision, const AgentProfile& agent) {
    const auto loaded = decode_for(agent, chunk, "chunk in memory");
    if (!collision.empty()) {
        const auto copy = std::make_shared<const Bytes>(collision.begin(), collision.end());
        loaded->collision =
            std::make_unique<Collision>(SharedBytes{*copy, copy}, hash_bytes(chunk),
                                        fmt::format("collision data of \"{}\"", loaded->chunk.sublevel));
    }
    return loaded;
}

}  // namespace nav::detail

#include "world/stream/chunk_loading.h"

#include "base/failure.h"

namespace nav::detail {
namespace {

std::shared_ptr<LoadedChunk> decode_for(const AgentProfile& agent, ByteView file, std::string_view name) {
    auto loaded = std::make_shared<LoadedChunk>(LoadedChunk{decode_chunk(file, name), file.size()});
    const AgentProfile& baked = loaded->chunk.agent;
    if (baked.radius != agent.radius || baked.clearance != agent.clearance || baked.voxel_size != agent.voxel_size) {
        fail(ErrorCode::incompatible,
             "{}: baked for radius {}, clearance {} and voxel size {}, but the world has {}, {} and {}", name,
             baked.radius, baked.clearance, baked.voxel_size, agent.radius, agent.clearance, agent.voxel_size);
    }
    return loaded;
}

}  // namespace

std::shared_ptr<const LoadedChunk> load_indexed_chunk(const std::shared_ptr<const FileSource>& source,
                                                      const Index& index, const IndexedChunk& entry,
                                                      const std::shared_ptr<PageCache>& collision_pages) {
    const std::string name = source->describe(entry.chunk.name);
    const Bytes file = read_container_file(*source, entry.chunk.name);
    const auto loaded = decode_for(index.agents[entry.agent], file, name);
    const IndexedSublevel& sublevel = index.sublevels[entry.sublevel];
    if (hash_bytes(file) != entry.chunk.hash || loaded->chunk.sublevel != sublevel.name ||
        loaded->chunk.volumes != sublevel.volumes) {
        fail_damaged("{}: is not the chunk that {} names; bake again", name, index_file_name);
    }
    if (!collision_pages || entry.collision.name.empty()) return loaded;
    auto collision = guarded([&] { return open_file(source, entry.collision.name); });
    if (collision || collision.error().code != ErrorCode::file_missing) {
        loaded->collision = std::make_unique<Collision>(unwrap(std::move(collision)), entry.chunk.hash,
                                                        source->describe(entry.collision.name), collision_pages);
    }
    return loaded;
}

std::shared_ptr<const LoadedChunk> load_chunk_bytes(ByteView chunk, ByteView collision, const WorldState& world) {
    const auto loaded = decode_for(world.agent, chunk, "chunk in memory");
    if (!collision.empty()) {
        const auto copy = std::make_shared<const Bytes>(collision.begin(), collision.end());
        loaded->collision = std::make_unique<Collision>(SharedBytes{*copy, copy}, hash_bytes(chunk),
                                                        fmt::format("collision data of \"{}\"", loaded->chunk.sublevel),
                                                        world.collision_pages);
    }
    return loaded;
}

}  // namespace nav::detail

#include "world/stream/streaming.h"

#include "base/message.h"
#include "world/stream/chunk_loading.h"

namespace nav::detail {
namespace {

std::shared_ptr<const LoadedChunk> read_listed_chunk(const WorldState& world, const IndexedChunk& entry) {
    auto loaded = guarded([&] { return load_indexed_chunk(world, entry); });
    if (loaded) return *std::move(loaded);
    // A later bake removes the files that it has replaced.
    const auto latest = guarded([&] { return read_index(*world.source); });
    const auto same = [&](const IndexedChunk& chunk) { return chunk.chunk.hash == entry.chunk.hash; };
    if (latest && std::ranges::none_of(latest->chunks, same)) {
        fail(ErrorCode::changed, "{}: was baked again after it was opened; open it again to load {}",
             world.source->describe(index_file_name), excerpt(world.index->sublevels[entry.sublevel].name));
    }
    throw Failure(loaded.error());
}

const IndexedChunk* listed_chunk(const WorldState& world, std::uint32_t sublevel) {
    return world.source ? world.sublevels->chunk_of(*world.index, sublevel, find_agent(*world.index, world.agent.name))
                        : nullptr;
}

}  // namespace

bool can_load(const WorldState& world, std::uint32_t sublevel) {
    return world.index->sublevels[sublevel].volumes.empty() || listed_chunk(world, sublevel) != nullptr;
}

void load_sublevel(Draft& draft, const std::string& name) {
    const Index& index = *draft.before().index;
    const std::uint32_t sublevel = draft.before().sublevels->position_of(index, name);
    if (index.sublevels[sublevel].volumes.empty()) {
        draft.chunkless().insert(name);
        return;
    }
    for (std::size_t agent = 0; agent < draft.agent_count(); ++agent) {
        const IndexedChunk* entry = listed_chunk(draft.before(agent), sublevel);
        if (entry == nullptr) fail_damaged("sublevel {} has no chunk file", excerpt(name));
        draft.load(read_listed_chunk(draft.before(agent), *entry), agent);
    }
}

void unload_sublevel(Draft& draft, const std::string& name) {
    const WorldState& world = draft.before();
    const std::uint32_t sublevel = world.sublevels->position_of(*world.index, name);
    draft.chunkless().erase(name);
    if (world.loaded(world.index->sublevels[sublevel].name) != nullptr) draft.unload(name);
}

std::string load_from_memory(Draft& draft, ByteView chunk, ByteView collision) {
    std::size_t agent = 0;
    if (draft.agent_count() > 1) {
        const Chunk read = decode_chunk(chunk, "chunk in memory");
        while (agent < draft.agent_count() && draft.before(agent).agent.name != read.agent.name) ++agent;
        if (agent == draft.agent_count())
            fail(ErrorCode::incompatible, "chunk in memory: baked for the agent {}, which the world was not opened for",
                 excerpt(read.agent.name));
        const LoadedChunk* replaced = draft.before(agent).loaded(read.sublevel);
        if (replaced == nullptr || replaced->chunk.volumes != read.volumes) {
            fail(ErrorCode::incompatible,
                 "chunk in memory: in a world of several agents it must replace a loaded sublevel {} with the same "
                 "volumes",
                 excerpt(read.sublevel));
        }
    }
    const auto loaded = load_chunk_bytes(chunk, collision, draft.before(agent));
    draft.load(loaded, agent);
    return loaded->chunk.sublevel;
}

}  // namespace nav::detail

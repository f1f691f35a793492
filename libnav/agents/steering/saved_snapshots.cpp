#include "agents/steering/saved_snapshots.h"

#include "world/entities/entity_table.h"
#include "world/stream/saving.h"

namespace nav::detail {
namespace {

constexpr std::uint64_t any_id = std::uint64_t{1} << 62;

/// A snapshot knows a loaded sublevel without a chunk only by its entities.
std::set<std::string> chunkless_sublevels(const WorldState& world) {
    std::set<std::string> names;
    const auto& records = world.entities->records();
    for (auto at = records.lower_bound(0); at != records.end(); at = records.next(at)) {
        const std::string& name = records[at].entity->sublevel;
        if (!name.empty() && world.loaded(name) == nullptr) names.insert(name);
    }
    return names;
}

Bytes bytes_of_snapshot(const WorldState& world) {
    return encode_save(state_to_save(world, chunkless_sublevels(world), {any_id, any_id, any_id}));
}

std::uint64_t fingerprint_of(const WorldState& world) {
    std::uint64_t hash = hash_bytes(bytes_of_snapshot(world));
    for (const IndexedChunk& entry : world.index->chunks) hash = 31 * hash + entry.chunk.hash;
    return hash;
}

Snapshot as_earlier(WorldState world, const WorldState& present) {
    world.revision = present.revision - 1;
    return Access::snapshot(std::make_shared<WorldState>(std::move(world)));
}

Snapshot rebuilt_snapshot(const WorldState& present, ByteView bytes) {
    const SavedWorld saved = decode_save(bytes);
    LastIds ids = saved.last_ids;
    Draft draft(present, ids);
    draft.chunkless() = chunkless_sublevels(present);
    plan_restore(draft, saved);
    return as_earlier(*draft.finish().front(), present);
}

}  // namespace

SavedSnapshots::SavedSnapshots(Archive& archive, const Snapshot& present) : archive_(archive), present_(present) {
    const std::uint64_t own = fingerprint_of(Access::state(present));
    std::uint64_t saved = own;
    archive(saved);
    is_same_world_ = saved == own;
}

Snapshot SavedSnapshots::present(const std::string& profile) const {
    return unwrap(present_.for_agent(profile));
}

void SavedSnapshots::transfer(Snapshot& snapshot) {
    std::string profile = snapshot.agent().name;
    bool is_present = snapshot.revision() == present_.revision();
    const auto is_same = [&](const Snapshot& other) { return &Access::state(other) == &Access::state(snapshot); };
    auto number = static_cast<std::size_t>(std::ranges::find_if(earlier_, is_same) - earlier_.begin());
    archive_(profile, is_present, number);
    const Snapshot now = present(profile);
    if (is_present) {
        // In another world, the crowd has to test all that it knew, as it does after any change.
        if (archive_.is_reading()) snapshot = is_same_world_ ? now : as_earlier(Access::state(now), Access::state(now));
        return;
    }
    archive_.require(number <= earlier_.size(), "the number of a snapshot");
    if (number == earlier_.size()) {
        std::string bytes(archive_.is_reading() ? "" : as_text(bytes_of_snapshot(Access::state(snapshot))));
        archive_(bytes);
        earlier_.push_back(archive_.is_reading() ? rebuilt_snapshot(Access::state(now), std::as_bytes(std::span(bytes)))
                                                 : snapshot);
    }
    snapshot = earlier_[number];
}

}  // namespace nav::detail

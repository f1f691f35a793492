#include "nav/world.h"

#include <mutex>
#include <set>

#include "base/failure.h"
#include "base/message.h"
#include "format/annotations.h"
#include "format/steady_reading.h"
#include "voxel/profile.h"
#include "world/edit/entity_edits.h"
#include "world/stream/chunk_loading.h"

namespace nav {
namespace {

/// A sublevel without a volume adds only entities, so it loads by default only if it has some and conflicts with none.
bool loads_by_default(const detail::Index& index, std::uint32_t position) {
    const detail::IndexedSublevel& sublevel = index.sublevels[position];
    if (!sublevel.volumes.empty()) return true;
    const auto conflicts = [&](const detail::IndexedSublevel& other) {
        return std::ranges::count(other.incompatible, position) > 0;
    };
    return std::ranges::none_of(index.sublevels, conflicts) &&
           std::ranges::count(index.entities, sublevel.name, &Entity::sublevel) > 0;
}

std::vector<std::string> first_sublevels(const detail::Index& index, const OpenOptions& options) {
    if (options.sublevels && !options.load_set.empty()) detail::fail_argument("give sublevels or a load set, not both");
    if (options.sublevels) return *options.sublevels;
    if (!options.load_set.empty()) return detail::load_set_members(index, options.load_set);
    std::vector<std::string> all;
    all.reserve(index.sublevels.size());
    for (std::uint32_t i = 0; i < index.sublevels.size(); ++i) {
        if (loads_by_default(index, i)) all.push_back(index.sublevels[i].name);
    }
    return all;
}

std::shared_ptr<const detail::LoadedChunk> read_chunk(const detail::WorldState& world,
                                                      const detail::IndexedChunk& entry) {
    auto loaded = detail::guarded([&] { return detail::load_indexed_chunk(world, entry); });
    if (loaded) return *std::move(loaded);
    // A later bake removes the files that it has replaced.
    const auto latest = detail::guarded([&] { return detail::read_index(*world.source); });
    const auto same = [&](const detail::IndexedChunk& chunk) { return chunk.chunk.hash == entry.chunk.hash; };
    if (latest && std::ranges::none_of(latest->chunks, same)) {
        detail::fail(ErrorCode::changed, "{}: was baked again after it was opened; open it again to load {}",
                     world.source->describe(detail::index_file_name),
                     detail::excerpt(world.index->sublevels[entry.sublevel].name));
    }
    throw detail::Failure(loaded.error());
}

/// A world may lack its collision files. But one that a bake removed while the world was opened must not pass for
/// absent.
void refuse_replaced_collision(const detail::WorldState& world, std::uint32_t agent) {
    const auto is_lacking = [&](const detail::IndexedChunk& entry) {
        if (entry.agent != agent || entry.collision.name.empty()) return false;
        const detail::LoadedChunk* loaded = world.loaded(world.index->sublevels[entry.sublevel].name);
        return loaded != nullptr && !loaded->collision;
    };
    const auto lacking = std::ranges::find_if(world.index->chunks, is_lacking);
    if (!world.with_collision || lacking == world.index->chunks.end()) return;
    const auto same = [&](const detail::IndexedChunk& entry) {
        return entry.collision.name == lacking->collision.name;
    };
    if (std::ranges::none_of(detail::read_index(*world.source).chunks, same) ||
        world.source->open(lacking->collision.name)) {
        detail::fail(ErrorCode::changed, "{}: was baked again while it was opened",
                     world.source->describe(detail::index_file_name));
    }
}

}  // namespace

struct World::Impl {
    std::uint32_t agent = 0;

    /// This mutex is held throughout a change, so that changes follow one another.
    std::mutex changing;
    /// The loaded sublevels that have no volume, and so no chunk in `state`. Guarded by `changing`.
    std::set<std::string> chunkless;
    /// The ids are guarded by `changing` too.
    detail::IdCounters ids;
    /// This mutex is held only to copy or swap `state`, so that taking a snapshot never waits for a change.
    std::mutex swapping;
    std::shared_ptr<const detail::WorldState> state;

    std::shared_ptr<const detail::WorldState> current() {
        const std::lock_guard lock(swapping);
        return state;
    }

    /// Publishes the change that `plan(draft)` puts together.
    template <class Plan>
    Result<> change(const Plan& plan) {
        return detail::guarded([&] {
            const std::lock_guard one_change(changing);
            const auto before = current();
            detail::Draft draft(*before, ids, chunkless);
            plan(draft);
            draft.check();
            auto after = detail::apply_change(*before, draft.change());
            if (!draft.chunkless().empty()) detail::refuse_incompatible(*after, draft.chunkless());
            chunkless = std::move(draft.chunkless());
            const std::lock_guard lock(swapping);
            state = std::move(after);
        });
    }

    void plan_load(detail::Draft& draft, std::vector<std::string> names) const {
        std::ranges::sort(names);
        names.erase(std::unique(names.begin(), names.end()), names.end());
        const detail::Index& index = *draft.before().index;
        std::erase_if(names, [&](const std::string& name) { return draft.is_loaded(name); });
        for (const std::string& name : names) {
            const std::uint32_t sublevel = draft.before().sublevels->position_of(index, name);
            if (index.sublevels[sublevel].volumes.empty()) {
                draft.chunkless().insert(name);
                continue;
            }
            const detail::IndexedChunk* entry = draft.before().sublevels->chunk_of(index, sublevel, agent);
            if (entry == nullptr) detail::fail_damaged("sublevel {} has no chunk file", detail::excerpt(name));
            draft.change().load.push_back(read_chunk(draft.before(), *entry));
        }
        detail::bring_entities(draft, names);
    }
};

Result<World> World::open(const std::filesystem::path& folder, const OpenOptions& options) {
    return open_source(folder_source(folder), options);
}

Result<World> World::open_source(std::shared_ptr<const FileSource> source, const OpenOptions& options) {
    return detail::guarded([&] {
        if (!source) detail::fail_argument("the file source is null");
        return detail::read_steadily(*source, [&](detail::Index read) {
            const auto index = std::make_shared<const detail::Index>(std::move(read));
            World world(std::make_unique<Impl>());
            world.impl_->agent = detail::find_agent(*index, options.agent);
            auto empty = detail::guarded([&] { return detail::empty_world(index->agents[world.impl_->agent], index); });
            if (!empty)
                detail::fail_damaged("{}: {}", source->describe(detail::index_file_name), empty.error().message);
            empty->source = source;
            empty->with_collision = options.collision;
            empty->collision_pages = std::make_shared<detail::PageCache>(options.collision_cache);
            world.impl_->state = std::make_shared<detail::WorldState>(*std::move(empty));
            world.impl_->ids.entity = index->entities.size();
            detail::unwrap(world.load(first_sublevels(*index, options)));
            refuse_replaced_collision(*world.impl_->state, world.impl_->agent);
            return world;
        });
    });
}

Result<World> World::create(const AgentProfile& agent, const Annotations& annotations) {
    return detail::guarded([&] {
        detail::validate(annotations);
        World world(std::make_unique<Impl>());
        world.impl_->state = std::make_shared<detail::WorldState>(detail::empty_world(
            detail::resolved(agent), std::make_shared<detail::Index>(detail::Index{.annotations = annotations})));
        return world;
    });
}

World::World(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Snapshot World::snapshot() const {
    return detail::Access::snapshot(impl_->current());
}

Result<> World::load(const std::vector<std::string>& sublevels) {
    return impl_->change([&](detail::Draft& draft) { impl_->plan_load(draft, sublevels); });
}

Result<> World::load_chunk(std::span<const std::byte> chunk, std::span<const std::byte> collision) {
    return impl_->change([&](detail::Draft& draft) {
        draft.change().load = {detail::load_chunk_bytes(chunk, collision, draft.before())};
        const std::string& name = draft.change().load.front()->chunk.sublevel;
        if (!draft.is_loaded(name)) detail::bring_entities(draft, {name});
    });
}

Result<> World::unload(const std::vector<std::string>& sublevels) {
    return impl_->change([&](detail::Draft& draft) {
        const detail::WorldState& world = draft.before();
        for (const std::string& name : sublevels) {
            const std::uint32_t sublevel = world.sublevels->position_of(*world.index, name);
            draft.chunkless().erase(name);
            detail::drop_entities(draft, name);
            if (world.loaded(world.index->sublevels[sublevel].name) != nullptr) draft.change().unload.push_back(name);
        }
    });
}

Result<> World::apply(const std::function<void(Edit&)>& changes) {
    return impl_->change([&](detail::Draft& draft) {
        Edit edit(draft);
        changes(edit);
    });
}

Result<std::vector<std::string>> World::load_set(const std::string& name) const {
    return detail::guarded([&] { return detail::load_set_members(*impl_->current()->index, name); });
}

}  // namespace nav

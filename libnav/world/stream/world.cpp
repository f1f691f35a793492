#include "nav/world.h"

#include <mutex>
#include <set>

#include "base/failure.h"
#include "base/message.h"
#include "format/annotations.h"
#include "format/steady_reading.h"
#include "voxel/profile.h"
#include "world/edit/entity_edits.h"
#include "world/stream/saving.h"
#include "world/stream/streaming.h"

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

/// A world may lack its collision files. But one that a bake removed while the world was opened must not pass for
/// absent.
void refuse_replaced_collision(const detail::WorldState& world) {
    const std::uint32_t agent = detail::find_agent(*world.index, world.agent.name);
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

/// Returns a state with nothing loaded for each agent that `options` names.
detail::AgentStates empty_states(const std::shared_ptr<const FileSource>& source,
                                 const std::shared_ptr<const detail::Index>& index, const OpenOptions& options) {
    if (!options.agents.empty() && !options.agent.empty())
        detail::fail_argument("give an agent or a list of agents, not both");
    const auto pages = std::make_shared<detail::PageCache>(options.collision_cache);
    detail::AgentStates states;
    for (const std::string& name : options.agents.empty() ? std::vector{options.agent} : options.agents) {
        if (std::ranges::count(options.agents, name) > 1)
            detail::fail_argument("the agent {} is named twice", detail::excerpt(name));
        const AgentProfile& agent = index->agents[detail::find_agent(*index, name)];
        auto empty = detail::guarded([&] { return detail::empty_world(agent, index); });
        if (!empty) detail::fail_damaged("{}: {}", source->describe(detail::index_file_name), empty.error().message);
        empty->source = source;
        empty->with_collision = options.collision;
        empty->collision_pages = pages;
        if (!states.empty()) {
            empty->sublevels = states.front()->sublevels;
            empty->annotations = states.front()->annotations;
            empty->entities = states.front()->entities;
        }
        states.push_back(std::make_shared<detail::WorldState>(*std::move(empty)));
    }
    return states;
}

}  // namespace

struct World::Impl {
    explicit Impl(detail::AgentStates empty)
        : states(std::move(empty)),
          ids{.entity = states.front()->index->entities.size(),
              .modifier = states.front()->annotations->modifiers.size()},
          published(detail::Access::snapshot(states)) {}

    /// This mutex is held throughout a change, so that changes follow one another. It guards the next three members.
    std::mutex changing;
    detail::AgentStates states;
    /// The loaded sublevels that have no volume, and so no chunk in `states`.
    std::set<std::string> chunkless;
    detail::LastIds ids;
    /// This mutex is held only to copy or swap `published`, so that taking a snapshot never waits for a change.
    std::mutex swapping;
    Snapshot published;

    /// Publishes the change that `plan(draft)` puts together.
    template <class Plan>
    Result<> change(const Plan& plan) {
        return detail::guarded([&] {
            const std::lock_guard one_change(changing);
            detail::Draft draft(states, ids, chunkless);
            plan(draft);
            publish(draft);
        });
    }

    /// The caller holds `changing`.
    void publish(detail::Draft& draft) {
        detail::AgentStates after = draft.finish();
        Snapshot next = detail::Access::snapshot(after);
        chunkless = std::move(draft.chunkless());
        states.swap(after);
        const std::lock_guard lock(swapping);
        std::swap(published, next);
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
            World world(std::make_unique<Impl>(empty_states(source, index, options)));
            detail::unwrap(world.load(first_sublevels(*index, options)));
            for (const auto& state : world.impl_->states) refuse_replaced_collision(*state);
            return world;
        });
    });
}

Result<World> World::create(const AgentProfile& agent, const Annotations& annotations) {
    return detail::guarded([&] {
        detail::validate(annotations);
        const auto index = std::make_shared<detail::Index>(detail::Index{.annotations = annotations});
        index->frame.z_up = agent.walk && agent.walk->z_up;
        return World(std::make_unique<Impl>(detail::AgentStates{
            std::make_shared<detail::WorldState>(detail::empty_world(detail::resolved(agent), index))}));
    });
}

World::World(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

Snapshot World::snapshot() const {
    const std::lock_guard lock(impl_->swapping);
    return impl_->published;
}

Result<> World::load(const std::vector<std::string>& sublevels) {
    return impl_->change([&](detail::Draft& draft) {
        std::set<std::string> names(sublevels.begin(), sublevels.end());
        std::erase_if(names, [&](const std::string& name) { return draft.is_loaded(name); });
        for (const std::string& name : names) detail::load_sublevel(draft, name);
        detail::bring_entities(draft, {names.begin(), names.end()});
    });
}

Result<> World::load_chunk(std::span<const std::byte> chunk, std::span<const std::byte> collision) {
    return impl_->change([&](detail::Draft& draft) {
        const std::string name = detail::load_from_memory(draft, chunk, collision);
        if (!draft.is_loaded(name)) detail::bring_entities(draft, {name});
    });
}

Result<> World::unload(const std::vector<std::string>& sublevels) {
    return impl_->change([&](detail::Draft& draft) {
        for (const std::string& name : sublevels) {
            detail::unload_sublevel(draft, name);
            detail::drop_entities(draft, name);
        }
    });
}

Result<std::vector<std::byte>> World::save() const {
    return detail::guarded([&] {
        const std::lock_guard no_change(impl_->changing);
        return detail::encode_save(detail::state_to_save(*impl_->states.front(), impl_->chunkless, impl_->ids));
    });
}

Result<RestoreReport> World::restore(std::span<const std::byte> saved) {
    return detail::guarded([&] {
        const detail::SavedWorld read = detail::decode_save(saved);
        const std::lock_guard one_change(impl_->changing);
        detail::LastIds ids = read.last_ids;
        detail::Draft draft(impl_->states, ids, impl_->chunkless);
        RestoreReport report = detail::plan_restore(draft, read);
        impl_->publish(draft);
        impl_->ids = ids;
        return report;
    });
}

Result<> World::apply(const std::function<void(Edit&)>& changes) {
    return impl_->change([&](detail::Draft& draft) {
        Edit edit(draft);
        changes(edit);
    });
}

Result<std::vector<std::string>> World::load_set(const std::string& name) const {
    return detail::guarded([&] { return detail::load_set_members(*detail::Access::state(snapshot()).index, name); });
}

}  // namespace nav

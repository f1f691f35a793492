#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nav/edit.h"
#include "nav/file_source.h"
#include "nav/geometry.h"
#include "nav/path_options.h"
#include "nav/profile.h"
#include "nav/result.h"

namespace nav {

namespace detail {
struct WorldState;
struct Access;
}  // namespace detail

/// A world at one moment, as one agent meets it. It never changes, is cheap to copy, and any number of threads may
/// query it without locks. It keeps its data alive, even after the `World` has changed or been destroyed.
class Snapshot {
public:
    [[nodiscard]] const AgentProfile& agent() const;
    /// The names of all the agents that the world was opened for, in that order.
    [[nodiscard]] std::vector<std::string> agents() const;
    /// Returns the same moment as another of those agents meets it. Fails on any other name.
    [[nodiscard]] Result<Snapshot> for_agent(const std::string& name) const;

    /// The names of the loaded sublevels that have volumes, sorted.
    [[nodiscard]] std::vector<std::string> sublevels() const;
    /// The box around the volumes of the loaded sublevels.
    [[nodiscard]] Bounds bounds() const;
    /// Returns the default options with the settings of the manifest's filter applied. Fails on an unknown name.
    [[nodiscard]] Result<PathOptions> filter(const std::string& name) const;

    /// Counts the changes to free space, modifiers and links. Changes that concern only entities leave it as it is.
    /// Revisions compare only within one `World`.
    [[nodiscard]] std::uint64_t revision() const;
    /// The modifiers, links and medium rules, both baked and added. `link_enabled` tells whether a link is enabled now.
    [[nodiscard]] const Annotations& annotations() const;
    [[nodiscard]] Result<bool> link_enabled(const std::string& name) const;

private:
    friend struct detail::Access;
    using States = std::vector<std::shared_ptr<const detail::WorldState>>;

    explicit Snapshot(std::shared_ptr<const detail::WorldState> state, std::shared_ptr<const States> all = {})
        : state_(std::move(state)), all_(std::move(all)) {}

    std::shared_ptr<const detail::WorldState> state_;
    /// This is null when the world has one agent.
    std::shared_ptr<const States> all_;
};

struct OpenOptions {
    /// The name of the agent profile. It may be empty when the world has only one.
    std::string agent{};
    /// The sublevels to load on opening. Unset means all; an empty list means none.
    std::optional<std::vector<std::string>> sublevels{};
    /// A load set of the manifest, to load in place of `sublevels`.
    std::string load_set{};
    /// Whether to use the collision files that are there. Their triangles are read only when a query needs them.
    bool collision = true;
    /// The most bytes of collision triangles to keep in memory, for all sublevels together; 0 means no limit. Those
    /// that were used least recently are dropped, and read again when a query needs them. No answer depends on it.
    std::uint64_t collision_cache = 0;
    /// Several agent profiles to hold in one world, in place of `agent`.
    std::vector<std::string> agents{};
};

/// What `World::restore` did.
struct RestoreReport {
    /// A part of the save that the world's bake has no place for, and that was left out.
    struct Misfit {
        /// A later release may add kinds at the end.
        enum class Kind : std::uint8_t { sublevel, piece, entity, modifier, link };

        Kind kind = Kind::sublevel;
        /// The name or, for an entity or a modifier, the id.
        std::string name{};
        /// One line for people.
        std::string message{};
    };

    /// The list is empty for a save from the same bake.
    std::vector<Misfit> misfits{};
    /// The sublevels that are now loaded, with or without volumes, sorted.
    std::vector<std::string> sublevels{};
};

/// Returns the enumerator's own name.
std::string_view to_string(RestoreReport::Misfit::Kind kind);

/// The navigable space of one or more agent profiles, and its owner. They share all that is loaded, added or switched.
/// Every member may be called from any thread. A change
/// publishes a new snapshot or, when it fails, changes nothing.
class World {
public:
    /// Opens a folder that `navbake` wrote. During a bake, the result is all of the old world or all of the new.
    static Result<World> open(const std::filesystem::path& folder, const OpenOptions& options = {});
    /// Opens the same files from the game's own storage, with the same result. The world and its snapshots keep
    /// `source`, to load sublevels and to read collision triangles.
    static Result<World> open_source(std::shared_ptr<const FileSource> source, const OpenOptions& options = {});
    /// A world with no sublevels, to fill with chunks from `bake_chunk`. It has nothing of a bake's index, such as
    /// entities or filters, so use `open_source` for what `navbake` wrote.
    static Result<World> create(const AgentProfile& agent, const Annotations& annotations = {});

    World(World&& other) noexcept;
    World& operator=(World&& other) noexcept;
    World(const World&) = delete;
    World& operator=(const World&) = delete;
    ~World();

    /// The snapshot is the first agent's. `Snapshot::for_agent` gives the others.
    [[nodiscard]] Snapshot snapshot() const;

    /// Loads sublevels from the world's folder or source, as one change. Those already loaded stay as they are. It
    /// fails if one loaded sublevel would have been baked without another, as variants of one place are.
    Result<> load(const std::vector<std::string>& sublevels);
    /// Loads the bytes of a chunk file and, optionally, of its collision file, in place of any loaded sublevel of the
    /// same name. The bytes are not needed after the call. A world of several agents takes only a replacement with the
    /// same volumes, for the agent that the chunk names.
    Result<> load_chunk(std::span<const std::byte> chunk, std::span<const std::byte> collision = {});
    /// Unloads sublevels, as one change. A name that the world has never known is an error.
    Result<> unload(const std::vector<std::string>& sublevels);

    /// Calls `changes(Edit&)`, publishes all its edits as one snapshot, and returns what it returned. If any edit
    /// fails, nothing changes. `changes` must change this world only through the `Edit`. Only the tiles that the
    /// obstacles touch are rebuilt. All but entities are kept when sublevels are unloaded.
    template <class Changes>
    auto edit(Changes&& changes) -> Result<std::invoke_result_t<Changes&, Edit&>> {
        using Value = std::invoke_result_t<Changes&, Edit&>;
        if constexpr (std::is_void_v<Value>) {
            return apply(std::ref(changes));
        } else {
            std::optional<Value> value;
            const Result<> done = apply([&](Edit& group) { value.emplace(changes(group)); });
            if (!done || !value) return done.error();
            return *std::move(value);
        }
    }

    /// Returns all that has been loaded, added, moved, switched or reserved, as bytes with a version and a checksum. A
    /// chunk from `load_chunk` is saved by its name alone.
    [[nodiscard]] Result<std::vector<std::byte>> save() const;

    /// Puts the world in a saved state, with the same ids, as one change. The save may be from a world with other
    /// agents, or from an earlier bake of the level, whose parts are then matched by name. A damaged save fails with
    /// `ErrorCode::damaged`.
    Result<RestoreReport> restore(std::span<const std::byte> saved);

    /// Returns the sublevels of one of the manifest's load sets, to pass to `load` or `unload`.
    [[nodiscard]] Result<std::vector<std::string>> load_set(const std::string& name) const;

private:
    struct Impl;
    explicit World(std::unique_ptr<Impl> impl);
    Result<> apply(const std::function<void(Edit&)>& changes);

    std::unique_ptr<Impl> impl_;
};

}  // namespace nav

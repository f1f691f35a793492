#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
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

/// A world at one moment. It never changes, is cheap to copy, and any number of threads may query it without locks.
/// It keeps its data alive, even after the `World` has changed or been destroyed.
class Snapshot {
public:
    [[nodiscard]] const AgentProfile& agent() const;
    /// The names of the loaded sublevels that have volumes, sorted.
    [[nodiscard]] std::vector<std::string> sublevels() const;
    /// The box around the volumes of the loaded sublevels.
    [[nodiscard]] Bounds bounds() const;
    /// Returns the default options with the settings of the manifest's filter applied. Fails on an unknown name.
    [[nodiscard]] Result<PathOptions> filter(const std::string& name) const;

    /// Counts the changes to free space and links. Changes that concern only entities leave it as it is.
    /// Revisions compare only within one `World`.
    [[nodiscard]] std::uint64_t revision() const;
    /// The modifiers, links and medium rules as they were authored. `link_enabled` tells whether a link is enabled now.
    [[nodiscard]] const Annotations& annotations() const;
    [[nodiscard]] Result<bool> link_enabled(const std::string& name) const;

private:
    friend struct detail::Access;
    explicit Snapshot(std::shared_ptr<const detail::WorldState> state) : state_(std::move(state)) {}

    std::shared_ptr<const detail::WorldState> state_;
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
};

/// The navigable space of one agent profile, and its owner. Every member may be called from any thread. A change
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

    [[nodiscard]] Snapshot snapshot() const;

    /// Loads sublevels from the world's folder or source, as one change. Those already loaded stay as they are. It
    /// fails if one loaded sublevel would have been baked without another, as variants of one place are.
    Result<> load(const std::vector<std::string>& sublevels);
    /// Loads the bytes of a chunk file and, optionally, of its collision file, in place of any loaded sublevel of the
    /// same name. The bytes are not needed after the call.
    Result<> load_chunk(std::span<const std::byte> chunk, std::span<const std::byte> collision = {});
    /// Unloads sublevels, as one change. A name that the world has never known is an error.
    Result<> unload(const std::vector<std::string>& sublevels);

    /// Calls `changes(Edit&)`, publishes all its edits as one snapshot, and returns what it returned. If any edit
    /// fails, nothing changes. `changes` must change this world only through the `Edit`. Only the tiles that the
    /// obstacles touch are rebuilt. Obstacles, and whether links are enabled, are kept when sublevels are unloaded.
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

    /// Returns the sublevels of one of the manifest's load sets, to pass to `load` or `unload`.
    [[nodiscard]] Result<std::vector<std::string>> load_set(const std::string& name) const;

private:
    struct Impl;
    explicit World(std::unique_ptr<Impl> impl);
    Result<> apply(const std::function<void(Edit&)>& changes);

    std::unique_ptr<Impl> impl_;
};

}  // namespace nav

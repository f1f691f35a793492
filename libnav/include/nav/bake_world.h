#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "nav/geometry.h"
#include "nav/profile.h"
#include "nav/result.h"

// Bakes a whole world into a folder that `World::open` reads, as navbake does. Link `nav::bake` to use it.
//
// Each call blocks until it is done, so an editor makes it on a thread of its own. Calls may run at the same time, in
// one process or in several, and wait for each other where they share a folder. A call that fails, is cancelled or is
// killed leaves the folder's published world as it was. Messages name options by navbake's flags.

namespace nav {

/// The files and folders that a bake depends on. One thread may use it at a time.
class BakeInputs {
public:
    /// Records the present state of a file or folder, which need not exist. A path that is already here is ignored.
    void add(const std::filesystem::path& path);
    /// Returns the paths, sorted, and spelled as they were opened.
    [[nodiscard]] std::vector<std::filesystem::path> paths() const;
    /// Returns whether any path has changed since it was added or last polled. It looks at sizes and times and reads no
    /// contents. To let a save finish, bake at the first `false` that follows a `true`.
    [[nodiscard]] bool poll_changes();

private:
    std::map<std::filesystem::path, std::uint64_t> stamps_;
};

enum class BakeMode : std::uint8_t {
    whole,    ///< Bakes the chunks that are out of date, and publishes the world.
    part,     ///< Bakes the chosen chunks that are out of date, and publishes nothing.
    publish,  ///< Publishes what `part` runs have baked. It fails if a chunk is out of date.
    scan,     ///< Only measures the level files and caches the results, for the `part` runs that follow.
    check,    ///< Reports what is out of date, and writes nothing.
};

/// A later release may add stages at the end.
enum class BakeStage : std::uint8_t {
    scan,  ///< The bake is reading level files, and progress counts them.
    wait,  ///< Another bake is using the folder. Progress counts nothing.
    bake,  ///< The bake is making the chunks that are out of date, and progress counts them.
};

struct BakeProgress {
    BakeStage stage = BakeStage::scan;
    /// Rises from 0 to `total` within a stage. An unfinished chunk counts as a fraction.
    double done = 0;
    std::size_t total = 0;
};

/// No option changes the bytes of a baked file.
struct BakeOptions {
    /// The calling thread counts as one. A small `max_memory` may lower the number.
    unsigned threads = 8;
    BakeMode mode = BakeMode::whole;
    /// Ignores the cache that the folder holds, so that every chunk is out of date.
    bool force = false;
    /// The sublevels that `BakeMode::part` bakes. Empty means all.
    std::vector<std::string> only{};
    /// `BakeMode::part` divides its chunks into `shard_count` shares, at most a million, and bakes the share that has
    /// this number, from 0. Every machine divides them alike.
    std::size_t shard_index = 0;
    std::size_t shard_count = 1;
    /// The bytes that the call may use. It does less at once to stay within them, and fails with
    /// `ErrorCode::limit_exceeded` on a file or chunk that cannot fit alone. Without it, a chunk may take 4 GB.
    std::optional<std::uint64_t> max_memory{};
    /// Called on any of the bake's threads, by one at a time. It must not throw.
    std::function<void(const BakeProgress&)> on_progress{};
    /// Called on the calling thread, in an order that does not depend on `threads`. It must not throw.
    std::function<void(const std::string&)> on_warning{};
    /// Once any thread sets this flag, the call fails with `ErrorCode::cancelled`, unless it has begun to publish. It
    /// first finishes the level files and tiles that are under way, and any wait for another bake.
    const std::atomic<bool>* cancel = nullptr;
    /// Receives each manifest, level file and searched folder before the bake reads it, so it is also of use after a
    /// failure. Leave it alone until the call returns.
    BakeInputs* inputs = nullptr;
};

/// Wall-clock seconds. Stages overlap, so they divide the time that passed by the work that each did.
struct BakeSeconds {
    double import = 0;
    double voxelise = 0;
    double build = 0;
    /// This covers encoding, compressing, writing and publishing.
    double write = 0;
    double total = 0;
};

struct BakeReport {
    struct Sublevel {
        std::string name{};
        std::vector<Bounds> volumes{};
    };

    /// A chunk that is still out of date has no files, and its counts are 0.
    struct Chunk {
        std::string sublevel{};
        std::string agent{};
        /// Whether this call baked the chunk.
        bool rebuilt = false;
        /// Says why the chunk was out of date, for people. It is empty if the chunk was up to date.
        std::string reason{};
        /// A hash of everything that the chunk's bytes depend on, including the release.
        std::uint64_t key = 0;
        /// The files' names within the folder, and their sizes. A voxel map has no collision file.
        std::string file{};
        std::uint64_t bytes = 0;
        std::string collision_file{};
        std::uint64_t collision_bytes = 0;
        /// These three counts are those of `BakedChunk`.
        std::uint64_t triangles = 0;
        std::uint64_t blocked_voxels = 0;
        std::uint64_t dropped_voxels = 0;
        /// These statistics are for display, and may differ between releases.
        std::uint64_t layers = 0;
        std::uint64_t tiles = 0;
        std::uint64_t leaves = 0;
        std::uint64_t boxes = 0;
        std::uint64_t regions = 0;
    };

    /// Whether the folder had already published this very world. It is always false for `BakeMode::part`.
    bool was_up_to_date = false;
    /// Each agent has its voxel size filled in.
    std::vector<AgentProfile> agents{};
    std::vector<Sublevel> sublevels{};
    /// Ordered by sublevel and then by agent. `BakeMode::part` lists only the chosen chunks.
    std::vector<Chunk> chunks{};
    /// The triangles of the level files, counted once for each placement.
    std::uint64_t triangles = 0;
    std::size_t entities = 0;
    std::size_t modifiers = 0;
    std::size_t links = 0;
    std::size_t medium_rules = 0;
    /// For a build system: the index if the call published it, then each chunk's files, whether written or reused.
    std::vector<std::filesystem::path> outputs{};
    std::vector<std::string> warnings{};
    BakeSeconds seconds{};
};

/// World units to add to a volume at the low end and at the high end of each axis.
struct Padding {
    Vec3 low{};
    Vec3 high{};

    [[nodiscard]] Bounds around(const Bounds& box) const { return {box.min - low, box.max + high}; }
};

/// Which geometry of a level file obstructs.
enum class CollisionSource : std::uint8_t {
    meshes,     ///< All that is drawn.
    colliders,  ///< A glTF's static colliders, and the collision meshes that a `CollisionNaming` finds.
    both,       ///< Those, and what is drawn unless it belongs to a moving body or a trigger.
};

/// An engine's rule for the names of collision meshes. They replace the mesh that they are named after.
enum class CollisionNaming : std::uint8_t { none, unreal, godot };

/// A world without a manifest. Each file becomes a sublevel that is named after it.
struct LevelList {
    /// OBJ, glTF or GLB files, or one voxel map.
    std::vector<std::filesystem::path> files{};
    /// Leave the sizes at 0 for a voxel map.
    AgentProfile agent{};
    /// The volume to navigate. Without it, each sublevel's volume is its file's bounding box.
    std::optional<Bounds> bounds{};
    Padding padding{};
    /// Unset means `meshes`, with a warning for each file whose colliders go unused.
    std::optional<CollisionSource> collision_source{};
    CollisionNaming collision_naming = CollisionNaming::none;
};

/// These two functions make `folder` if it is missing, and leave alone the files in it that no bake wrote.
Result<BakeReport> bake_manifest(const std::filesystem::path& manifest, const std::filesystem::path& folder,
                                 const BakeOptions& options = {});
Result<BakeReport> bake_levels(const LevelList& levels, const std::filesystem::path& folder,
                               const BakeOptions& options = {});

/// Removes the published world and all else that bakes wrote in `folder`, and returns the number of files removed. Of
/// the options, it uses only `on_progress`, to report a wait.
Result<std::size_t> clean_baked_folder(const std::filesystem::path& folder, const BakeOptions& options = {});

/// What a level file draws, in the file's own units.
struct LevelSummary {
    std::uint64_t triangles = 0;
    double area = 0;
    Bounds bounds{};
    /// Only a voxel map has this count.
    std::optional<std::uint64_t> blocked_voxels{};
    std::vector<std::string> warnings{};
};

/// Reads each of `files`, and writes nothing. Of the options, it uses only `threads`, `max_memory` and `cancel`.
Result<std::vector<LevelSummary>> inspect_levels(std::span<const std::filesystem::path> files,
                                                 const BakeOptions& options = {});

/// These two functions go by the extension alone: `.toml`, and Moving AI's `.3dmap`.
[[nodiscard]] bool is_manifest(const std::filesystem::path& file);
[[nodiscard]] bool is_voxel_map(const std::filesystem::path& file);

/// Returns the path of the index, the file that a bake replaces to publish a world.
[[nodiscard]] std::filesystem::path baked_index_path(const std::filesystem::path& folder);

/// The width of the narrowest gap that is sure to be open to an agent, wherever the gap lies.
struct OpenGap {
    double any_angle = 0;
    double axis_aligned = 0;
};
[[nodiscard]] OpenGap open_gap(const AgentProfile& agent);

}  // namespace nav

#pragma once

#include <map>
#include <optional>
#include <set>

#include "authoring/bake/listener.h"
#include "authoring/bake/plan/chunk_job.h"
#include "authoring/bake/plan/markers.h"
#include "authoring/bake/scan/level_store.h"

// The steps of `plan_bake`, in the order in which it takes them. Each has a source file of its own.

namespace nav::detail {

/// What planning knows of a sublevel beyond its entry in the index.
struct PlannedSublevel {
    std::vector<Vec3> seeds;
    /// If the sublevel's fitted volume holds no voxel, this says why.
    std::optional<std::string> unfitted;
};

/// Fills in the sublevels and the filter volumes of `index`, which must have its filters. `placements` must be in the
/// order of their sublevels. Throws `Failure`.
std::vector<PlannedSublevel> plan_volumes(const WorldSpec& spec, std::span<const ScannedPlacement> placements,
                                          Index& index);

/// Returns the words with which a message about the sublevel starts.
std::string label_of(const SublevelSpec& sublevel);

/// Returns the spec's modifiers, links and medium rules in their order, with nodes looked up. `index` must have its
/// agents and sublevels. Warns of modifiers that can have no effect. Throws `Failure`.
Annotations plan_annotations(const WorldSpec& spec, std::span<const ScannedPlacement> placements, const Index& index,
                             const BakeListener& listener);

/// Returns the ends of links that may be in a voxel of the volumes.
std::vector<Vec3> link_ends_near(std::span<const Link> links, std::span<const Bounds> volumes, double voxel_size);

/// Returns the entities of the manifest and of marker nodes, with their ids. They are ordered by sublevel; within one,
/// the manifest's come first, and the others by placement and node. `placements` must be in the order of their
/// sublevels. Throws `Failure`.
std::vector<Entity> plan_entities(const WorldSpec& spec, std::span<const ScannedPlacement> placements,
                                  LevelStore& store);

struct PlannedJobs {
    /// Jobs are ordered by sublevel and then by agent.
    std::vector<ChunkJob> jobs;
    /// For each sublevel, whether any chunk is baked against it.
    std::vector<bool> obstructs;
    /// For each sublevel without `occluders`, the others that it is baked against.
    std::map<std::uint32_t, std::set<std::uint32_t>> unlisted_occluders;
};

/// Finds what each chunk is baked against, and notes in `index` the pieces, and which sublevels are incompatible.
/// `index` must have its sublevels and links.
PlannedJobs plan_jobs(const WorldSpec& spec, std::span<const FileScan> scans,
                      std::span<const ScannedPlacement> placements, std::span<const PlannedSublevel> sublevels,
                      Index& index);

}  // namespace nav::detail

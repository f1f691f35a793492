#pragma once

#include <set>
#include <string>
#include <vector>

#include "world/graph/world_state.h"

namespace nav::detail {

struct WorldChange {
    std::vector<std::string> unload;
    /// Each of these chunks replaces any loaded chunk of the same name.
    std::vector<std::shared_ptr<const LoadedChunk>> load;

    // Each of the next five members, if it is set, replaces the world's.
    std::shared_ptr<const Obstacles> obstacles;
    std::shared_ptr<const EntityTable> entities;
    std::shared_ptr<const LiveAnnotations> annotations;
    std::shared_ptr<const AbsentPieces> absent_pieces;
    std::shared_ptr<const BakedIds> baked_ids;
    /// The voxels of the obstacles that are added or removed, or that move to other voxels.
    std::vector<VoxelBox> obstructed;
};

/// Returns a world with nothing loaded. The index's annotations must be valid.
WorldState empty_world(const AgentProfile& agent, std::shared_ptr<const Index> index);

/// Returns the state after a change, which shares all that the change does not touch. Throws `Failure`.
std::shared_ptr<const WorldState> apply_change(const WorldState& before, const WorldChange& change);

/// Throws `Failure` if a loaded sublevel was baked without another, since paths would ignore that geometry.
/// `chunkless` names the loaded sublevels that have no chunk.
void refuse_incompatible(const WorldState& world, const std::set<std::string>& chunkless);

}  // namespace nav::detail

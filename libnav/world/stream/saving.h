#pragma once

#include "world/edit/draft.h"

namespace nav::detail {

/// `chunkless` names the loaded sublevels that have no chunk.
SavedWorld state_to_save(const WorldState& world, const std::set<std::string>& chunkless, const LastIds& ids);

/// Puts into `draft` the change to a saved state. The draft's ids must be the save's. Throws `Failure`.
RestoreReport plan_restore(Draft& draft, const SavedWorld& saved);

}  // namespace nav::detail

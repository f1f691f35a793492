#pragma once

#include <string>

#include "common/json.h"
#include "inspect/barriers.h"
#include "inspect/blockage.h"

namespace nav::tools {

/// An object with `cause` and `blockers`.
Json blockage_json(const detail::Blockage& blockage);
/// For people, to follow "it is": "blocked by 'Door' in hangar.glb (0.2 away)".
std::string describe_blockage(const detail::Blockage& blockage);

/// What is at one end of a path.
struct EndReport {
    /// "free", "blocked", "outside" or "not_loaded".
    std::string state;
    std::vector<std::string> sublevels;
    std::optional<detail::Blockage> blockage;  ///< When blocked.

    [[nodiscard]] Json json() const;
    /// For people, to follow "it is".
    [[nodiscard]] std::string describe() const;
};

EndReport examine_end(const Snapshot& world, const Vec3& point);

/// A clause in lower case, such as "the way needs the ability 'swim'".
std::string describe_barrier(const detail::Barrier& barrier);

}  // namespace nav::tools

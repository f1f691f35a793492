#pragma once

#include <span>
#include <vector>

#include "geometry/lattice.h"
#include "nav/edit.h"

namespace nav::detail {

/// Where modifiers have come or gone in a way that could make a route worse, so that routes can tell if it concerns
/// them.
class AreaHistory {
public:
    struct Entry {
        VoxelBox box;
        /// The first revision that had the change.
        std::uint64_t revision = 0;
        /// The modifier that came and is still there, or 0 for one that went.
        ModifierId arrival = 0;
    };

    void note_arrival(ModifierId id, const Modifier& modifier, const VoxelBox& box, std::uint64_t revision);
    void note_departure(ModifierId id, const Modifier& modifier, const VoxelBox& box, std::uint64_t revision);

    /// Whether a segment, in lattice units, crosses a change that came after `revision`. Only so many departures are
    /// remembered, and the answer for a revision before those is yes.
    [[nodiscard]] bool worsened_since(std::uint64_t revision, const Vec3& a, const Vec3& b) const;

    /// The entries are in order of revision.
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

private:
    std::vector<Entry> entries_;
    std::uint64_t last_forgotten_ = 0;
};

}  // namespace nav::detail

#pragma once

#include <span>
#include <vector>

#include "geometry/lattice.h"
#include "nav/edit.h"

namespace nav::detail {

/// Where modifiers and links have come or gone in a way that could make a route worse, so that routes can tell if it
/// concerns them.
class AreaHistory {
public:
    struct Entry {
        VoxelBox box;
        /// The first revision that had the change.
        std::uint64_t revision = 0;
        /// The modifier that came and is still there, or 0 for any other change.
        ModifierId arrival = 0;
        bool is_link_end = false;
    };

    void note_arrival(ModifierId id, const Modifier& modifier, const VoxelBox& box, std::uint64_t revision);
    void note_departure(ModifierId id, const Modifier& modifier, const VoxelBox& box, std::uint64_t revision);

    /// Notes the end, in lattice units, of a link that may have replaced one with a lower cost or another ability.
    void note_link_end(const Vec3& end, std::uint64_t revision);

    /// Whether a segment, in lattice units, crosses a change that came after `revision`. Only so many departures are
    /// remembered, and the answer for a revision before those is yes. Ask about a link's end with `a` equal to `b`.
    [[nodiscard]] bool worsened_since(std::uint64_t revision, const Vec3& a, const Vec3& b) const;

    /// The entries are in order of revision.
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

private:
    void add_passing(const Entry& entry);

    std::vector<Entry> entries_;
    std::uint64_t last_forgotten_ = 0;
};

}  // namespace nav::detail

#pragma once

#include <span>
#include <vector>

#include <map>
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

        template <class Archive>
        void transfer(Archive& archive) {
            archive(box.lo, box.hi, revision, arrival, is_link_end);
        }
    };

    void note_arrival(ModifierId id, const Modifier& modifier, const VoxelBox& box, std::uint64_t revision);
    void note_departure(ModifierId id, const Modifier& modifier, const VoxelBox& box, std::uint64_t revision);

    /// Notes the end, in lattice units, of a link that may have replaced one with a lower cost or another ability.
    void note_link_end(const Vec3& end, std::uint64_t revision);

    /// Adds, as changes of `revision`, those that `other` has had after its own revision `since`. It first drops the
    /// arrivals of the modifiers that are not `in_place`.
    void catch_up(const AreaHistory& other, std::uint64_t since, std::uint64_t revision,
                  const std::map<ModifierId, VoxelBox>& in_place);

    /// Whether a segment, in lattice units, crosses a change that came after `revision`. Only so many departures are
    /// remembered, and the answer for a revision before those is yes. Ask about a link's end with `a` equal to `b`.
    [[nodiscard]] bool worsened_since(std::uint64_t revision, const Vec3& a, const Vec3& b) const;

    /// The entries are in order of revision.
    [[nodiscard]] std::span<const Entry> entries() const { return entries_; }

    template <class Archive>
    void transfer(Archive& archive) {
        archive(entries_, last_forgotten_);
    }

private:
    void add_passing(const Entry& entry);

    std::vector<Entry> entries_;
    std::uint64_t last_forgotten_ = 0;
};

}  // namespace nav::detail

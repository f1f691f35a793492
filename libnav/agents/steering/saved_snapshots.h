#pragma once

#include <vector>

#include "format/archive.h"
#include "nav/world.h"

namespace nav::detail {

/// Saves and restores the snapshots that a crowd holds. Most are the present one, which the world's own save has. A
/// search under way may hold an earlier one. That is saved whole, and rebuilt from the present one.
class SavedSnapshots {
public:
    /// `archive` must outlive it. Any member may throw `Failure`.
    SavedSnapshots(Archive& archive, const Snapshot& present);

    [[nodiscard]] Snapshot present(const std::string& profile) const;
    /// A restored snapshot that is not the present one has a lower revision than that.
    void transfer(Snapshot& snapshot);

private:
    Archive& archive_;
    Snapshot present_;
    /// Whether the crowd is restored into the very world that it was saved in.
    bool is_same_world_ = true;
    /// The earlier snapshots so far, each once.
    std::vector<Snapshot> earlier_;
};

}  // namespace nav::detail

#pragma once

#include <span>
#include <vector>

#include "voxel/tile.h"

namespace nav::detail {

/// What one of two neighbours shows on the face between them.
struct ContactSide {
    /// The free voxels, in one layer for each area or open box. Each patch of a layer is in one region.
    std::vector<FaceBits> layers;
    std::vector<BoxFace> core;

    /// Takes a face of a tile that has one area.
    void show(const Tile& tile, int face);
};

/// Finds where routes cross the face between two neighbours. It keeps its memory between uses.
///
/// Each connected patch of voxels that are free on both sides needs a portal between core boxes. Neither side knew the
/// other when its core was chosen, so a patch may have none. It then gets a joint: a portal between whichever boxes
/// hold its first voxel.
class Contact {
public:
    struct Portal {
        BoxPair boxes;
        std::uint32_t patch = 0;
    };
    struct Joint {
        int u = 0;
        int v = 0;
        std::uint32_t patch = 0;
    };

    ContactSide low;
    ContactSide high;

    /// Fills `portals` and `joints` from the two sides.
    void find();

    std::vector<Portal> portals;
    std::vector<Joint> joints;

private:
    std::vector<BoxPair> pairs_;
    std::vector<bool> crossed_;
    FacePatches patches_;
};

}  // namespace nav::detail

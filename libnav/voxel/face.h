#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "voxel/portals.h"

namespace nav::detail {

/// One bit for each voxel of a face of a tile. Word v has a bit for each u, with u and v as in `BoxFace`.
using FaceBits = std::array<std::uint64_t, tile_size>;

inline void set_face_bits(const BoxFace& face, FaceBits& bits) {
    for (int v = face.v0; v < face.v1; ++v) bits[v] |= bit_run(face.u0, face.u1);
}

/// Returns the coordinate of a box's face. Faces are numbered 2 * axis, plus 1 for the upper one.
inline int face_plane(const TileBox& box, int face) {
    return face % 2 == 1 ? box.hi[face / 2] : box.lo[face / 2];
}

/// A tile's faces are those of its extent, since another sublevel may begin there.
inline bool touches_face(const TileBox& box, const TileBox& extent, int face) {
    return face_plane(box, face) == face_plane(extent, face);
}

/// Returns the voxel that is at (u, v) on a face, at the coordinate `depth` along the face's axis.
inline Voxel voxel_on_face(int face, int depth, int u, int v) {
    return face / 2 == 0 ? Voxel{depth, u, v} : (face / 2 == 1 ? Voxel{u, depth, v} : Voxel{u, v, depth});
}

/// The connected patches of a face's set bits, numbered in the order of their first bits. It keeps its memory between
/// uses.
class FacePatches {
public:
    static constexpr std::uint32_t none = 0xFFFFFFFF;

    void find(const FaceBits& bits);

    [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(starts_.size()); }
    /// Returns the patch that holds a bit, or `none`.
    [[nodiscard]] std::uint32_t patch_at(int u, int v) const;
    /// Returns the u and v of a patch's first bit.
    [[nodiscard]] std::array<int, 2> start_of(std::uint32_t patch) const { return starts_[patch]; }

private:
    /// Consecutive set bits of one word.
    struct Run {
        std::uint64_t bits;
        std::uint32_t patch;
    };

    std::uint32_t root_of(std::uint32_t run);

    std::vector<Run> runs_;
    std::array<std::uint32_t, tile_size + 1> first_run_{};
    std::vector<std::array<int, 2>> starts_;
};

}  // namespace nav::detail

#include "voxel/contact.h"

namespace nav::detail {

void ContactSide::show(const Tile& tile, int face) {
    layers.assign(1, tile.free_on_face(face));
    core.clear();
    for (std::uint32_t box = 0; box < tile.core_count(); ++box) {
        if (touches_face(tile.core[box], tile.extent, face)) core.push_back(BoxFace::of(tile.core[box], face / 2, box));
    }
}

void Contact::find() {
    portals.clear();
    joints.clear();
    pairs_.clear();
    match_faces(low.core, high.core, pairs_);
    std::uint32_t first_patch = 0;
    for (const FaceBits& below : low.layers) {
        for (const FaceBits& above : high.layers) {
            FaceBits both{};
            std::uint64_t any = 0;
            for (int v = 0; v < tile_size; ++v) any |= both[v] = below[v] & above[v];
            if (any == 0) continue;
            patches_.find(both);
            crossed_.assign(patches_.count(), false);
            for (const BoxPair& pair : pairs_) {
                const BoxFace& a = low.core[pair.low];
                const BoxFace& b = high.core[pair.high];
                const std::uint32_t patch = patches_.patch_at(std::max(a.u0, b.u0), std::max(a.v0, b.v0));
                if (patch == FacePatches::none) continue;
                crossed_[patch] = true;
                portals.push_back({{a.box, b.box}, first_patch + patch});
            }
            for (std::uint32_t patch = 0; patch < patches_.count(); ++patch) {
                const auto [u, v] = patches_.start_of(patch);
                if (!crossed_[patch]) joints.push_back({u, v, first_patch + patch});
            }
            first_patch += patches_.count();
        }
    }
}

}  // namespace nav::detail

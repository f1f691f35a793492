#pragma once

#include <cstdint>
#include <vector>

#include "authoring/import/scene.h"

namespace nav::detail {

/// Gives meshes their own vertices out of a list that they share, in time proportional to each mesh alone.
class VertexPicker {
public:
    /// Renumbers the mesh's corners, which are all below `shared_count`, and fetches each one once with `position`.
    template <class Position>
    void pick(Mesh& mesh, std::size_t shared_count, const Position& position) {
        if (slots_.size() < shared_count) slots_.resize(shared_count, unpicked);
        for (auto& corners : mesh.triangles) {
            for (std::uint32_t& corner : corners) {
                if (slots_[corner] == unpicked) {
                    slots_[corner] = static_cast<std::uint32_t>(picked_.size());
                    picked_.push_back(corner);
                }
                corner = slots_[corner];
            }
        }
        mesh.vertices.reserve(picked_.size());
        for (const std::uint32_t shared : picked_) {
            mesh.vertices.push_back(position(shared));
            slots_[shared] = unpicked;
        }
        picked_.clear();
    }

private:
    static constexpr std::uint32_t unpicked = UINT32_MAX;

    std::vector<std::uint32_t> slots_;
    std::vector<std::uint32_t> picked_;
};

}  // namespace nav::detail

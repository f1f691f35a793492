#pragma once

#include <span>
#include <string>
#include <vector>

#include "nav/profile.h"
#include "nav/travel.h"
#include "world/graph/cell.h"

namespace nav::detail {

/// The combined effect of the modifiers that cover a voxel. `cost` is the cost multiplier.
struct Area {
    double cost = 1;
    /// Positions in the map's `mediums` and `names`.
    std::uint32_t medium = 0;
    std::vector<std::uint32_t> names;
    /// Areas that differ only in cost share this number. A traveller that may enter one of them may enter all.
    std::uint32_t kind = 0;
};

/// A world's modifiers, as disjoint boxes of the lattice with one area each. All other space has area 0: plain air.
class AreaMap {
public:
    struct Piece {
        VoxelBox box;
        AreaId area = 0;
    };

    /// The modifiers must be valid. Throws `Failure` when they are too many, or overlap too much.
    /// An area or a medium that `earlier` has keeps its number, and a number that no area has stands for plain air.
    AreaMap(std::span<const Modifier> modifiers, const AgentProfile& agent, bool z_up,
            const AreaMap* earlier = nullptr);

    [[nodiscard]] bool plain() const { return pieces_.empty() && !has_ground_layer(); }
    /// A walker that also flies or swims has its ground as a layer of voxels within the air, which no piece shows.
    [[nodiscard]] bool has_ground_layer() const { return !on_ground_.empty(); }
    /// Returns the area that the ground's voxels have where other voxels have `area`.
    [[nodiscard]] AreaId on_ground(AreaId area) const { return on_ground_.empty() ? area : on_ground_[area]; }
    static constexpr std::uint32_t ground_layer_medium = 1;
    [[nodiscard]] std::span<const Area> areas() const { return areas_; }
    const Area& operator[](AreaId area) const { return areas_[area]; }
    /// The names of the mediums. The first is air or, for an agent that keeps to the ground, ground.
    [[nodiscard]] const std::vector<std::string>& mediums() const { return mediums_; }
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
    [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }

    /// The voxels of each modifier, in order.
    [[nodiscard]] std::span<const VoxelBox> volumes() const { return volumes_; }

    [[nodiscard]] AreaId area_at(const Voxel& voxel) const;
    /// Returns the pieces of `node`, given those of `volumes` that overlap it. Unlike the map's own pieces, they are
    /// cut the same way whatever modifiers there are elsewhere.
    [[nodiscard]] std::vector<Piece> pieces_within(const VoxelBox& node, std::vector<VoxelBox> volumes) const;

    /// Calls `visit(piece)` for each piece whose box passes `test`. If a box passes, any box around it must pass too.
    template <class Test, class Visit>
    void find(const Test& test, const Visit& visit) const {
        find_among(0, pieces_.size(), test, visit);
    }

    [[nodiscard]] std::size_t heap_bytes() const;

private:
    AreaId modified(AreaId area, const Modifier& modifier);
    void add_ground_areas();
    void renumber(const AreaMap* earlier);
    void build_tree(std::size_t first, std::size_t end);

    template <class Test, class Visit>
    void find_among(std::size_t first, std::size_t end, const Test& test, const Visit& visit) const {
        const std::size_t middle = (first + end) / 2;
        if (first == end || !test(hulls_[middle])) return;
        find_among(first, middle, test, visit);
        if (end - first == 1 || test(pieces_[middle].box)) visit(pieces_[middle]);
        find_among(middle + 1, end, test, visit);
    }

    std::vector<Area> areas_;
    std::vector<AreaId> on_ground_;
    std::vector<std::string> mediums_;
    std::vector<std::string> names_;
    /// The pieces form an implicit tree: the middle piece of a range is its root, and the hull at the same position
    /// encloses the range.
    std::vector<Piece> pieces_;
    std::vector<VoxelBox> hulls_;
    std::vector<VoxelBox> volumes_;
};

/// Returns the voxels that a modifier changes for an agent.
VoxelBox voxels_of(const Modifier& modifier, const AgentProfile& agent, bool z_up);

/// Cuts boxes at the borders of the disjoint `pieces`, and gives each part its area. Both use the same coordinates.
std::vector<AreaMap::Piece> split_by_area(std::span<const VoxelBox> boxes, std::span<const AreaMap::Piece> pieces);

}  // namespace nav::detail

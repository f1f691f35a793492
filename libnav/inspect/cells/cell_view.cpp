#include <utility>

#include "base/failure.h"
#include "base/message.h"
#include "inspect/cells/layer_boxes.h"
#include "inspect/cells/outer_faces.h"
#include "nav/cells.h"
#include "world/graph/ground/ground.h"

namespace nav {

struct CellView::Impl {
    Snapshot snapshot;
    const detail::WorldState& world = detail::Access::state(snapshot);
    const detail::Components& components = world.numbering();
    std::vector<SpaceArea> areas;
    /// The voxels of the loaded volumes as disjoint boxes, in order of sublevel.
    std::vector<detail::VoxelBox> space;
    /// Each sublevel's first box in `space`, then the number of boxes.
    std::vector<std::size_t> first_box{0};

    explicit Impl(Snapshot viewed) : snapshot(std::move(viewed)) {
        for (const detail::Area& area : world.areas->areas()) add_area(area);
        for (const auto& loaded : world.chunks) add_space(loaded->chunk.coverage);
    }

    void add_area(const detail::Area& area) {
        const std::string& medium = world.areas->mediums()[area.medium];
        SpaceArea& added =
            areas.emplace_back(SpaceArea{medium, {}, area.cost, medium, detail::is_afoot(world, area.medium)});
        for (const std::uint32_t name : area.names) {
            added.label += ", " + added.names.emplace_back(world.areas->names()[name]);
        }
        if (area.cost != 1) added.label += fmt::format(", cost {}", area.cost);
    }

    void add_space(std::vector<detail::VoxelBox> coverage) {
        const detail::VoxelBox hull = detail::hull_of(coverage);
        for (const detail::VoxelBox& taken : space) {
            if (!taken.overlaps(hull)) continue;
            for (const detail::VoxelBox& box : std::exchange(coverage, {})) detail::subtract(box, taken, coverage);
        }
        space.insert(space.end(), coverage.begin(), coverage.end());
        first_box.push_back(space.size());
    }

    [[nodiscard]] std::span<const detail::VoxelBox> space_of(const std::string& sublevel) const {
        if (sublevel.empty()) return space;
        const detail::LoadedChunk* loaded = world.loaded(sublevel);
        if (loaded == nullptr)
            detail::fail(ErrorCode::unknown_name, "no sublevel {} is loaded", detail::excerpt(sublevel));
        std::size_t at = 0;
        for (auto chunk = world.chunks.begin(); (*chunk).get() != loaded; ++chunk) ++at;
        return std::span(space).subspan(first_box[at], first_box[at + 1] - first_box[at]);
    }

    [[nodiscard]] detail::VoxelBox window_of(const std::optional<Bounds>& within) const {
        const detail::VoxelBox all = detail::VoxelBox::cube(detail::root_origin, 1 << detail::root_shift);
        if (!within) return all;
        return within->empty() ? detail::VoxelBox() : all.clipped(detail::voxels_in(*within, world.agent.voxel_size));
    }

    [[nodiscard]] Bounds in_world(const detail::VoxelBox& box) const {
        return {detail::corner_of(box.lo) * world.agent.voxel_size, detail::corner_of(box.hi) * world.agent.voxel_size};
    }

    [[nodiscard]] SpaceBox describe(const detail::LayerBox& box) const {
        if (box.slot == detail::no_slot) return {in_world(box.voxels), box.layer};
        return {in_world(box.voxels), box.layer, components.region_number(box.slot, box.region),
                components.of(box.slot, box.region), world.cells[box.slot].area_of_region(box.region)};
    }

    void visit_boxes(const SpaceOptions& options, const std::function<void(const detail::LayerBox&)>& visit) const {
        if (options.layer < 0 || options.layer > SpaceOptions::max_layer) {
            detail::fail_argument("the layer must be from 0 to {}", SpaceOptions::max_layer);
        }
        const std::span<const detail::VoxelBox> pieces = space_of(options.sublevel);
        const detail::VoxelBox window = window_of(options.within);
        if (options.kind == SpaceKind::ground) {
            const auto visit_ground = [&](const detail::LayerBox& box) {
                if (areas[world.cells[box.slot].area_of_region(box.region)].afoot) visit(box);
            };
            // The band is a few voxels thick, so no coarser node is wholly within it.
            return detail::for_each_layer_box({world.cells, false, 0, window, visit_ground}, pieces);
        }
        if (options.kind != SpaceKind::search_boxes) {
            const bool blocked = options.kind == SpaceKind::blocked;
            return detail::for_each_layer_box({world.cells, blocked, options.layer, window, visit}, pieces);
        }
        for (const detail::VoxelBox& piece : pieces) {
            world.cells.for_each_in(piece.clipped(window), [&](detail::Slot slot) {
                const detail::Cell& cell = world.cells[slot];
                for (std::uint32_t i = 0; i < cell.box_count(); ++i) {
                    // A search box is not cut between sublevels, so it goes with its lowest corner in the window.
                    const detail::VoxelBox seen = cell.box(i).clipped(window);
                    if (!seen.empty() && piece.contains(seen.lo)) visit({cell.box(i), 0, slot, cell.region_of(i)});
                }
            });
        }
    }
};

CellView::CellView(const Snapshot& world) : impl_(std::make_shared<const Impl>(world)) {}

const std::vector<SpaceArea>& CellView::areas() const {
    return impl_->areas;
}

Bounds CellView::voxels_in(const Bounds& bounds) const {
    const detail::VoxelBox voxels = impl_->window_of(bounds);
    return voxels.empty() ? Bounds() : impl_->in_world(voxels);
}

void CellView::for_each_cell(const Bounds& within, const std::function<void(const OctreeCell&)>& visit) const {
    const detail::VoxelBox window = impl_->window_of(within);
    detail::VoxelBox last;
    impl_->world.cells.for_each_in(window, [&](detail::Slot slot) {
        const detail::Cell& cell = impl_->world.cells[slot];
        if (std::exchange(last, cell.node()) == cell.node() || !last.overlaps(window)) return;
        visit({impl_->in_world(last), !cell.tile && !cell.shares_node});
    });
}

Result<> CellView::for_each_box(const SpaceOptions& options, const std::function<void(const SpaceBox&)>& visit) const {
    return detail::guarded(
        [&] { impl_->visit_boxes(options, [&](const detail::LayerBox& box) { visit(impl_->describe(box)); }); });
}

Result<> CellView::for_each_face(const SpaceOptions& options, const std::function<void(const SpaceFace&)>& visit,
                                 const std::function<std::uint32_t(const SpaceBox&)>& material_of) const {
    return detail::guarded([&] {
        std::vector<detail::PaintedBox> boxes;
        impl_->visit_boxes(options, [&](const detail::LayerBox& box) {
            boxes.push_back({box.voxels, material_of ? material_of(impl_->describe(box)) : 0});
        });
        detail::for_each_outer_face(boxes, impl_->world.agent.voxel_size, visit);
    });
}

}  // namespace nav

#include "navquery/status_text.h"

#include <fmt/core.h>

#include "common/format.h"
#include "common/text.h"
#include "query/graph/ends.h"
#include "query/graph/forced_filter.h"

namespace nav::tools {
namespace {

/// Says so when a filter forced at `start` decides a setting, whatever the flags say.
std::optional<std::string> describe_forced(const Snapshot& world, const Vec3& start, std::string_view setting) {
    const detail::Filter* filter = detail::filter_forced_at(detail::Access::state(world), start);
    if (filter == nullptr) return std::nullopt;
    for (const detail::Filter::Value& entry : filter->values) {
        if (entry.setting->name != setting) continue;
        return fmt::format("the forced filter '{}' sets {} to {}", filter->name, setting, entry.value);
    }
    return std::nullopt;
}

}  // namespace

std::string describe_absence(PathStatus status, const Snapshot& world, std::string_view subject) {
    if (status == PathStatus::not_loaded) return fmt::format("{} is in a sublevel that is not loaded", subject);
    if (world.bounds().empty()) return fmt::format("{} is in no volume", subject);
    return fmt::format("{} is in no volume; the loaded ones lie between {} and {}", subject,
                       format_point(world.bounds().min), format_point(world.bounds().max));
}

std::string describe_blocked_end(const Snapshot& world, std::string_view subject, const Vec3& point, const Vec3& start,
                                 std::optional<double> snap) {
    const detail::WorldState& state = detail::Access::state(world);
    const double voxel_size = state.agent.voxel_size;
    const Vec3 centre = (detail::corner_of(detail::voxel_at(point / voxel_size)) + Vec3{0.5, 0.5, 0.5}) * voxel_size;
    std::string_view cause = detail::whereabouts(state, centre) == detail::Whereabouts::loaded
                                 ? "is too near geometry"
                                 : "is at the edge of a volume, in a voxel whose centre is outside it";
    const auto blocks = [&](const detail::PlacedObstacle& obstacle) {
        return obstacle.blocks_any(detail::VoxelBox::cube(detail::voxel_at(point / voxel_size), 1));
    };
    if (std::ranges::any_of(*state.obstacles, blocks)) cause = "is too near an obstacle";
    if (detail::locate(state, point)) cause = "is in a medium or an area where the traveller may not start";
    if (const auto forced = describe_forced(world, start, "snap")) {
        return fmt::format("{} {}; move it, since {}", subject, cause, *forced);
    }
    const double reach = 2 * state.agent.keep_out() + 3 * voxel_size;
    const bool lacks_triangles = std::ranges::any_of(state.chunks, [&](const auto& loaded) {
        return !loaded->collision && std::ranges::any_of(loaded->chunk.volumes, [&](const Bounds& volume) {
            return volume.grown(reach).contains(point);
        });
    });
    return fmt::format("{} {}; {}", subject, cause,
                       !snap && lacks_triangles
                           ? "snapping is off without a collision file, so move it or give --snap DISTANCE"
                           : "move it, or let it move further with --snap DISTANCE");
}

std::optional<std::string> describe_forbidden(const Snapshot& world, const Vec3& point, const Traveller& traveller,
                                              bool is_start) {
    const detail::WorldState& state = detail::Access::state(world);
    const auto place = detail::locate(state, point);
    if (!place) return std::nullopt;
    const detail::Area& area = (*state.areas)[state.area_of(place->box)];
    for (const std::uint32_t number : area.names) {
        const std::string& name = state.areas->names()[number];
        if (std::ranges::count(traveller.exclude_areas, name) > 0) return "in the excluded area " + excerpt(name);
    }
    const std::string& medium = state.areas->mediums()[area.medium];
    if (medium == traveller.medium) return std::nullopt;
    if (is_start && !traveller.medium.empty()) {
        return fmt::format("in {}, and not in the start medium {}", excerpt(medium), excerpt(traveller.medium));
    }
    if (traveller.mediums.empty() || std::ranges::count(traveller.mediums, medium) > 0) return std::nullopt;
    return fmt::format("in {}, which is not one of the traveller's mediums", excerpt(medium));
}

PathOptions options_at(const Snapshot& world, const Vec3& start, PathOptions options) {
    const detail::Filter* forced = detail::filter_forced_at(detail::Access::state(world), start);
    if (forced != nullptr) forced->apply_to(options);
    return options;
}

std::string describe_over_budget(const Snapshot& world, const Vec3& start) {
    return fmt::format("the search ran out of work before it reached the goal; {}{}",
                       describe_forced(world, start, "budget").value_or("raise --budget"),
                       describe_forced(world, start, "partial") ? "" : "; --partial gives the best path so far");
}

std::string describe_unreachable(const Snapshot& world) {
    const detail::WorldState& state = detail::Access::state(world);
    const auto unloaded = std::ranges::count_if(state.index->sublevels, [&](const detail::IndexedSublevel& sublevel) {
        return !sublevel.volumes.empty() && state.loaded(sublevel.name) == nullptr;
    });
    const bool plain = state.areas->plain() && state.index->annotations.links.empty();
    return fmt::format("{} joins the start and the goal{}; 'navquery explain' says why",
                       plain ? "no free space" : "no way that the traveller may take",
                       unloaded == 0 ? "" : fmt::format(", with {} not loaded", format_count(unloaded, "sublevel")));
}

}  // namespace nav::tools

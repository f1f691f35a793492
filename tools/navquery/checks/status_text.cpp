#include "navquery/checks/status_text.h"

#include <fmt/format.h>

#include <cmath>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/format.h"
#include "nav/named_options.h"

namespace nav::tools {
namespace {

/// Says that a filter forced at `start` decides a numeric setting, when one does.
std::optional<std::string> describe_forced(const Snapshot& world, const Vec3& start, const std::string& setting) {
    const auto filter = filter_at(world, start);
    if (!filter || !filter->values.contains(setting)) return std::nullopt;
    return fmt::format("the forced filter '{}' sets {} to {}", filter->name, setting,
                       std::get<double>(filter->values.at(setting)));
}

std::string describe_blockers(const Blockage& blockage, bool with_distances) {
    constexpr std::size_t most_named = 5;
    std::vector<std::string> names;
    for (const auto& [file, node, away, piece] : blockage.blockers) {
        if (names.size() == most_named) {
            names.push_back(fmt::format("and {} more", blockage.blockers.size() - most_named));
            break;
        }
        std::vector<std::string> notes;
        if (!piece.empty()) notes.push_back("the piece " + excerpt(piece));
        if (with_distances) notes.push_back(fmt::format("{:.4g} away", away));
        names.push_back(fmt::format("{}{}{}", node.empty() ? "" : "'" + node + "' in ",
                                    file.empty() ? "geometry" : file,
                                    notes.empty() ? "" : " (" + join(notes, ", ") + ")"));
    }
    return join(names);
}

/// Keeps two digits, and rounds down so that the advice still holds.
double advised_voxel_size(double largest) {
    double unit = 1;
    while (largest / unit >= 100) unit *= 10;
    while (largest / unit < 10) unit /= 10;
    return std::floor(largest / unit + 1e-3) * unit;
}

/// Describes one of a walker's causes.
std::string describe_limit(const Blockage& blockage) {
    using Cause = Blockage::Cause;
    if (!blockage.measurement) return "at the edge of the ground, or just off it";
    const auto& [measured, limit, at, voxel_size] = *blockage.measurement;
    if (!measured) return "not on the ground: there is none below it";
    if (blockage.cause == Cause::no_ground)
        return fmt::format("not on the ground: that is {:.4g} below it, and the step is {:.4g}", *measured, limit);

    const std::string place =
        fmt::format("at {:.7g},{:.7g},{:.7g}, by {}", at.x, at.y, at.z, describe_blockers(blockage, false));
    if (voxel_size) {
        return fmt::format("too narrow for the voxels {}: it is {:.4g} wide{}, so a voxel size of {:.2g} would open it",
                           place, *measured, limit > 0 ? fmt::format(" and the body needs {:.4g}", limit) : "",
                           advised_voxel_size(*voxel_size));
    }
    const auto sentence = [&, value = *measured, most = limit](std::string_view fault, std::string_view subject,
                                                               std::string_view unit, std::string_view bound) {
        return fmt::format("{} {}: {} {:.4g}{}, and {} {:.4g}", fault, place, subject, value, unit, bound, most);
    };
    switch (blockage.cause) {
        case Cause::too_steep:
            return sentence("too steep", "the slope is", " degrees", "the limit is");
        case Cause::too_low:
            return sentence("too low", "the headroom is", "", "the body needs");
        case Cause::too_narrow:
            return sentence("too narrow", "it is", " wide", "the body needs more than");
        case Cause::step_too_high:
            return sentence("too high a step", "it is", " high", "the limit is");
        case Cause::drop_too_deep:
            return sentence("too deep a drop", "it is", " deep", "the limit is");
        default:
            return sentence("too wide a gap", "it is", " wide", "the longest jump is");
    }
}

std::string blocked_end_cause(const PointReport& end) {
    if (!end.blockage) return "is in a medium or an area where the traveller may not start";
    if (end.blockage->by_obstacle) return "is too near an obstacle";
    const Blockage::Cause cause = end.blockage->cause;
    if (cause > Blockage::Cause::unknown) return "is " + describe_limit(*end.blockage);
    return cause == Blockage::Cause::outside || cause == Blockage::Cause::not_loaded
               ? "is at the edge of a volume, in a voxel whose centre is outside it"
               : "is too near geometry";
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
    // The query may not have read the collision triangles, so damage to them must not turn its answer into an error.
    const Result<PointReport> examined = explain_point(world, point);
    const PointReport end = examined ? *examined : PointReport{.blockage = Blockage()};
    const std::string cause = blocked_end_cause(end);
    if (const auto forced = describe_forced(world, start, "snap")) {
        return fmt::format("{} {}; move it, since {}", subject, cause, *forced);
    }
    return fmt::format("{} {}; {}", subject, cause,
                       !snap && end.lacks_collision
                           ? "snapping is off without a collision file, so move it or give --snap DISTANCE"
                           : "move it, or let it move further with --snap DISTANCE");
}

std::string describe_over_budget(const Snapshot& world, const Vec3& start) {
    const auto filter = filter_at(world, start);
    return fmt::format("the search ran out of work before it reached the goal; {}{}",
                       describe_forced(world, start, "budget").value_or("raise --budget"),
                       filter && filter->values.contains("partial") ? "" : "; --partial gives the best path so far");
}

std::string describe_unreachable(const Snapshot& world) {
    const std::vector<std::string> loaded = world.sublevels();
    const auto unloaded = std::ranges::count_if(contents_of(world).sublevels, [&](const auto& sublevel) {
        return !sublevel.volumes.empty() && !std::ranges::binary_search(loaded, sublevel.name);
    });
    const bool plain = world.annotations().modifiers.empty() && world.annotations().links.empty();
    return fmt::format("{} joins the start and the goal{}; 'navquery explain' says why",
                       plain ? "no free space" : "no way that the traveller may take",
                       unloaded == 0 ? "" : fmt::format(", with {} not loaded", format_count(unloaded, "sublevel")));
}

std::string describe_path_failure(PathStatus status, const Snapshot& world, const Vec3& from, const Vec3& to,
                                  std::optional<double> snap) {
    switch (status) {
        case PathStatus::found:
        case PathStatus::cancelled:
        case PathStatus::partial:
            break;
        case PathStatus::unreachable:
            return describe_unreachable(world);
        case PathStatus::start_blocked:
            return describe_blocked_end(world, "the start", from, from, snap);
        case PathStatus::goal_blocked:
            return describe_blocked_end(world, "the goal", to, from, snap);
        case PathStatus::outside:
        case PathStatus::not_loaded:
            return describe_absence(status, world, "an end");
        case PathStatus::unflyable:
            return "free space joins the ends, but no flight within the body's limits was found";
        case PathStatus::over_budget:
            return describe_over_budget(world, from);
    }
    return {};
}

std::string describe_blockage(const Blockage& blockage) {
    switch (blockage.cause) {
        case Blockage::Cause::geometry:
            break;
        case Blockage::Cause::obstacle:
            return "blocked by an obstacle";
        case Blockage::Cause::not_loaded:
            return "in a sublevel that is not loaded";
        case Blockage::Cause::outside:
            return "in a voxel whose centre no volume holds";
        case Blockage::Cause::unseeded:
            return "in space that was dropped because no seed reaches it";
        case Blockage::Cause::unknown:
            return "blocked, with no collision triangles to say by what";
        default:
            return describe_limit(blockage);
    }
    return "blocked by " + describe_blockers(blockage, true);
}

std::string describe_point(const PointReport& point) {
    if (point.blockage) return describe_blockage(*point.blockage);
    if (point.state == PointReport::State::free) return "free";
    if (point.state == PointReport::State::outside) return "in no volume";
    return "in a sublevel that is not loaded: " + join(point.sublevels);
}

std::string describe_restriction(const Restriction& restriction, const Traveller& traveller) {
    const std::string name = excerpt(restriction.name);
    if (restriction.kind == Restriction::Kind::area) return "in the excluded area " + name;
    if (restriction.kind == Restriction::Kind::start_medium) {
        return fmt::format("in {}, and not in the start medium {}", name, excerpt(traveller.medium));
    }
    return fmt::format("in {}, which is not one of the traveller's mediums", name);
}

std::string describe_barrier(const Barrier& barrier) {
    using Kind = Barrier::Kind;
    const std::string name = excerpt(barrier.name);
    switch (barrier.kind) {
        case Kind::no_rule:
            return fmt::format("no rule leads from {}", barrier.name);
        case Kind::one_way:
            return fmt::format("the link {} leads only the other way", name);
        case Kind::obstacle:
            return fmt::format("obstacle {} is in the way", barrier.name);
        case Kind::entity:
            return fmt::format("entity {} is in the way", barrier.name);
        case Kind::link_off:
            return fmt::format("the link {} is switched off", name);
        case Kind::area:
            return fmt::format("the way leads through the excluded area {}", name);
        case Kind::medium:
            return fmt::format("the way leads through {}, which is not one of the traveller's mediums", name);
        case Kind::piece:
            return fmt::format("the piece {} is in the way", name);
        case Kind::piece_off:
            return fmt::format("the piece {} is switched off", name);
        case Kind::ability:
            break;
    }
    return fmt::format("the way needs the ability {}", name);
}

PathOptions options_at(const Snapshot& world, const Vec3& start, const PathOptions& options) {
    const auto filter = filter_at(world, start);
    return filter ? unwrap(apply_path_options(options, filter->values)) : options;
}

}  // namespace nav::tools

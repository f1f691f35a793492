#include "navquery/blockage_report.h"

#include <fmt/core.h>

#include "common/format.h"
#include "common/text.h"
#include "query/graph/ends.h"

namespace nav::tools {

Json blockage_json(const detail::Blockage& blockage) {
    const auto known = [](const std::string& name) { return name.empty() ? Json() : Json(name); };
    Json::Array blockers;
    for (const auto& [source, away] : blockage.blockers) {
        blockers.emplace_back(
            Json::Object{{"file", known(source.file)}, {"node", known(source.part)}, {"distance", away}});
    }
    return Json::Object{{"cause", to_string(blockage.cause)}, {"blockers", blockers}};
}

std::string describe_blockage(const detail::Blockage& blockage) {
    switch (blockage.cause) {
        case detail::Cause::geometry:
            break;
        case detail::Cause::obstacle:
            return "blocked by an obstacle";
        case detail::Cause::not_loaded:
            return "in a sublevel that is not loaded";
        case detail::Cause::outside:
            return "in a voxel whose centre no volume holds";
        case detail::Cause::unseeded:
            return "in space that was dropped because no seed reaches it";
        case detail::Cause::unknown:
            return "blocked, with no collision triangles to say by what";
    }
    constexpr std::size_t most_named = 5;
    std::vector<std::string> names;
    for (const auto& [source, away] : blockage.blockers) {
        if (names.size() == most_named) {
            names.push_back(fmt::format("and {} more", blockage.blockers.size() - most_named));
            break;
        }
        names.push_back(fmt::format("{}{} ({:.4g} away)", source.part.empty() ? "" : "'" + source.part + "' in ",
                                    source.file.empty() ? "geometry" : source.file, away));
    }
    return "blocked by " + join(names);
}

Json EndReport::json() const {
    Json json = blockage ? blockage_json(*blockage) : Json::Object{{"cause", Json()}, {"blockers", Json::Array()}};
    json.set("state", state);
    json.set("sublevels", sublevels);
    return json;
}

std::string EndReport::describe() const {
    if (blockage) return describe_blockage(*blockage);
    if (state == "outside") return "in no volume";
    return state == "free" ? "free" : "in a sublevel that is not loaded: " + join(sublevels);
}

EndReport examine_end(const Snapshot& world, const Vec3& point) {
    const detail::WorldState& state = detail::Access::state(world);
    EndReport report{"free", detail::sublevels_at(state, point)};
    if (detail::locate(state, point)) return report;
    if (const auto where = detail::whereabouts(state, point); where != detail::Whereabouts::loaded) {
        report.state = where == detail::Whereabouts::outside ? "outside" : "not_loaded";
        return report;
    }
    const detail::Voxel voxel = detail::voxel_at(point / state.agent.voxel_size);
    report.state = "blocked";
    report.blockage = detail::find_blockage(state, {&voxel, 1}, point);
    return report;
}

std::string describe_barrier(const detail::Barrier& barrier) {
    using Kind = detail::Barrier::Kind;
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
        case Kind::ability:
            break;
    }
    return fmt::format("the way needs the ability {}", name);
}

}  // namespace nav::tools

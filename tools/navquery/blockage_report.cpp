#include "navquery/blockage_report.h"

#include <fmt/core.h>

#include "common/format.h"
#include "common/text.h"

namespace nav::tools {

Json blockage_json(const Blockage& blockage) {
    const auto known = [](const std::string& name) { return name.empty() ? Json() : Json(name); };
    Json::Array blockers;
    for (const auto& [file, node, away] : blockage.blockers) {
        blockers.emplace_back(Json::Object{{"file", known(file)}, {"node", known(node)}, {"distance", away}});
    }
    return Json::Object{{"cause", to_string(blockage.cause)}, {"blockers", blockers}};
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
    }
    constexpr std::size_t most_named = 5;
    std::vector<std::string> names;
    for (const auto& [file, node, away] : blockage.blockers) {
        if (names.size() == most_named) {
            names.push_back(fmt::format("and {} more", blockage.blockers.size() - most_named));
            break;
        }
        names.push_back(fmt::format("{}{} ({:.4g} away)", node.empty() ? "" : "'" + node + "' in ",
                                    file.empty() ? "geometry" : file, away));
    }
    return "blocked by " + join(names);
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
        case Kind::ability:
            break;
    }
    return fmt::format("the way needs the ability {}", name);
}

}  // namespace nav::tools

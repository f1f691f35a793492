#include "common/entities/entity_json.h"
#include "common/world/annotation_json.h"
#include "navquery/checks/blocker_json.h"
#include "navquery/diff/report.h"

namespace nav::tools {
namespace {

Json pieces_json(const std::vector<SpaceChange>& pieces, bool with_boxes) {
    Json::Array list;
    for (const SpaceChange& piece : pieces) {
        Json& json = list.emplace_back(Json::Object{{"agent", piece.agent},
                                                    {"min", piece.bounds.min},
                                                    {"max", piece.bounds.max},
                                                    {"voxels", piece.voxels},
                                                    {"cause", to_string(piece.blockage.cause)},
                                                    {"blockers", blockers_json(piece.blockage.blockers)}});
        if (!with_boxes) continue;
        Json::Array boxes;
        for (const auto& [min, max] : piece.boxes)
            boxes.emplace_back(Json::Array{min.x, min.y, min.z, max.x, max.y, max.z});
        json.set("boxes", std::move(boxes));
    }
    return list;
}

Json connections_json(const std::vector<ConnectionChange>& connections) {
    Json::Array list;
    for (const auto& [agent, from, to, blockers, link, blockage] : connections) {
        list.emplace_back(Json::Object{{"agent", agent},
                                       {"from", from},
                                       {"to", to},
                                       {"blockers", blockers_json(blockers)},
                                       {"link", link.empty() ? Json() : Json(link)}});
        if (blockage) list.back().set("blockage", blockage_json(*blockage));
    }
    return list;
}

template <class Thing, class Write>
Json changes_json(const std::vector<Changed<Thing>>& changes, const Write& write) {
    Json::Array list;
    for (const auto& [before, after] : changes) {
        list.emplace_back(Json::Object{{"change", !before ? "added" : (!after ? "removed" : "changed")},
                                       {"old", before ? write(*before) : Json()},
                                       {"new", after ? write(*after) : Json()}});
    }
    return list;
}

Json sublevel_files_json(const SublevelFiles& files) {
    return Json::Object{
        {"name", files.name}, {"chunk_bytes", files.chunk_bytes}, {"collision_bytes", files.collision_bytes}};
}

Json baked_entity_json(const Entity& entity) {
    Json::Object members = *entity_json(entity).object();
    std::erase_if(members, [](const Json::Member& member) { return member.key == "id" || member.key == "holder"; });
    return members;
}

Json routes_json(const std::vector<RouteChange>& routes) {
    Json::Array list;
    for (const auto& [agent, scenario, before, after, status] : routes) {
        list.emplace_back(Json::Object{{"change", !after ? "lost" : (!before ? "gained" : "longer")},
                                       {"agent", agent},
                                       {"line", scenario.line},
                                       {"from", scenario.start},
                                       {"to", scenario.goal},
                                       {"old_length", before},
                                       {"new_length", after},
                                       {"status", to_string(status)}});
    }
    return list;
}

}  // namespace

Json diff_json(const DiffReport& report, bool with_boxes) {
    const BakeDiff& diff = report.diff;
    return Json::Object{{"status", diff.same() ? "same" : "changed"},
                        {"old", report.before},
                        {"new", report.after},
                        {"closed", pieces_json(diff.closed, with_boxes)},
                        {"opened", pieces_json(diff.opened, with_boxes)},
                        {"lost", connections_json(diff.lost)},
                        {"gained", connections_json(diff.gained)},
                        {"sublevels", changes_json(diff.sublevels, sublevel_files_json)},
                        {"entities", changes_json(diff.entities, baked_entity_json)},
                        {"links", changes_json(diff.links, link_json)},
                        {"others", diff.others},
                        {"lacks_collision", diff.lacks_collision},
                        {"routes", report.routes ? routes_json(*report.routes) : Json()}};
}

}  // namespace nav::tools

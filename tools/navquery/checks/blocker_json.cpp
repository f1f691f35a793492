#include "navquery/checks/blocker_json.h"

namespace nav::tools {

Json blockers_json(const std::vector<Blocker>& blockers) {
    const auto known = [](const std::string& name) { return name.empty() ? Json() : Json(name); };
    Json::Array list;
    for (const auto& [file, node, away, piece] : blockers) {
        list.emplace_back(Json::Object{{"file", known(file)}, {"node", known(node)}, {"distance", away}});
        if (!piece.empty()) list.back().set("piece", piece);
    }
    return list;
}

Json blockage_json(const Blockage& blockage) {
    Json json = Json::Object{{"cause", to_string(blockage.cause)}, {"blockers", blockers_json(blockage.blockers)}};
    if (const std::optional<Measurement>& found = blockage.measurement) {
        json.set("measured", found->value);
        json.set("limit", found->limit);
        json.set("at", found->at);
        if (found->voxel_size) json.set("voxel_size", *found->voxel_size);
    }
    return json;
}

Json::Array gaps_json(const std::vector<Gap>& gaps) {
    Json::Array list;
    for (const Gap& gap : gaps) {
        Json& json = list.emplace_back(blockage_json(gap.blockage));
        json.set("from", gap.from);
        json.set("to", gap.to);
        json.set("distance", distance(gap.from, gap.to));
        json.set("route_length", gap.route_length);
        Json::Array further;
        for (const Blockage& blockage : gap.further) further.push_back(blockage_json(blockage));
        if (!further.empty()) json.set("further", std::move(further));
    }
    return list;
}

}  // namespace nav::tools

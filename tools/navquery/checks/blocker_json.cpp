#include "navquery/checks/blocker_json.h"

namespace nav::tools {

Json blockers_json(const std::vector<Blocker>& blockers) {
    const auto known = [](const std::string& name) { return name.empty() ? Json() : Json(name); };
    Json::Array list;
    for (const auto& [file, node, away] : blockers) {
        list.emplace_back(Json::Object{{"file", known(file)}, {"node", known(node)}, {"distance", away}});
    }
    return list;
}

Json blockage_json(const Blockage& blockage) {
    return Json::Object{{"cause", to_string(blockage.cause)}, {"blockers", blockers_json(blockage.blockers)}};
}

Json::Array gaps_json(const std::vector<Gap>& gaps) {
    Json::Array list;
    for (const Gap& gap : gaps) {
        Json& json = list.emplace_back(blockage_json(gap.blockage));
        json.set("from", gap.from);
        json.set("to", gap.to);
        json.set("distance", distance(gap.from, gap.to));
        json.set("route_length", gap.route_length);
    }
    return list;
}

}  // namespace nav::tools

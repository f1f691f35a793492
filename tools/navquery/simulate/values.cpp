#include "navquery/simulate/values.h"

#include <array>
#include <set>

#include "authoring/text/properties.h"
#include "common/failure.h"
#include "common/obstacle_json.h"
#include "common/text.h"

namespace nav::tools::simulate {
namespace {

/// Its own, its team's and its group's.
std::array<const std::string*, 3> names_of_agent(const Scenario& scenario, std::size_t index) {
    const ScenarioAgent& agent = scenario.agents[index];
    const std::string& team = scenario.teams[agent.team].name;
    const GroupId group = agent.membership.group;
    return {&agent.name, &team, group == 0 ? &team : &scenario.groups[group - 1].name};
}

}  // namespace

Json toml_json(const TomlValue& value) {
    if (value.is_text()) return value.text();
    if (const auto* truth = std::get_if<bool>(&value.content)) return *truth;
    if (const auto* whole = std::get_if<std::int64_t>(&value.content)) return *whole;
    if (const auto* real = std::get_if<double>(&value.content)) return *real;
    if (value.is_array()) {
        Json::Array elements;
        for (const TomlValue& member : value.members) elements.push_back(toml_json(member));
        return elements;
    }
    if (!value.is_table()) return {};
    Json::Object members;
    for (const TomlValue& member : value.members) members.push_back({member.key, toml_json(member)});
    return members;
}

std::uint64_t read_count(const TomlValue& value, std::uint64_t least, std::uint64_t most) {
    const auto count = static_cast<std::uint64_t>(value.integer());
    if (value.integer() < 0 || count < least) value.expected(fmt::format("{} or more", least));
    if (count > most) value.expected(fmt::format("at most {}", most));
    return count;
}

std::vector<std::string> read_names(const TomlValue& value) {
    std::vector<std::string> names;
    for (const TomlValue& item : value.items()) names.push_back(item.name());
    return names;
}

Obstacle read_shape(const TomlValue& value) {
    value.only({"min", "max", "centre", "radius", "voxel"});
    return blaming(value.origin, [&] { return obstacle_from_json(toml_json(value)); });
}

Properties read_entity_choice(const TomlValue& value) {
    if (value.is_text()) return {{"name", value.name()}};
    if (!value.is_table() || value.members.empty()) value.expected("an entity's name, or a table of its properties");
    return detail::properties_of_toml(value);
}

std::variant<Vec3, Scatter> read_place(const TomlValue& value) {
    if (value.is_array()) return value.point();
    if (value.is_text() && lower_case(value.text()) == "random") return Scatter{};
    if (!value.is_table()) value.expected("[x, y, z], \"random\" or a table");
    Scatter scatter;
    if (const TomlValue* from = value.only({"from", "radius"}).find("from")) scatter.from = from->point();
    if (const TomlValue* radius = value.find("radius")) scatter.radius = radius->positive();
    return scatter;
}

Goal read_goal(const TomlValue& value) {
    Goal goal{.origin = value.origin};
    if (value.is_table()) value.only({"entity", "offset", "follow", "from", "radius"});
    if (value.is_table() &&
        (value.find("entity") != nullptr || value.find("offset") != nullptr || value.find("follow") != nullptr)) {
        const TomlValue* offset = value.only({"entity", "offset", "follow"}).find("offset");
        const TomlValue* follow = value.find("follow");
        goal.place = EntityGoal{read_entity_choice(value.at("entity")), offset != nullptr ? offset->point() : Vec3{},
                                follow != nullptr && follow->boolean()};
    } else {
        std::visit([&](const auto& place) { goal.place = place; }, read_place(value));
    }
    return goal;
}

double read_time(const TomlValue& value, const Scenario& scenario) {
    if (value.not_negative() > scenario.duration)
        value.expected(fmt::format("within the duration, {}", scenario.duration));
    return value.number();
}

std::vector<std::size_t> read_agents(const TomlValue& value, const Scenario& scenario) {
    if (value.items().empty()) value.expected("one name or more");
    std::set<std::string> wanted;
    for (const TomlValue& item : value.items()) wanted.insert(item.name());
    std::set<std::string> missing = wanted;
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < scenario.agents.size(); ++i) {
        for (const std::string* name : names_of_agent(scenario, i)) {
            if (!wanted.contains(*name)) continue;
            missing.erase(*name);
            if (chosen.empty() || chosen.back() != i) chosen.push_back(i);
        }
    }
    for (const TomlValue& item : value.items()) {
        if (!missing.contains(item.name())) continue;
        std::set<std::string> known;
        for (std::size_t i = 0; i < scenario.agents.size(); ++i) {
            for (const std::string* name : names_of_agent(scenario, i)) known.insert(*name);
        }
        position_among({known.begin(), known.end()}, item.name(), "agent or group", item.origin);
    }
    return chosen;
}

std::size_t position_among(const std::vector<std::string>& known, const std::string& name, std::string_view noun,
                           const std::string& origin) {
    const auto found = std::ranges::find(known, name);
    if (found != known.end()) return found - known.begin();
    constexpr std::size_t most_listed = 12;
    const bool listed = !known.empty() && known.size() <= most_listed;
    fail("{}: there is no {} {}{}", origin, noun, excerpt(name),
         listed ? hint(name, known) : did_you_mean(name, known));
}

}  // namespace nav::tools::simulate

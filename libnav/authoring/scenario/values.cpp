#include "authoring/scenario/values.h"

#include <array>
#include <set>

#include "agents/simulation/messages.h"
#include "authoring/text/properties.h"
#include "base/ascii.h"
#include "base/message.h"
#include "format/annotations.h"

namespace nav::detail::simulation {
namespace {

/// Returns the names that select an agent: its own, its team's and its group's.
std::array<const std::string*, 3> names_of_agent(const ScenarioSpec& scenario, std::size_t index) {
    const ScenarioOutline::Agent& agent = scenario.agents[index];
    const std::string& team = scenario.team_of(index).name;
    return {&agent.name, &team, agent.group ? &scenario.groups[*agent.group].name : &team};
}

}  // namespace

std::string toml_as_json(const TomlValue& value) {
    if (value.is_text()) return json_string(value.text());
    if (const auto* truth = std::get_if<bool>(&value.content)) return *truth ? "true" : "false";
    if (const auto* whole = std::get_if<std::int64_t>(&value.content)) return std::to_string(*whole);
    const auto* real = std::get_if<double>(&value.content);
    // JSON parsers read "-0" as an integer, which loses the sign.
    if (real != nullptr && *real == 0 && std::signbit(*real)) return "-0.0";
    if (real != nullptr && std::isfinite(*real)) return fmt::format("{}", *real);
    if (!value.is_array() && !value.is_table()) return "null";
    std::string members;
    for (const TomlValue& member : value.members) {
        if (!members.empty()) members += ',';
        if (value.is_table()) members += json_string(member.key) + ':';
        members += toml_as_json(member);
    }
    return value.is_table() ? '{' + members + '}' : '[' + members + ']';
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

Properties read_entity_choice(const TomlValue& value) {
    if (value.is_text()) return {{"name", value.name()}};
    if (!value.is_table() || value.members.empty()) value.expected("an entity's name, or a table of its properties");
    return properties_of_toml(value);
}

std::variant<Vec3, RandomPlace> read_place(const TomlValue& value) {
    if (value.is_array()) return value.point();
    if (value.is_text() && lower_case(value.text()) == "random") return RandomPlace{};
    if (!value.is_table()) value.expected("[x, y, z], \"random\" or a table");
    RandomPlace random_place;
    if (const TomlValue* from = value.only({"from", "radius"}).find("from")) random_place.from = from->point();
    if (const TomlValue* radius = value.find("radius")) random_place.radius = radius->positive();
    return random_place;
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

double read_time(const TomlValue& value, const ScenarioSpec& scenario) {
    if (value.not_negative() > scenario.duration)
        value.expected(fmt::format("within the duration, {}", scenario.duration));
    return value.number();
}

std::vector<std::size_t> read_agents(const TomlValue& value, const ScenarioSpec& scenario) {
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
        index_among({known.begin(), known.end()}, item.name(), "agent or group", item.origin);
    }
    return chosen;
}

}  // namespace nav::detail::simulation

#include "agents/simulation/messages.h"

#include <fmt/ranges.h>

#include <charconv>

#include "base/ascii.h"
#include "base/message.h"
#include "base/utf8.h"
#include "nav/entities.h"
#include "world/graph/world_state.h"

namespace nav::detail::simulation {
namespace {

/// Ends a message with the likely meaning of `name`, or else with the choices if they are few.
std::string suggestion_for(const std::string& name, const std::vector<std::string>& known, std::size_t most_listed) {
    std::string suggestion = did_you_mean(name, known);
    if (!suggestion.empty() || known.empty() || known.size() > most_listed) return suggestion;
    return fmt::format("; choose from {}", fmt::join(known, ", "));
}

/// Whether a reader would take unquoted text for something else, such as a number.
bool needs_quotes(std::string text) {
    if (text.empty() || trimmed(text) != text || text == "null") return true;
    if (lower_case(text) == "true" || lower_case(text) == "false") return true;
    if (const std::string ends{text.front(), text.back()}; ends == "[]" || ends == "{}" || ends == "\"\"") return true;
    if (text.size() > 1 && (text[0] == '+' || text[0] == '-')) text.erase(0, 1);
    if (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9') return false;
    std::ranges::replace(text, ',', '.');
    double number = 0;
    const char* end = text.data() + text.size();
    return std::from_chars(text.data(), end, number).ptr == end && std::isfinite(number);
}

std::string property_in_words(const PropertyValue& value) {
    if (const auto* text = std::get_if<std::string>(&value)) return needs_quotes(*text) ? json_string(*text) : *text;
    if (const auto* json = std::get_if<JsonText>(&value)) return json->text;
    const auto* number = std::get_if<double>(&value);
    return number != nullptr ? fmt::format("{}", *number) : fmt::format("{}", std::get<bool>(value));
}

}  // namespace

std::size_t index_among(const std::vector<std::string>& known, const std::string& name, std::string_view noun,
                        const std::string& origin) {
    const auto found = std::ranges::find(known, name);
    if (found != known.end()) return found - known.begin();
    fail(ErrorCode::unknown_name, "{}: there is no {} {}{}", origin, noun, excerpt(name),
         suggestion_for(name, known, 12));
}

void fail_without_entity(const Snapshot& world, const Properties& where) {
    const auto& [key, value] = *where.begin();
    std::vector<std::string> others;
    for (const Entity* entity : list_entities(world)) {
        const auto other = entity->properties.find(key);
        if (other != entity->properties.end() && other->second != value)
            others.push_back(property_in_words(other->second));
    }
    std::vector<std::string> wanted;
    for (const auto& [name, each] : where) wanted.push_back(name + '=' + property_in_words(each));
    fail(ErrorCode::unknown_name, "no entity has {} at that time{}", fmt::join(wanted, ", "),
         did_you_mean(property_in_words(value), others));
}

std::vector<std::string> traveller_warnings(const Traveller& traveller, const Snapshot& world) {
    const AreaMap& areas = *Access::state(world).areas;
    std::vector<std::string> warnings;
    const auto check = [&](std::string_view problem, const std::vector<std::string>& names,
                           const std::vector<std::string>& known) {
        for (const std::string& name : names) {
            if (name.empty() || std::ranges::count(known, name) > 0) continue;
            warnings.push_back(fmt::format("{} {}{}", problem, excerpt(name), suggestion_for(name, known, 30)));
        }
    };
    check("the world has no medium", {traveller.medium}, areas.mediums());
    check("the world has no medium", traveller.mediums, areas.mediums());
    check("the world has no area", traveller.exclude_areas, areas.names());
    if (!traveller.abilities.empty()) {
        check("no transition needs the ability", traveller.abilities,
              transition_names(world.annotations(), &Link::ability, &MediumRule::ability));
    }
    return warnings;
}

std::vector<std::string> transition_names(const Annotations& annotations, std::string Link::*of_link,
                                          std::string MediumRule::*of_rule) {
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
        if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
    };
    for (const Link& link : annotations.links) add(link.*of_link);
    for (const MediumRule& rule : annotations.rules) add(rule.*of_rule);
    return names;
}

}  // namespace nav::detail::simulation

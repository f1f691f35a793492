#include "format/path_settings.h"

#include <array>
#include <cmath>
#include <type_traits>

#include "base/failure.h"
#include "base/message.h"

namespace nav::detail {
namespace {

// The order of each list is that of its enumeration, and is stored in indexes.
constexpr std::array<std::string_view, 4> algorithm_choices{"portal", "astar", "theta", "lazy-theta"};
constexpr std::array<std::string_view, 3> hierarchy_choices{"auto", "always", "never"};
constexpr std::array<std::string_view, 2> cost_choices{"distance", "fixed"};
constexpr std::array<std::string_view, 2> heuristic_choices{"euclidean", "manhattan"};
constexpr std::array<std::string_view, 3> sight_choices{"octree", "ray", "sphere"};

template <auto Field>
constexpr PathSetting setting(std::string_view name, std::string_view help, double largest,
                              std::span<const std::string_view> choices = {}) {
    using Value = std::remove_cvref_t<decltype(PathOptions().*Field)>;
    using Kind = PathSetting::Kind;
    if constexpr (std::is_same_v<Value, std::optional<double>>) {
        return {name,
                Kind::number,
                help,
                largest,
                {},
                [](const PathOptions& options) { return (options.*Field).value_or(0); },
                [](PathOptions& options, double value) { options.*Field = value; }};
    } else if constexpr (std::is_same_v<Value, double>) {
        return {name,
                Kind::number,
                help,
                largest,
                {},
                [](const PathOptions& options) { return options.*Field; },
                [](PathOptions& options, double value) { options.*Field = value; }};
    } else {
        const Kind kind =
            std::is_enum_v<Value> ? Kind::choice : (std::is_same_v<Value, bool> ? Kind::flag : Kind::integer);
        return {
            name,
            kind,
            help,
            largest,
            choices,
            [](const PathOptions& options) { return static_cast<double>(static_cast<std::uint64_t>(options.*Field)); },
            [](PathOptions& options, double value) {
                options.*Field = static_cast<Value>(static_cast<std::uint64_t>(value));
            }};
    }
}

template <auto Field>
constexpr PathSetting choice(std::string_view name, std::string_view help, std::span<const std::string_view> choices) {
    return setting<Field>(name, help, static_cast<double>(choices.size() - 1), choices);
}

constexpr std::array all_path_settings{
    choice<&PathOptions::algorithm>("algorithm", "The finder", algorithm_choices),
    setting<&PathOptions::snap>("snap",
                                "How far a blocked end may move to reach free space; 0 forbids it. Default: 2 x "
                                "(radius + clearance + voxel size) or, if more, a walker's height; 0 without collision "
                                "files",
                                1e300),
    setting<&PathOptions::heuristic_scale>(
        "heuristic_scale",
        "Higher is faster and gives longer paths. Default: 1, or 1.1 for the portal finder among boxes", 100),
    choice<&PathOptions::hierarchy>("hierarchy", "Whether the portal finder plans over regions first",
                                    hierarchy_choices),
    choice<&PathOptions::cost>("cost", "What a step costs the octree finders", cost_choices),
    choice<&PathOptions::heuristic>("heuristic", "The octree finders' estimate of the distance left",
                                    heuristic_choices),
    setting<&PathOptions::size_compensation>("size_compensation", "Make large nodes cheaper for the octree finders", 1),
    choice<&PathOptions::sight>(
        "sight",
        "Test sight through the octree, or cast at the collision triangles. A bare ray does not keep clearance",
        sight_choices),
    setting<&PathOptions::straight_line>("straight_line", "Try the straight line before any search", 1),
    setting<&PathOptions::shortcut>("shortcut", "Remove the waypoints whose neighbours see each other", 1),
    setting<&PathOptions::smooth>("smooth", "Smooth the path, with this many subdivisions of each segment", 64),
    setting<&PathOptions::budget>("budget", "The most nodes to expand; 0 means no limit", 0x1p64),
    setting<&PathOptions::partial>(
        "partial", "When over budget or unreachable, give a path that ends as near to the goal as it got", 1),
    setting<&PathOptions::prefer_clearance>(
        "prefer_clearance", "Keep this far from geometry where there is room, and else to the middle", 1e300),
};

template <std::vector<std::string> Traveller::*Field>
constexpr TravellerSetting name_list(std::string_view name, std::string_view help) {
    return {name, help, false, [](const Traveller& traveller) { return traveller.*Field; },
            [](Traveller& traveller, const std::vector<std::string>& names) { traveller.*Field = names; }};
}

constexpr std::array all_traveller_settings{
    TravellerSetting{"medium", "The medium to start in. Default: whichever holds the start", true,
                     [](const Traveller& traveller) {
                         return std::vector<std::string>(traveller.medium.empty() ? 0 : 1, traveller.medium);
                     },
                     [](Traveller& traveller, const std::vector<std::string>& names) {
                         traveller.medium = names.empty() ? "" : names.front();
                     }},
    name_list<&Traveller::mediums>("mediums", "The mediums that may be used. Default: all"),
    name_list<&Traveller::abilities>("abilities", "What the agent can do, for transitions that require it"),
    name_list<&Traveller::exclude_areas>("exclude_areas", "The areas to keep out of"),
};

}  // namespace

std::span<const TravellerSetting> traveller_settings() {
    return all_traveller_settings;
}

bool PathSetting::allows(double value) const {
    return value >= 0 && value <= largest && (kind == Kind::number || (value == std::floor(value) && value < 0x1p64));
}

std::span<const PathSetting> path_settings() {
    return all_path_settings;
}

const PathSetting* find_path_setting(std::string_view name) {
    for (const PathSetting& candidate : all_path_settings) {
        if (candidate.name == name) return &candidate;
    }
    return nullptr;
}

void validate(const PathOptions& options) {
    for (const PathSetting& field : all_path_settings) {
        const double value = field.get(options);
        // An infinite snap distance is allowed from C++, although no file or flag can express it.
        if (!(value >= 0 && std::min(value, 1e300) <= field.largest)) {
            fail_argument("the option {} must be from 0 to {:g}, not {}", field.name, field.largest, value);
        }
    }
    if (options.altitude) validate(*options.altitude);
    validate(options.traveller.medium_costs);
}

void validate(const AltitudeBand& band) {
    if (!(band.min >= 0 && band.min <= band.max && std::isfinite(band.max)))
        fail_argument("the option altitude needs finite heights with 0 <= min <= max, not {},{}", band.min, band.max);
}

void validate(const MediumCosts& costs) {
    for (const auto& [medium, cost] : costs) {
        if (!(cost >= 1 && cost <= largest_medium_cost))
            fail_argument("the cost of the medium {} must be from 1 to 1,000,000, not {}", excerpt(medium), cost);
        if (std::ranges::count(costs, medium, &MediumCost::medium) > 1)
            fail_argument("the medium {} has more than one cost", excerpt(medium));
    }
}

}  // namespace nav::detail

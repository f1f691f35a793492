#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nav/named_options.h"
#include "nav/path_options.h"

// The fields of `PathOptions` by name, so that manifests, the index, flags and batch keys share one definition.

namespace nav::detail {

/// A field of `PathOptions`. Its value is always a double: a flag is 0 or 1, and a choice is its position in `choices`.
struct PathSetting {
    using Kind = PathOptionInfo::Kind;

    std::string_view name;  ///< In snake case.
    Kind kind;
    std::string_view help;
    double largest;  ///< The least value is always 0.
    std::span<const std::string_view> choices;
    /// The getter returns 0 for a field that is unset.
    double (*get)(const PathOptions&);
    void (*set)(PathOptions&, double);

    [[nodiscard]] bool allows(double value) const;
};

std::span<const PathSetting> path_settings();

/// Returns null when no setting has that name.
const PathSetting* find_path_setting(std::string_view name);

/// These throw `Failure` when a field is out of its range.
void validate(const PathOptions& options);
void validate(const AltitudeBand& band);
void validate(const MediumCosts& costs);

constexpr double largest_medium_cost = 1e6;

/// Whether the options ask for a route of another shape than the shortest.
inline bool has_preferences(const PathOptions& options) {
    return options.altitude || options.prefer_clearance > 0;
}

/// A field of `Traveller`. Its value is a list of names.
struct TravellerSetting {
    std::string_view name;  ///< In snake case.
    std::string_view help;
    /// Whether the setting takes at most one name.
    bool single;
    std::vector<std::string> (*get)(const Traveller&);
    void (*set)(Traveller&, const std::vector<std::string>&);
};

std::span<const TravellerSetting> traveller_settings();

/// A named set of query settings, from the manifest.
struct Filter {
    struct Value {
        const PathSetting* setting = nullptr;
        double value = 0;
    };

    struct Names {
        const TravellerSetting* setting = nullptr;
        std::vector<std::string> names;
    };

    std::string name;
    std::vector<Value> values;
    std::vector<Names> names;
    /// These two settings are neither a number nor a list of names, so neither table has them.
    std::optional<AltitudeBand> altitude{};
    std::optional<MediumCosts> medium_costs{};

    /// Sets the filter's settings in `options`, and leaves the others as they are.
    void apply_to(PathOptions& options) const {
        for (const Value& entry : values) entry.setting->set(options, entry.value);
        for (const Names& entry : names) entry.setting->set(options.traveller, entry.names);
        if (altitude) options.altitude = altitude;
        if (medium_costs) options.traveller.medium_costs = *medium_costs;
    }
};

}  // namespace nav::detail

#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "common/json/json.h"
#include "nav/geometry.h"

namespace nav::tools {

/// What an option takes. Each comment gives the type to ask `Arguments` for, then the forms on the command line and
/// in JSON where they differ.
enum class Type : std::uint8_t {
    flag,           ///< `bool`: no value; true or false.
    number,         ///< `double`, finite.
    integer,        ///< `std::uint64_t`.
    size,           ///< `std::uint64_t` bytes: `1.5MB`; that string or a number.
    point,          ///< `Vec3`: `x,y,z`; `[x, y, z]`.
    points,         ///< `std::vector<Vec3>`: the option given many times; an array of points, or one point.
    bounds,         ///< `Bounds`, with min below max on each axis: `x0,y0,z0,x1,y1,z1`; an array of the six.
    text,           ///< `std::string`, not empty: a name, a path, or one of `choices`.
    names,          ///< `std::vector<std::string>` without repeats: `a,b`; `["a", "b"]`. `choices` applies to each.
    texts,          ///< `std::vector<std::string>`: the option given many times, or many positionals; `["a", "b"]`.
    object,         ///< `Json`: a JSON object.
    numbers,        ///< `std::vector<double>`: `1,2`; an array, or one number.
    named_numbers,  ///< `Json`, an object of numbers: `a=1,b=2`; `{"a": 1, "b": 2}`.
};

/// The values that a number or an integer may have.
struct Range {
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
    bool excludes_min = false;
};
constexpr Range positive{.min = 0, .excludes_min = true};
constexpr Range not_negative{.min = 0};

/// One flag of a command, which is also one key of a batch request.
struct Option {
    /// "voxel-size" is `--voxel-size` and the key `voxel_size`.
    std::string name;
    Type type = Type::flag;
    /// The word that stands for the value in help, such as "DIR". Each type has a default.
    std::string value_name;
    std::string help;
    bool required = false;
    /// A positional option is given by its place, without `--name`.
    bool positional = false;
    /// The letter 'o' adds the short form `-o`.
    char letter = 0;
    Range range;
    /// With no choices, any text is allowed.
    std::vector<std::string> choices;
};

using Options = std::vector<Option>;

/// Joins groups of options.
Options operator+(Options first, const Options& second);

/// Returns the option `--json`.
Option json_option();

/// Validated values, by option name. Asking for a name that was not declared, or for the wrong type, is a bug and
/// throws a standard exception.
class Arguments {
public:
    using Value = std::variant<std::monostate, bool, double, std::uint64_t, Vec3, Bounds, std::string,
                               std::vector<std::string>, std::vector<Vec3>, Json, std::vector<double>>;

    /// `words[i]` holds what was typed for `options[i]`, once for each time it was given. Throws `Failure`.
    static Arguments from_words(const Options& options, const std::vector<std::vector<std::string>>& words);
    /// A null member counts as absent. Throws `Failure`, also for an unknown key.
    static Arguments from_json(const Options& options, const Json::Object& members);

    [[nodiscard]] bool has(std::string_view name) const { return value(name).index() != 0; }
    [[nodiscard]] bool flag(std::string_view name) const { return has(name) && get<bool>(name); }

    /// The option must be required, or known to be there.
    template <class T>
    [[nodiscard]] const T& get(std::string_view name) const {
        return std::get<T>(value(name));
    }

    template <class T>
    [[nodiscard]] std::optional<T> find(std::string_view name) const {
        if (!has(name)) return std::nullopt;
        return get<T>(name);
    }

    /// These return a text option as a path, and a repeated one as paths.
    [[nodiscard]] std::filesystem::path get_path(std::string_view name) const;
    [[nodiscard]] std::optional<std::filesystem::path> find_path(std::string_view name) const;
    [[nodiscard]] std::vector<std::filesystem::path> get_paths(std::string_view name) const;

private:
    [[nodiscard]] const Value& value(std::string_view name) const;

    std::map<std::string, Value, std::less<>> values_;
};

/// Reads `Type::numbers` that are three, or one for all three axes. Throws `Failure` on any other count.
Vec3 along_axes(const Arguments& arguments, std::string_view name, double usual);

/// Returns the word that stands for the option's value in help: its `value_name`, or its type's.
std::string placeholder(const Option& option);

/// Returns the option as messages name it: `--voxel-size`, or `DIR` for a positional.
std::string spelling(const Option& option);

/// Returns "; did you mean 'x'?" when one of `known` is near `word`, and otherwise a list of them.
std::string hint(std::string_view word, const std::vector<std::string>& known);

}  // namespace nav::tools

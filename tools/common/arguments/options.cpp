#include "common/arguments/options.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>
#include <stdexcept>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/format.h"
#include "common/platform/files.h"

// A command line's words are first turned into the JSON that a batch request would hold, so that one set of rules
// judges both. The functions here throw a bare cause, and `labelled` puts the option's name in front.

namespace nav::tools {
namespace {

using Names = std::vector<std::string>;

template <class Body>
Arguments::Value labelled(std::string_view label, const Body& body) {
    try {
        return body();
    } catch (const Failure& failure) {
        fail("{}: {}", label, failure.what());
    }
}

Names split_commas(std::string_view text) {
    Names parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        parts.emplace_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

double typed_number(std::string_view word) {
    if (const auto number = parse_number(word)) return *number;
    fail("{}", number_problem(word));
}

/// Keeps whole numbers exact up to 2^64 - 1, which a double would not.
Json typed_integer(std::string_view word) {
    std::uint64_t whole = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), whole);
    if (error == std::errc{} && end == word.data() + word.size()) return whole;
    return typed_number(word);
}

Json typed_numbers(std::string_view word) {
    Json::Array numbers;
    for (const std::string& part : split_commas(word)) numbers.emplace_back(typed_number(part));
    return numbers;
}

Json typed_coordinates(const Option& option, std::string_view word) {
    const Names parts = split_commas(word);
    if (parts.size() != (option.type == Type::bounds ? 6 : 3) || word.find(';') != std::string_view::npos) {
        fail("expected {}, with commas between the numbers and points for decimals, not {}", placeholder(option),
             excerpt(word));
    }
    return typed_numbers(word);
}

Json typed_named_numbers(std::string_view word) {
    Json numbers = Json::Object{};
    for (const std::string_view part : split_commas(word)) {
        const std::size_t equals = part.find('=');
        if (equals == 0 || equals == std::string_view::npos) fail("expected NAME=NUMBER, not {}", excerpt(part));
        const std::string name(trimmed(part.substr(0, equals)));
        if (numbers.find(name) != nullptr) fail("{} is listed twice", excerpt(name));
        numbers.set(name, typed_number(trimmed(part.substr(equals + 1))));
    }
    return numbers;
}

Json typed_value(const Option& option, const Names& words) {
    if (option.type == Type::flag) return true;
    if (option.type == Type::texts) return words;
    if (option.type == Type::points) {
        Json::Array points;
        for (const std::string& word : words) points.push_back(typed_coordinates(option, word));
        return points;
    }
    if (words.size() > 1) fail("given more than once");
    const std::string& word = words.front();
    switch (option.type) {
        case Type::number:
            return typed_number(trimmed(word));
        case Type::integer:
            return typed_integer(trimmed(word));
        case Type::point:
        case Type::bounds:
            return typed_coordinates(option, word);
        case Type::names:
            return split_commas(word);
        case Type::object:
            return Json::parse(word);
        case Type::numbers:
            return typed_numbers(word);
        case Type::named_numbers:
            return typed_named_numbers(word);
        default:
            return word;
    }
}

[[noreturn]] void mismatch(std::string_view expected, const Json& value) {
    if (const std::string* text = value.string()) fail("expected {}, not the text {}", expected, excerpt(*text));
    fail("expected {}, not {}", expected, excerpt(value.dump()));
}

double checked_number(const Range& range, const Json& value) {
    const std::optional<double> number = value.number();
    if (!number) mismatch("a number", value);
    if (range.excludes_min ? *number <= range.min : *number < range.min) {
        fail("must be {} {}, not {}", range.excludes_min ? "more than" : "at least", range.min, *number);
    }
    if (*number > range.max) fail("must be at most {}, not {}", range.max, *number);
    return *number;
}

std::uint64_t checked_integer(const Range& range, const Json& value) {
    checked_number(range, value);
    if (const auto whole = value.natural()) return *whole;
    mismatch("a whole number from 0 to 2^64 - 1", value);
}

std::uint64_t checked_size(const Json& value) {
    if (value.string() == nullptr) return checked_integer(not_negative, value);
    constexpr std::array<std::pair<std::string_view, double>, 8> units{
        {{"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"kb", 1e3}, {"mb", 1e6}, {"gb", 1e9}, {"b", 1}, {"", 1}}};
    const std::string text = lower_case(trimmed(*value.string()));
    const auto& [unit, factor] = *std::find_if(units.begin(), units.end(),
                                               [&](const auto& candidate) { return text.ends_with(candidate.first); });
    const std::string_view digits = trimmed(std::string_view(text).substr(0, text.size() - unit.size()));
    const auto number = parse_number(digits);
    if (has_decimal_comma(digits)) fail("{}", number_problem(digits));
    if (!number || *number < 0 || *number * factor >= 0x1p63) {
        fail("{} is not a size; write bytes, or a number with kB, MB, GB, KiB, MiB or GiB", excerpt(*value.string()));
    }
    return static_cast<std::uint64_t>(std::round(*number * factor));
}

std::vector<double> checked_coordinates(const Json& value, std::size_t count, std::string_view shape) {
    const std::size_t given = value.array() != nullptr ? value.array()->size() : 0;
    if (given > count && given <= 2 * count) mismatch(fmt::format("{}, with points for decimal commas", shape), value);
    if (given != count) mismatch(shape, value);
    std::vector<double> numbers;
    for (const Json& element : *value.array()) {
        numbers.push_back(checked_number({}, element));
        if (const auto problem = coordinate_problem(numbers.back())) fail("{}", *problem);
    }
    return numbers;
}

Vec3 checked_point(const Json& value) {
    const std::vector<double> n = checked_coordinates(value, 3, "[x, y, z]");
    return {n[0], n[1], n[2]};
}

std::vector<Vec3> checked_points(const Json& value) {
    if (value.array() == nullptr) mismatch("an array of points", value);
    if (!value.array()->empty() && value.array()->front().number()) return {checked_point(value)};
    std::vector<Vec3> points;
    for (const Json& element : *value.array()) points.push_back(checked_point(element));
    return points;
}

Bounds checked_bounds(const Json& value) {
    const std::vector<double> n = checked_coordinates(value, 6, "[x0, y0, z0, x1, y1, z1]");
    for (int axis = 0; axis < 3; ++axis) {
        if (n[axis] >= n[axis + 3]) {
            fail("the box is empty: {0}0 ({1}) must be below {0}1 ({2})", "xyz"[axis], n[axis], n[axis + 3]);
        }
    }
    return {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
}

std::string checked_text(const Option& option, const Json& value) {
    const std::string* text = value.string();
    if (text == nullptr) mismatch("text", value);
    if (text->empty()) fail("a value is empty");
    if (!option.choices.empty() && std::count(option.choices.begin(), option.choices.end(), *text) == 0) {
        fail("{} is not a choice{}", excerpt(*text), hint(*text, option.choices));
    }
    return *text;
}

Names checked_texts(const Option& option, const Json& value) {
    if (value.array() == nullptr) mismatch("an array of text", value);
    Names texts;
    std::set<std::string> seen;
    for (const Json& element : *value.array()) {
        std::string text = checked_text(option, element);
        if (option.type == Type::names && !seen.insert(text).second) {
            fail("{} is listed twice", excerpt(text));
        }
        texts.push_back(std::move(text));
    }
    return texts;
}

Arguments::Value checked_value(const Option& option, const Json& value) {
    switch (option.type) {
        case Type::flag:
            if (value.boolean() == nullptr) mismatch("true or false", value);
            return *value.boolean();
        case Type::number:
            return checked_number(option.range, value);
        case Type::integer:
            return checked_integer(option.range, value);
        case Type::size:
            return checked_size(value);
        case Type::point:
            return checked_point(value);
        case Type::points:
            return checked_points(value);
        case Type::bounds:
            return checked_bounds(value);
        case Type::text:
            return checked_text(option, value);
        case Type::names:
        case Type::texts:
            return checked_texts(option, value);
        case Type::numbers: {
            std::vector<double> numbers;
            for (const Json& item : value.array() != nullptr ? *value.array() : Json::Array{value}) {
                if (!item.number()) mismatch("numbers", value);
                numbers.push_back(item.number().value_or(0));
            }
            return numbers;
        }
        case Type::named_numbers:
            if (value.object() == nullptr) mismatch("an object of numbers", value);
            for (const Json::Member& member : *value.object()) checked_number(option.range, member.value);
            break;
        case Type::object:
            break;
    }
    if (value.object() == nullptr) mismatch("a JSON object", value);
    return value;
}

/// Checks a request's value. A request may come from another system, so its paths may have backslashes.
Arguments::Value checked_member(const Option& option, const Json& value) {
    if (option.type != Type::text || option.value_name != "FILE") return checked_value(option, value);
    const std::optional<std::string> path = text::portable_path(checked_text(option, value));
    if (!path) mismatch("a path", value);
    return *path;
}

}  // namespace

Options operator+(Options first, const Options& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Option json_option() {
    return {.name = "json", .help = "Print one JSON object instead of text for people"};
}

Arguments Arguments::from_words(const Options& options, const std::vector<Names>& words) {
    Arguments arguments;
    for (std::size_t i = 0; i < options.size(); ++i) {
        const Option& option = options[i];
        Value& value = arguments.values_[option.name];
        if (words[i].empty() && option.required) fail("{} is required", spelling(option));
        if (words[i].empty()) continue;
        value = labelled(spelling(option), [&] { return checked_value(option, typed_value(option, words[i])); });
    }
    return arguments;
}

Arguments Arguments::from_json(const Options& options, const Json::Object& members) {
    Arguments arguments;
    Names keys;
    for (const Option& option : options) {
        std::string& key = keys.emplace_back(option.name);
        std::replace(key.begin(), key.end(), '-', '_');
        arguments.values_[option.name] = {};
    }
    for (const Json::Member& member : members) {
        const auto key = std::find(keys.begin(), keys.end(), member.key);
        if (key == keys.end()) fail("unknown key {}{}", excerpt(member.key), hint(member.key, keys));
        if (member.value.is_null()) continue;
        const Option& option = options[key - keys.begin()];
        arguments.values_[option.name] = labelled(*key, [&] { return checked_member(option, member.value); });
    }
    for (std::size_t i = 0; i < options.size(); ++i) {
        if (options[i].required && !arguments.has(options[i].name)) fail("the key '{}' is required", keys[i]);
    }
    return arguments;
}

std::filesystem::path Arguments::get_path(std::string_view name) const {
    return path_from_utf8(get<std::string>(name));
}

std::optional<std::filesystem::path> Arguments::find_path(std::string_view name) const {
    if (!has(name)) return std::nullopt;
    return get_path(name);
}

std::vector<std::filesystem::path> Arguments::get_paths(std::string_view name) const {
    std::vector<std::filesystem::path> paths;
    for (const std::string& word : get<std::vector<std::string>>(name)) paths.push_back(path_from_utf8(word));
    return paths;
}

const Arguments::Value& Arguments::value(std::string_view name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) throw std::logic_error(fmt::format("the option '{}' was never declared", name));
    return found->second;
}

Vec3 along_axes(const Arguments& arguments, std::string_view name, double usual) {
    const auto parts = arguments.find<std::vector<double>>(name).value_or(std::vector{usual});
    if (parts.size() != 1 && parts.size() != 3) fail("'{}' must be a number, or [x, y, z]", name);
    return {parts.front(), parts[parts.size() / 2], parts.back()};
}

std::string placeholder(const Option& option) {
    if (!option.value_name.empty()) return option.value_name;
    switch (option.type) {
        case Type::number:
            return "NUMBER";
        case Type::integer:
            return "N";
        case Type::size:
            return "SIZE";
        case Type::point:
        case Type::points:
            return "X,Y,Z";
        case Type::bounds:
            return "X0,Y0,Z0,X1,Y1,Z1";
        case Type::names:
            return "A,B";
        case Type::object:
            return "JSON";
        case Type::named_numbers:
            return "A=N,B=N";
        default:
            return "NAME";
    }
}

std::string spelling(const Option& option) {
    return option.positional ? placeholder(option) : "--" + option.name;
}

std::string hint(std::string_view word, const Names& known) {
    constexpr std::size_t most_listed = 30;
    std::string suggestion = did_you_mean(word, known);
    if (!suggestion.empty() || known.empty() || known.size() > most_listed) return suggestion;
    return "; choose from " + join(known);
}

}  // namespace nav::tools

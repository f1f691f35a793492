#include "authoring/text/toml_value.h"

#include <algorithm>
#include <cmath>

#include "authoring/text/value_limits.h"
#include "base/ascii.h"
#include "base/failure.h"
#include "base/message.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

std::string quoted_words(TomlValue::Words words) {
    std::string text;
    for (const std::string_view word : words) text += fmt::format("{}'{}'", text.empty() ? "" : ", ", word);
    return text;
}

std::string value_in_words(const TomlValue& value) {
    if (value.is_table()) return "a table";
    if (value.is_array()) return fmt::format("a list of {}", value.members.size());
    if (const auto* real = std::get_if<double>(&value.content)) return fmt::format("{}", *real);
    if (const auto* whole = std::get_if<std::int64_t>(&value.content)) return fmt::format("{}", *whole);
    if (const auto* truth = std::get_if<bool>(&value.content)) return fmt::format("{}", *truth);
    return value.is_text() ? "the text " + excerpt(value.text()) : "a date or time";
}

bool is_compound(const TomlValue& value, TomlValue::Compound kind) {
    const auto* compound = std::get_if<TomlValue::Compound>(&value.content);
    return compound != nullptr && *compound == kind;
}

double coordinate_of(const TomlValue& value) {
    if (const auto problem = coordinate_problem(value.number()))
        value.refuse(excerpt(value.key) + ": " + *problem, ErrorCode::limit_exceeded);
    return value.number();
}

}  // namespace

bool TomlValue::is_table() const {
    return is_compound(*this, Compound::table);
}

bool TomlValue::is_array() const {
    return is_compound(*this, Compound::array);
}

const TomlValue& TomlValue::only(Words keys) const {
    if (!is_table()) expected("a table with keys among " + quoted_words(keys));
    for (const TomlValue& member : members) {
        if (std::ranges::count(keys, member.key) > 0) continue;
        const std::string hint = did_you_mean(member.key, std::span(keys));
        member.refuse(fmt::format("unknown key {}{}{}", excerpt(member.key), key.empty() ? "" : " in " + excerpt(key),
                                  hint.empty() ? "; the keys here are " + quoted_words(keys) : hint));
    }
    return *this;
}

const TomlValue* TomlValue::find(std::string_view member) const {
    if (!is_table()) expected("a table");
    const auto found = std::ranges::find(members, member, &TomlValue::key);
    return found == members.end() ? nullptr : &*found;
}

const TomlValue& TomlValue::at(std::string_view member) const {
    const TomlValue* found = find(member);
    if (found == nullptr) refuse(fmt::format("{} needs '{}'", key.empty() ? "the file" : excerpt(key), member));
    return *found;
}

std::span<const TomlValue> TomlValue::list(std::string_view member) const {
    const TomlValue* found = find(member);
    return found == nullptr ? std::span<const TomlValue>() : found->items();
}

std::span<const TomlValue> TomlValue::items() const {
    return is_array() ? std::span(members) : std::span(this, 1);
}

const std::string& TomlValue::text() const {
    if (!is_text()) expected("text in quotes");
    return std::get<std::string>(content);
}

const std::string& TomlValue::name() const {
    if (text().empty()) refuse(excerpt(key) + " is empty");
    if (text().size() > max_name_bytes)
        expected(fmt::format("at most {} bytes long", max_name_bytes), ErrorCode::limit_exceeded);
    return text();
}

std::filesystem::path TomlValue::path() const {
    if (text().empty()) refuse(excerpt(key) + " is empty");
    const std::optional<std::string> portable = nav::text::portable_path(text());
    if (!portable) expected("a path");
    return path_from_utf8(*portable);
}

std::size_t TomlValue::choice(Words words) const {
    const auto found = is_text() ? std::ranges::find(words, lower_case(text())) : words.end();
    if (found == words.end()) expected("one of " + quoted_words(words));
    return found - words.begin();
}

bool TomlValue::boolean() const {
    if (!std::holds_alternative<bool>(content)) expected("true or false, without quotes");
    return std::get<bool>(content);
}

std::int64_t TomlValue::integer() const {
    if (!std::holds_alternative<std::int64_t>(content)) expected("a whole number");
    return std::get<std::int64_t>(content);
}

double TomlValue::number() const {
    if (const auto* whole = std::get_if<std::int64_t>(&content)) return static_cast<double>(*whole);
    const auto* real = std::get_if<double>(&content);
    if (real == nullptr) expected(is_text() ? "a number, without quotes" : "a number");
    if (!std::isfinite(*real)) expected("a finite number");
    return *real;
}

double TomlValue::positive() const {
    if (number() <= 0) expected("above 0");
    return number();
}

double TomlValue::not_negative() const {
    if (number() < 0) expected("0 or more");
    return number();
}

Vec3 TomlValue::point() const {
    if (!is_array() || members.size() != 3) {
        const bool may_have_commas = is_array() && members.size() > 3 && members.size() <= 6;
        expected(may_have_commas ? "[x, y, z], with points for decimal commas" : "[x, y, z]");
    }
    return {coordinate_of(members[0]), coordinate_of(members[1]), coordinate_of(members[2])};
}

Vec3 TomlValue::along_axes() const {
    return is_array() ? point() : Vec3{1, 1, 1} * coordinate_of(*this);
}

void TomlValue::refuse(std::string_view problem, ErrorCode code) const {
    fail(code, "{}: {}", origin, problem);
}

void TomlValue::expected(std::string_view wanted, ErrorCode code) const {
    refuse(fmt::format("{} must be {}, not {}", excerpt(key), wanted, value_in_words(*this)), code);
}

}  // namespace nav::detail

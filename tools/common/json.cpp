#include "common/json.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "common/escape.h"

namespace nav::tools {

Json::Json() = default;
Json::Json(bool value) : value_(value) {}
Json::Json(double value) : value_(value) {}
Json::Json(std::int64_t value) : value_(value) {}
Json::Json(std::uint64_t value) : value_(value) {}
Json::Json(const char* text) : value_(std::string(text)) {}
Json::Json(std::string_view text) : value_(std::string(text)) {}
Json::Json(std::string text) : value_(std::move(text)) {}
Json::Json(const Vec3& point) : value_(Array{point.x, point.y, point.z}) {}
Json::Json(Array elements) : value_(std::move(elements)) {}
Json::Json(Object members) : value_(std::move(members)) {}
// In GCC 12's library, this variant's own copy constructor crashes when memory runs out in it.
Json::Json(const Json& other)
    : value_(std::visit([](const auto& held) { return decltype(value_)(held); }, other.value_)) {}
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

std::optional<double> Json::number() const {
    if (const auto* real = std::get_if<double>(&value_)) return *real;
    if (const auto* whole = std::get_if<std::int64_t>(&value_)) return static_cast<double>(*whole);
    if (const auto* whole = std::get_if<std::uint64_t>(&value_)) return static_cast<double>(*whole);
    return std::nullopt;
}

std::optional<std::uint64_t> Json::natural() const {
    if (const auto* whole = std::get_if<std::uint64_t>(&value_)) return *whole;
    if (const auto* whole = std::get_if<std::int64_t>(&value_); whole != nullptr && *whole >= 0) return *whole;
    const auto* real = std::get_if<double>(&value_);
    if (real != nullptr && *real >= 0 && *real <= 0x1p53 && *real == std::floor(*real)) {
        return static_cast<std::uint64_t>(*real);
    }
    return std::nullopt;
}

const Json* Json::find(std::string_view key) const {
    if (const Object* members = object()) {
        for (const Member& member : *members) {
            if (member.key == key) return &member.value;
        }
    }
    return nullptr;
}

void Json::set(std::string_view key, Json value) {
    auto& members = std::get<Object>(value_);
    for (Member& member : members) {
        if (member.key == key) {
            member.value = std::move(value);
            return;
        }
    }
    members.push_back({std::string(key), std::move(value)});
}

std::string Json::dump() const {
    std::string out;
    append_to(out);
    return out;
}

void Json::append_to(std::string& out) const {
    if (const Object* members = object()) {
        out += '{';
        for (const Member& member : *members) {
            if (&member != members->data()) out += ',';
            out += json_string(member.key);
            out += ':';
            member.value.append_to(out);
        }
        out += '}';
    } else if (const Array* elements = array()) {
        out += '[';
        for (const Json& element : *elements) {
            if (&element != elements->data()) out += ',';
            element.append_to(out);
        }
        out += ']';
    } else if (const std::string* text = string()) {
        out += json_string(*text);
    } else if (const bool* truth = boolean()) {
        out += *truth ? "true" : "false";
    } else if (const auto* real = std::get_if<double>(&value_); real != nullptr && std::isfinite(*real)) {
        out += fmt::format("{}", *real);
    } else if (const auto* whole = std::get_if<std::int64_t>(&value_)) {
        out += std::to_string(*whole);
    } else if (const auto* count = std::get_if<std::uint64_t>(&value_)) {
        out += std::to_string(*count);
    } else {
        out += "null";
    }
}

}  // namespace nav::tools

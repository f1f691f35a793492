#include "common/json/json.h"

#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "common/output/escape.h"

namespace nav::tools {
namespace {

struct ToNlohmann {
    using Tree = nlohmann::ordered_json;

    Tree operator()(std::monostate /*null*/) const { return nullptr; }
    Tree operator()(const auto& scalar) const { return scalar; }

    /// nlohmann-json would end a whole double with ".0", which a script that expects an integer may refuse. Only
    /// a negative zero keeps that form, since no integer has its sign.
    Tree operator()(double number) const {
        if (number == 0 && std::signbit(number)) return number;
        if (std::abs(number) < 1e16 && number == std::floor(number)) return static_cast<std::int64_t>(number);
        return number;
    }

    Tree operator()(const Json::Array& elements) const {
        Tree::array_t array;
        array.reserve(elements.size());
        for (const Json& element : elements) array.push_back(std::visit(*this, element.variant()));
        return array;
    }

    Tree operator()(const Json::Object& members) const {
        Tree::object_t object;
        object.reserve(members.size());
        for (const auto& [key, member] : members) object.emplace_back(key, std::visit(*this, member.variant()));
        return object;
    }
};

}  // namespace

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
Json::Json(const Json& other) : value_(std::visit([](const auto& held) { return Value(held); }, other.value_)) {}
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
    const std::string text =
        std::visit(ToNlohmann(), value_).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    // nlohmann-json escapes only the C0 controls. `printable` spells the others as JSON does, except for DEL.
    return printable(replaced(text, "\x7F", "\\u007f"));
}

}  // namespace nav::tools

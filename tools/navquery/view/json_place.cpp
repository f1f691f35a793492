#include "navquery/view/json_place.h"

#include "common/arguments/options.h"
#include "common/failure.h"
#include "common/input/text.h"

namespace nav::tools {

bool JsonPlace::has(std::string_view key) const {
    if (json_->object() == nullptr) refuse("must be an object");
    const Json* found = json_->find(key);
    return found != nullptr && !found->is_null();
}

JsonPlace JsonPlace::member(std::string_view key) const {
    if (!has(key)) refuse(fmt::format("'{}' is missing", key));
    return JsonPlace(*json_->find(key), fmt::format("{}{}{}", place_, place_.empty() ? "" : ".", key));
}

std::vector<JsonPlace> JsonPlace::items() const {
    if (json_->array() == nullptr) refuse("must be an array");
    std::vector<JsonPlace> items;
    items.reserve(json_->array()->size());
    for (const Json& item : *json_->array()) items.emplace_back(item, fmt::format("{}[{}]", place_, items.size()));
    return items;
}

std::vector<JsonPlace> JsonPlace::items(std::size_t count) const {
    std::vector<JsonPlace> all = items();
    if (all.size() != count) refuse(fmt::format("has {} items, and must have {}", all.size(), count));
    return all;
}

std::vector<JsonPlace> JsonPlace::items_of(std::string_view key) const {
    return has(key) ? member(key).items() : std::vector<JsonPlace>();
}

double JsonPlace::number() const {
    const auto value = json_->number();
    if (!value) refuse("must be a number");
    return *value;
}

std::uint64_t JsonPlace::natural() const {
    const auto value = json_->natural();
    if (!value) refuse("must be a whole number from 0");
    return *value;
}

std::size_t JsonPlace::index(std::size_t count) const {
    const std::uint64_t value = natural();
    if (value >= count) refuse(fmt::format("is {}, and must be below {}", value, count));
    return value;
}

const std::string& JsonPlace::text() const {
    if (json_->string() == nullptr) refuse("must be text");
    return *json_->string();
}

std::size_t JsonPlace::one_of(const std::vector<std::string>& names) const {
    const auto found = std::ranges::find(names, text());
    if (found == names.end()) refuse(fmt::format("{} is unknown{}", excerpt(text()), hint(text(), names)));
    return static_cast<std::size_t>(found - names.begin());
}

Vec3 JsonPlace::point() const {
    const std::vector<JsonPlace> axes = items(3);
    return {axes[0].number(), axes[1].number(), axes[2].number()};
}

void JsonPlace::refuse(std::string_view cause) const {
    fail("{}{}{}", place_, place_.empty() ? "" : ": ", cause);
}

}  // namespace nav::tools

#include "navmem/figures.h"

#include <array>

#include "common/failure.h"

namespace nav::tools {
namespace {

[[noreturn]] void not_a_report(std::string_view place, std::string_view key, std::string_view type) {
    fail("{} has no {} '{}'; give a baked folder, or what navmem --json wrote", place, type, key);
}

std::uint64_t resident_in(const Json& object, std::string_view place) {
    const Json* member = object.find("resident_bytes");
    const auto bytes = member != nullptr ? member->natural() : std::nullopt;
    if (!bytes || *bytes >> 63 != 0) not_a_report(place, "resident_bytes", "whole number");
    return *bytes;
}

std::string name_in(const Json& object, std::string_view key, std::string_view place) {
    if (key.empty()) return {};
    const Json* member = object.find(key);
    if (member == nullptr || member->string() == nullptr) not_a_report(place, key, "text");
    return *member->string();
}

}  // namespace

Json Item::json() const {
    constexpr std::array<const char*, 4> kinds{"total", "load_set", "chunk", "shared"};
    return Json::Object{{"kind", kinds.at(static_cast<std::size_t>(kind))},
                        {"name", name.empty() ? Json() : Json(name)},
                        {"agent", agent.empty() ? Json() : Json(agent)}};
}

std::string Item::label() const {
    if (kind == Kind::total) return "total";
    if (kind == Kind::load_set) return "load set " + name;
    return fmt::format("{} ({})", kind == Kind::chunk ? "chunk " + name : "shared", agent);
}

Figures figures_of(const Json& report) {
    const Json* total = report.find("total");
    if (total == nullptr) not_a_report("it", "total", "member");
    Figures figures{{Item{}, resident_in(*total, "total")}};
    const auto add = [&](std::string_view key, Item::Kind kind, std::string_view name, std::string_view agent) {
        const Json* member = report.find(key);
        if (member == nullptr && kind != Item::Kind::chunk) return;
        if (member == nullptr || member->array() == nullptr) not_a_report("it", key, "array");
        for (std::size_t i = 0; i < member->array()->size(); ++i) {
            const Json& element = (*member->array())[i];
            const std::string place = fmt::format("{}[{}]", key, i);
            figures[{kind, name_in(element, name, place), name_in(element, agent, place)}] =
                resident_in(element, place);
        }
    };
    add("load_sets", Item::Kind::load_set, "name", "");
    add("chunks", Item::Kind::chunk, "sublevel", "agent");
    add("shared", Item::Kind::shared, "", "agent");
    return figures;
}

}  // namespace nav::tools

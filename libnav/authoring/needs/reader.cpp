// Reads a needs file.

#include <algorithm>

#include "agents/needs/built_in.h"
#include "authoring/text/properties.h"
#include "base/failure.h"
#include "base/message.h"

namespace nav::detail {
namespace {

template <class BuiltIn, class Custom>
void refuse_shared_names(std::string_view kind, const BuiltIn& built_in, const Custom& custom) {
    for (const auto& [name, make] : custom) {
        if (built_in.contains(name))
            fail_argument("the {} {} is built in; give yours another name", kind, excerpt(name));
        if (!make) fail_argument("the {} {} has no function", kind, excerpt(name));
    }
}

/// The maker of a type that is not built in.
template <class BuiltIn, class Custom>
const auto& custom_type(std::string_view kind, const TomlValue& type, const BuiltIn& built_in, const Custom& custom) {
    if (const auto found = custom.find(type.name()); found != custom.end()) return found->second;
    std::vector<std::string_view> names;
    names.reserve(built_in.size() + custom.size());
    for (const auto& entry : built_in) names.emplace_back(entry.first);
    for (const auto& entry : custom) names.emplace_back(entry.first);
    std::string hint = did_you_mean(type.name(), names);
    if (hint.empty()) {
        for (const std::string_view name : names) hint += (hint.empty() ? "; the types are " : ", ") + excerpt(name);
    }
    type.refuse(fmt::format("unknown {} type {}{}", kind, excerpt(type.name()), hint));
}

Properties parameters_of(TomlValue table, TomlValue::Words options) {
    if (!table.is_table()) return {};
    std::erase_if(table.members, [&](const TomlValue& member) { return std::ranges::count(options, member.key) > 0; });
    return properties_of_toml(table);
}

template <class Made>
Made made_at(const TomlValue& type, Result<Made> made) {
    if (!made) type.refuse(fmt::format("{}: {}", excerpt(type.name()), made.error().message));
    if (!*made) type.refuse(fmt::format("the function for {} made nothing", excerpt(type.name())));
    return *std::move(made);
}

Need read_need_outline(const TomlValue& table) {
    table.only({"name", "min", "max", "start", "rate", "curve", "retry", "iterator", "method"});
    Need need{.name = table.at("name").name()};
    const TomlValue* min = table.find("min");
    const TomlValue* max = table.find("max");
    if (min != nullptr) need.min = min->number();
    if (max != nullptr) need.max = max->number();
    const TomlValue& place = max != nullptr ? *max : table;
    if (need.max <= need.min) place.refuse(fmt::format("'max', {}, must be above 'min', {}", need.max, need.min));
    if (!std::isfinite(need.max - need.min)) place.refuse("'min' and 'max' are too far apart");
    return need;
}

double read_need_level(const TomlValue& value, const Need& need) {
    const double level = value.number();
    if (level >= need.min && level <= need.max) return level;
    value.refuse(fmt::format("the level {} is outside the need's range, {} to {}", level, need.min, need.max));
}

std::vector<CurvePoint> read_weight_curve(const TomlValue& list, const Need& need) {
    constexpr std::string_view form = "a list of [level, weight], such as [[0, 0], [100, 1]]";
    if (list.items().empty()) list.expected(form);
    std::vector<CurvePoint> curve;
    for (const TomlValue& pair : list.items()) {
        if (!pair.is_array() || pair.members.size() != 2) pair.expected(form);
        const CurvePoint point{read_need_level(pair.members[0], need), pair.members[1].number()};
        if (point.weight < 0 || point.weight > 1)
            pair.refuse(fmt::format("a weight must be from 0 to 1, not {}", point.weight));
        if (!curve.empty() && point.level <= curve.back().level)
            pair.refuse(fmt::format("a curve's levels must rise, but {} follows {}", point.level, curve.back().level));
        curve.push_back(point);
    }
    return curve;
}

class NeedReader {
public:
    explicit NeedReader(const NeedTypes& types) : custom_(types) {
        refuse_shared_names("action", actions_, types.actions);
        refuse_shared_names("requirement", requirements_, types.requirements);
        refuse_shared_names("iterator", iterators_, types.iterators);
    }

    NeedRules read(const TomlValue& file) && {
        const std::span<const TomlValue> tables = file.only({"need"}).list("need");
        if (tables.empty()) file.refuse("there is no [[need]] in the file");
        // Names first, since a need may refer to a later one.
        for (const TomlValue& table : tables) {
            Need need = read_need_outline(table);
            if (std::ranges::count(rules_.outlines, need.name, &Need::name) > 0)
                table.at("name").refuse("there is already a need " + excerpt(need.name));
            rules_.outlines.push_back(std::move(need));
        }
        for (std::size_t need = 0; need < tables.size(); ++need) {
            place_ = {&rules_, need};
            rules_.needs.push_back(read_need(tables[need], rules_.outlines[need]));
        }
        return std::move(rules_);
    }

private:
    NeedRule read_need(const TomlValue& table, Need& outline) {
        NeedRule need{.start = outline.min, .curve = {{outline.min, 0}, {outline.max, 1}}};
        if (const TomlValue* start = table.find("start")) need.start = read_need_level(*start, outline);
        if (const TomlValue* rate = table.find("rate")) need.rate = rate->number();
        if (const TomlValue* curve = table.find("curve")) need.curve = read_weight_curve(*curve, outline);
        need.retry = need_amount(table, "retry").value_or(need.retry);
        const TomlValue* iterator = table.find("iterator");
        need.iterator = iterator != nullptr ? read_iterator(*iterator) : iterators_.at("in_order");
        for (const TomlValue& method : table.list("method")) {
            outline.methods.push_back({.name = fmt::format("method {}", outline.methods.size() + 1)});
            need.methods.push_back(read_method(method, outline.methods.back()));
        }
        return need;
    }

    [[nodiscard]] MethodIterator read_iterator(const TomlValue& value) const {
        const TomlValue& type = value.is_table() ? value.at("type") : value;
        if (const auto found = iterators_.find(type.name()); found != iterators_.end()) {
            if (value.is_table()) value.only({"type"});
            return found->second;
        }
        const auto& make = custom_type("iterator", type, iterators_, custom_.iterators);
        return made_at(type, make(parameters_of(value, {"type"})));
    }

    MethodRule read_method(const TomlValue& table, Need::Method& outline) {
        table.only({"name", "interruptible", "requirement", "action", "effect"});
        if (const TomlValue* name = table.find("name")) outline.name = name->name();
        place_.has_item = false;
        MethodRule method{.interruptible = need_flag(table, "interruptible"), .requirements = read_requirements(table)};
        for (const TomlValue& action : table.list("action")) {
            method.actions.push_back(read_action(action));
            outline.actions.push_back(action.at("type").name());
        }
        if (method.actions.empty()) table.refuse("a method needs at least one 'action'");
        for (const TomlValue& effect : table.list("effect")) {
            effect.only({"need", "change"});
            method.effects.push_back({place_.need_named_in(effect), effect.at("change").number()});
        }
        return method;
    }

    ActionRule read_action(const TomlValue& table) {
        const auto built_in = actions_.find(table.at("type").name());
        ActionRule action = built_in != actions_.end() ? built_in->second(table) : read_custom_action(table);
        action.keep_in_use = need_flag(table, "keep_in_use");
        action.in_use = need_flag(table, "in_use") || action.keep_in_use;
        if (const TomlValue* timeout = table.find("timeout")) action.timeout = timeout->positive();

        if (action.item == ItemUse::chooses || action.item == ItemUse::may_choose) place_.has_item = true;
        if (!place_.has_item && (action.item != ItemUse::none || action.in_use))
            table.refuse(fmt::format("this {} has no item; put a 'find' before it", excerpt(table.at("type").name())));
        if (action.item == ItemUse::takes) place_.has_item = false;
        action.requirements = read_requirements(table);
        return action;
    }

    [[nodiscard]] ActionRule read_custom_action(const TomlValue& table) const {
        const TomlValue& type = table.at("type");
        const auto& make = custom_type("action", type, actions_, custom_.actions);
        const Properties parameters = parameters_of(table, {"type", "in_use", "keep_in_use", "timeout", "requirement"});
        made_at(type, make(parameters));
        return {.make = [make, parameters] { return make(parameters); }, .item = ItemUse::may_choose};
    }

    [[nodiscard]] std::vector<RequirementRule> read_requirements(const TomlValue& owner) const {
        std::vector<RequirementRule> requirements;
        for (const TomlValue& table : owner.list("requirement")) {
            const std::string& type = table.at("type").name();
            const bool concerns_item = type == "item" || (type == "near" && table.find("where") == nullptr);
            requirements.push_back({type, read_requirement(table), need_flag(table, "not"), concerns_item});
        }
        return requirements;
    }

    [[nodiscard]] NeedRequirement read_requirement(const TomlValue& table) const {
        const TomlValue& type = table.at("type");
        if (const auto found = requirements_.find(type.name()); found != requirements_.end())
            return found->second(table, place_);
        const auto& make = custom_type("requirement", type, requirements_, custom_.requirements);
        return made_at(type, make(parameters_of(table, {"type", "not"})));
    }

    const decltype(built_in_actions()) actions_ = built_in_actions();
    const decltype(built_in_requirements()) requirements_ = built_in_requirements();
    const decltype(built_in_iterators()) iterators_ = built_in_iterators();
    const NeedTypes& custom_;
    NeedRules rules_;
    RequirementPlace place_;
};

}  // namespace

std::size_t RequirementPlace::need_named_in(const TomlValue& table) const {
    const TomlValue* value = table.find("need");
    if (value == nullptr) return need;
    const std::string& name = value->name();
    const Result<std::size_t> number = guarded([&] { return rules->number_of(name); });
    if (!number) value->refuse(number.error().message);
    return *number;
}

}  // namespace nav::detail

namespace nav {

Result<NeedSet> NeedSet::read(const std::filesystem::path& file, const NeedTypes& types) {
    return detail::guarded([&] {
        return NeedSet(std::make_shared<detail::NeedRules>(detail::NeedReader(types).read(detail::read_toml(file))));
    });
}

std::span<const Need> NeedSet::needs() const {
    return rules_->outlines;
}

}  // namespace nav

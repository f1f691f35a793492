// Reads a needs file by its schema, and checks the rules that span several keys or tables.

#include <algorithm>
#include <array>

#include "authoring/needs/schema.h"
#include "base/failure.h"
#include "base/message.h"

namespace nav::detail {
namespace {

constexpr std::array type_key{KeySchema{"type", KeyForm::name}};

template <class Type>
const Type* find_built_in(const std::vector<Type>& built_in, std::string_view name) {
    const auto found = std::ranges::find(built_in, name, &Type::name);
    return found == built_in.end() ? nullptr : &*found;
}

template <class BuiltIn, class Custom>
void refuse_shared_names(std::string_view kind, const BuiltIn& built_in, const Custom& custom) {
    for (const auto& [name, make] : custom) {
        if (find_built_in(built_in, name) != nullptr)
            fail_argument("the {} {} is built in; give yours another name", kind, excerpt(name));
        if (!make) fail_argument("the {} {} has no function", kind, excerpt(name));
    }
}

/// Returns the game's function for a type that is not built in.
template <class BuiltIn, class Custom>
const auto& custom_type(std::string_view kind, const TomlValue& type, const BuiltIn& built_in, const Custom& custom) {
    if (const auto found = custom.find(type.name()); found != custom.end()) return found->second;
    std::vector<std::string_view> names;
    names.reserve(built_in.size() + custom.size());
    for (const auto& entry : built_in) names.emplace_back(entry.name);
    std::ranges::sort(names);
    for (const auto& entry : custom) names.emplace_back(entry.first);
    std::string hint = did_you_mean(type.name(), names);
    if (hint.empty()) {
        for (const std::string_view name : names) hint += (hint.empty() ? "; the types are " : ", ") + excerpt(name);
    }
    type.refuse(fmt::format("unknown {} type {}{}", kind, excerpt(type.name()), hint));
}

/// Returns what a custom type's function made, or reports its error at the line of `type`.
template <class Made>
Made made_or_refused(const TomlValue& type, Result<Made> made) {
    if (!made) type.refuse(fmt::format("{}: {}", excerpt(type.name()), made.error().message));
    if (!*made) type.refuse(fmt::format("the function for {} made nothing", excerpt(type.name())));
    return *std::move(made);
}

template <class Made>
Made make_built_in(const TypeSchema<Made>& type, const TomlValue& table, const CheckedTable& keys) {
    const auto has = [&](std::string_view key) { return keys.has(key); };
    for (const auto& [given, wanted, message] : type.dependencies) {
        if ((given.empty() || std::ranges::any_of(given, has)) && std::ranges::none_of(wanted, has))
            table.refuse(message);
    }
    return type.make(keys);
}

template <class Made>
ItemUse item_use_of(const TypeSchema<Made>& type, const CheckedTable& keys) {
    return keys.has(type.item_unless) ? ItemUse::none : type.item;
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
        refuse_shared_names("action", schema_.action_types, types.actions);
        refuse_shared_names("requirement", schema_.requirement_types, types.requirements);
        refuse_shared_names("iterator", schema_.iterators, types.iterators);
    }

    NeedRules read(const TomlValue& file) && {
        const std::span<const TomlValue> tables = file.only({"need"}).list("need");
        if (tables.empty()) file.refuse("there is no [[need]] in the file");
        // The names are read first, since a need may refer to a later one.
        NeedRules rules;
        for (const TomlValue& table : tables) rules.outlines.push_back(read_outline(table));
        for (need_ = 0; need_ < tables.size(); ++need_)
            rules.needs.push_back(read_need(tables[need_], rules.outlines[need_]));
        return rules;
    }

private:
    using KeyGroups = std::initializer_list<std::span<const KeySchema>>;

    [[nodiscard]] CheckedTable checked(const TomlValue& table, KeyGroups keys) const {
        return {table, keys, need_names_, need_};
    }

    [[nodiscard]] CheckedTable checked_custom(const TomlValue& table, KeyGroups keys) const {
        return {table, keys, need_names_, need_, CheckedTable::OtherKeys::allowed};
    }

    Need read_outline(const TomlValue& table) {
        const CheckedTable keys = checked(table, {schema_.need});
        Need need{.name = keys.name("name"), .min = keys.number("min"), .max = keys.number("max")};
        const TomlValue& place = keys.has("max") ? table.at("max") : table;
        if (need.max <= need.min) place.refuse(fmt::format("'max', {}, must be above 'min', {}", need.max, need.min));
        if (!std::isfinite(need.max - need.min)) place.refuse("'min' and 'max' are too far apart");
        if (std::ranges::count(need_names_, need.name) > 0)
            table.at("name").refuse("there is already a need " + excerpt(need.name));
        need_names_.push_back(need.name);
        return need;
    }

    NeedRule read_need(const TomlValue& table, Need& outline) {
        const CheckedTable keys = checked(table, {schema_.need});
        NeedRule need{.start = outline.min,
                      .rate = keys.number("rate"),
                      .retry = keys.number("retry"),
                      .curve = {{outline.min, 0}, {outline.max, 1}},
                      .iterator = schema_.iterators.front().order};
        if (const TomlValue* start = table.find("start")) need.start = read_need_level(*start, outline);
        if (const TomlValue* curve = table.find("curve")) need.curve = read_weight_curve(*curve, outline);
        if (const TomlValue* iterator = table.find("iterator")) need.iterator = read_iterator(*iterator);
        for (const TomlValue& method : table.list("method")) {
            outline.methods.push_back({.name = fmt::format("method {}", outline.methods.size() + 1)});
            need.methods.push_back(read_method(method, outline.methods.back()));
        }
        return need;
    }

    [[nodiscard]] MethodIterator read_iterator(const TomlValue& value) const {
        const TomlValue& type = value.is_table() ? value.at("type") : value;
        if (const IteratorSchema* built_in = find_built_in(schema_.iterators, type.name())) {
            if (value.is_table()) value.only({"type"});
            return built_in->order;
        }
        const auto& make = custom_type("iterator", type, schema_.iterators, custom_.iterators);
        return made_or_refused(type,
                               make(value.is_table() ? checked_custom(value, {type_key}).parameters() : Properties()));
    }

    MethodRule read_method(const TomlValue& table, Need::Method& outline) {
        const CheckedTable keys = checked(table, {schema_.method});
        if (keys.has("name")) outline.name = keys.name("name");
        has_item_ = false;
        MethodRule method{.interruptible = keys.flag("interruptible"), .requirements = read_requirements(table)};
        for (const TomlValue& action : table.list("action")) {
            method.actions.push_back(read_action(action));
            outline.actions.push_back(action.at("type").name());
        }
        if (method.actions.empty()) table.refuse("a method needs at least one 'action'");
        for (const TomlValue& effect : table.list("effect")) {
            const CheckedTable effect_keys = checked(effect, {schema_.effect});
            method.effects.push_back({effect_keys.need("need"), effect_keys.number("change")});
        }
        return method;
    }

    ActionRule read_action(const TomlValue& table) {
        const TomlValue& type = table.at("type");
        const auto* built_in = find_built_in(schema_.action_types, type.name());
        const CheckedTable keys = built_in != nullptr ? checked(table, {type_key, built_in->keys, schema_.action})
                                                      : checked_custom(table, {type_key, schema_.action});
        ActionRule action{
            .make = built_in != nullptr ? make_built_in(*built_in, table, keys) : custom_action(type, keys),
            .item = built_in != nullptr ? item_use_of(*built_in, keys) : ItemUse::may_choose,
            .in_use = keys.flag("in_use") || keys.flag("keep_in_use"),
            .keep_in_use = keys.flag("keep_in_use"),
            .timeout = keys.find_number("timeout")};
        if (action.item == ItemUse::chooses || action.item == ItemUse::may_choose) has_item_ = true;
        if (!has_item_ && (action.item != ItemUse::none || action.in_use))
            table.refuse(fmt::format("this {} has no item; put a 'find' before it", excerpt(type.name())));
        if (action.item == ItemUse::takes) has_item_ = false;
        action.requirements = read_requirements(table);
        return action;
    }

    [[nodiscard]] ActionMaker custom_action(const TomlValue& type, const CheckedTable& keys) const {
        const auto& make = custom_type("action", type, schema_.action_types, custom_.actions);
        const Properties parameters = keys.parameters();
        // One action is made and discarded now, so that wrong parameters are reported with their line.
        made_or_refused(type, make(parameters));
        return [make, parameters] { return make(parameters); };
    }

    [[nodiscard]] std::vector<RequirementRule> read_requirements(const TomlValue& owner) const {
        std::vector<RequirementRule> requirements;
        for (const TomlValue& table : owner.list("requirement")) requirements.push_back(read_requirement(table));
        return requirements;
    }

    [[nodiscard]] RequirementRule read_requirement(const TomlValue& table) const {
        const TomlValue& type = table.at("type");
        if (const auto* built_in = find_built_in(schema_.requirement_types, type.name())) {
            const CheckedTable keys = checked(table, {type_key, schema_.requirement, built_in->keys});
            RequirementRule rule{type.name(), make_built_in(*built_in, table, keys), keys.flag("not"),
                                 item_use_of(*built_in, keys) != ItemUse::none};
            if (rule.concerns_item && !has_item_) table.refuse(built_in->without_item);
            return rule;
        }
        const auto& make = custom_type("requirement", type, schema_.requirement_types, custom_.requirements);
        const CheckedTable keys = checked_custom(table, {type_key, schema_.requirement});
        return {type.name(), made_or_refused(type, make(keys.parameters())), keys.flag("not")};
    }

    const NeedsSchema schema_ = needs_schema();
    const NeedTypes& custom_;
    std::vector<std::string> need_names_;
    /// The position of the need that is being read.
    std::size_t need_ = 0;
    /// Whether the method can have an item at the action that is being read.
    bool has_item_ = false;
};

}  // namespace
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

Result<> check_needs_syntax(const std::filesystem::path& file) {
    return detail::guarded([&] { detail::read_toml(file); });
}

}  // namespace nav
